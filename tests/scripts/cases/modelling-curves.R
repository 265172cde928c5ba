# Smoothers, integrals and multinomial counts.
set.seed(2)
for (n in c(12, 40, 333, 700)) {
  x <- round(rexp(n), if (n == 40) 1 else 6); y <- sin(2 * x) + rnorm(n, sd = 0.3)
  print(head(predict(loess(y ~ x)))); print(predict(loess(y ~ x, span = 1.5, degree = 1), c(0.5, 1, 99)))
}
fit <- loess(mpg ~ log(hp), mtcars, span = 0.6); predict(fit, data.frame(hp = c(100, NA, 200)))
head(fitted(fit), 3); head(residuals(fit), 3); head(fit$fitted, 3); head(fit$x, 2); plot(fit); lines(fit)
head(predict(loess(Ozone ~ Wind, data = airquality)))
integrate(dnorm, -1.96, 1.96); integrate(dt, -Inf, 2, df = 5); integrate(function(x) 1 / sqrt(x), 0, 4)$value
integrate(dexp, 0, Inf, rate = 2)$call; inherits(try(integrate(function(x) 2, 0, 1), silent = TRUE), "try-error")
rmultinom(3, 10, c(a = 1, b = 0, c = 2, d = 3)); rmultinom(2, 200, c(5, 1, 0)); rmultinom(3, 1, 1:4); runif(1)
dmultinom(c(1, 2, 1), prob = c(1, 3, 1)); dmultinom(c(0, 2), 2, c(0, 1), log = TRUE)
