d <- read.csv("data.csv")
y <- d$y
n <- nrow(d)

# NaN is not NA.
log(y); sqrt(d$n); y^0.5; asin(y / 10)
d$y / d$n
(y - mean(y)) / sd(y)
exp(y) / (1 + exp(y))
1 / y - 1 / d$n
log(y) * d$n
sqrt(y) + d$n
mean(log(y)); max(sqrt(y)); sin(1 / y)
sum(y > 100) / sum(d$n > 100)
d$root <- sqrt(d$y)
d$root + d$n
n / (n - 1); (n - 5)^0.5
round(summary(lm(y ~ 1, d))$sigma^2, 3)

# A column is of integers whenever all of it is whole.
d$n %% d$n; d$n %/% d$n
d$n * d$n
y * 2; floor(y); y[1]^4; c(y[1], NA)
class(d$n[1] + 1); class(sum(d$n))
product <- 1
for (v in d$n) product <- product * v
product
count <- 1
for (i in 1:n) count <- count * 10
count
cat(count, n * 20000L, "\n")
c(n * 20000L, n * 40000L)
c(n, which(d$n > 4)[2])
d$n[1] <- 0L
d$n
as.Date("2020-01-01") + d$n

# Equal numbers have no spread at all.
sd(d$n * 0 + 0.1, na.rm = TRUE)
