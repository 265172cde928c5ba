# Copy on assignment.
x <- c(1, 2, 3); y <- x; y[1] <- 10; x[2] <- 20
x; y
bump <- function(v) { v[1] <- v[1] + 1; v }
bump(x); x
same <- function(v) v
z <- same(x); z[3] <- 0; x
box <- list(a = x, b = "text"); x[1] <- -1; box$a
other <- box; other$b <- "changed"; other$a[2] <- 0; box
m <- matrix(0, 2, 3); n <- m; n[1, 2] <- 5; row <- n[1, ]; row[1] <- 7
m; n
frame <- cars[1:3, ]; copy <- frame; copy$speed <- 0; frame
local_edit <- function() { frame$dist <- 1; frame }
local_edit(); frame
for (v in x) { x[3] <- 100; cat(v, "") }
a <- b <- numeric(2); a[1] <- 1; b

# Subscripts and recycling.
x <- c(5, 6, 7, 8)
x[-1]; x[-(1:2)]; x[-length(x)]; x[c(-1, -3)]; x[0]; x[6]; x[3:6]; x[c(TRUE, FALSE)]; x[x > 7]; x[c(4, 1)]
x + c(1, 2); x[7] <- 1; x
whole <- 1:3; whole[2] <- 0.5; whole
named <- c(a = 1, b = 2); reversed <- c(b = 10, a = 20)
named + reversed; named["b"]; named[["a"]]; named[2] * 3
c(1, NA, 3) > 2; c(TRUE, NA) & FALSE; sum(c(1, NA), na.rm = TRUE)

# Numbers.
s <- 0; for (i in 1:3) s <- s + i; s
for (i in 1:0) print(i)
for (i in integer(0)) print(i)
1 / 0; 0 / 0; -2^2; (-8)^(1 / 3); 2^-1; -7 %/% 2; -7 %% 2; 1e5; 100 * 1000; 5L / 2L; TRUE + TRUE
class(1:2 * 2); class(length(x)); round(2.5); round(0.15, 1); "a" < "B"; 1 == "1"

# Functions.
total <- function(..., scale = 1) sum(...) * scale
total(1, 2, NA, na.rm = TRUE, scale = 2)
count <- 0; tick <- function() { count <<- count + 1; invisible(count) }
tick(); tick(); count
counter <- function() { n <- 0; function() { n <<- n + 1; n } }
step <- counter(); step(); step()
fact <- function(n) if (n <= 1) 1 else n * fact(n - 1); fact(10)
span <- function(x, lower = min(x), upper) { if (missing(upper)) upper <- max(x); upper - lower }
span(1:4); span(1:4, up = 10)
centre <- function(x, type = c("mean", "median")) switch(match.arg(type), mean = mean(x), median = median(x))
centre(c(1, 2, 9)); centre(c(1, 2, 9), "med")
grade <- switch("b", a = , b = { cat("good\n"); 1 }, 0); grade
squares <- lapply(1:2, function(i) { j <- i^2; j + 1 }); squares; squares[[2]]
set.seed(3); replicate(2, { u <- runif(2); max(u) })
tryCatch(sqrt(-1), warning = function(w) conditionMessage(w))
print.money <- function(x, ...) cat("$", unclass(x), "\n")
structure(5, class = "money")
summary(fit <- lm(dist ~ speed, cars))$sigma; coef(fit)
half <- function(v) v / 2; coef(lm(dist ~ half(speed), cars))
attach(women); cor(height, weight); detach(women)
scale(1:3) * 2
