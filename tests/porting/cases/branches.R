d <- read.csv("data.csv")
describe <- function(x, digits = 2) round(c(mean(x), length(x)), digits)
repair <- function(frame) {
  frame$y[is.na(frame$y)] <- mean(frame$y, na.rm = TRUE)
  frame
}
warn <- function(x) if (any(is.na(x))) "there are gaps"
twice <- function(x) x * 2
twice(3)
warn(d$y)

# The first data file takes none of these branches.
if (any(is.na(d$y))) {
  cat("missing:", sum(is.na(d$y)), "\n")
  print(describe(repair(d)$y))
  print(d$y)
  print(twice(d[, c("n", "y")]))
  d <- d[!is.na(d$y), ]
}
limit <- 5
if (nrow(d) > 6) limit <- c(5, 6)
limit + 1
length(limit)
size <- if (max(d$y) > 8) "wide" else NULL
size
found <- 0
for (i in 1:nrow(d)) {
  if (d$y[i] < 9.5) next
  found <- found + 1
  print(d[i, ])
}
found
k <- 0
while (k < max(d$y)) k <- k + 4
k
1:(found - 1)
d$y - mean(d$y) > 0
set.seed(1)
ifelse(nrow(d) > 6, runif(1), 0); ifelse(nrow(d) < 100, 1, never_defined); runif(1)
fit <- lm(y ~ n, d)
if (nrow(d) > 6) predict(fit, data.frame(n = 2), int = "conf")
