# Awkward arguments of the statistics that only scripts have.
library(MASS)
said <- function(code) tryCatch(code, warning = conditionMessage, error = conditionMessage)
print(density(cars$dist), digits = 3); print(rlm(mpg ~ wt, mtcars), digits = 3)
density(c(1, 2, NA), 1, weights = c(0.2, 0.3, 0.5), na.rm = TRUE)$y[200]; density(c(1, 2, Inf), 1)$y[200]
suppressWarnings(density(c(1, 2, NA), 1, weights = c(1, 3, 0.5), na.rm = TRUE)$y[200])
for (w in list(c(1, 1, 1), c(1, -1, 1), c(0.2, NA, 0.5), c(0.2, 0.3, 0.5))) print(said(density(1:3, weights = w)))
said(bw.nrd0(c(1, NA, 3)))
said(window(Nile, frequency = 3)); said(window(Nile, 1800, 1875)); said(window(Nile, 1965, 1999))
suppressWarnings(window(ts(1:8, frequency = 4), 0, 9, frequency = 3)); diff(ts(1:2), 3)
Box.test(1:5, 5); Box.test(1:5, 0); pacf(c(1, 1, 1), plot = FALSE)
y <- c(1, 3, 2, 6, 4); lsfit(1:5, y, c(1, 0, 1, 2, 1))[1:3]
said(lsfit(1:5, y, c(1, -1, 1, 2, 1))); said(lsfit(1:5, y, 1:2)); said(lsfit(cbind(1:5, 2:6), y))
heights <- function(fit) said(boxcox(fit, lambda = 0:1, plotit = FALSE)$y)
heights(glm(dist ~ speed, poisson, cars)); heights(lm(dist ~ speed, cars, weights = speed - 4))
heights(lm(Ozone ~ Wind, airquality, weights = Day, na.action = na.exclude)); heights(lm(dist - 5 ~ speed, cars))
dummy.coef(lm(mpg ~ wt + I(2 * wt), mtcars)); dummy.coef(lm(mpg ~ I(am > 0), mtcars)); dummy.coef(lm(mpg ~ 1, mtcars))
frame <- model.frame(am > 0 ~ wt, mtcars[1:2, ]); model.response(frame, "numeric"); said(model.response(frame, "text"))
said(model.response(model.frame(factor(am) ~ wt, mtcars), "numeric")); model.response(model.frame(I(dist) ~ speed, cars[1:2, ]))
det(matrix(0, 0, 0)); norm(matrix(0, 0, 0)); said(chol(matrix(0, 0, 0))); toeplitz(c("a", "b"))
said(cov2cor(matrix(c(0, 1, 1, 2), 2))); qr(model.matrix(~ speed, cars[2:4, ]))$qr
said(optimize(function(x) NA_real_, c(0, 1))); said(optimize(sin, lower = 2, upper = 1))
said(uniroot(function(x) if (x > 0) NaN else 1, c(0, 1))); uniroot(log, c(0, 3))$root
said(crossprod(c("a", "b")))
totals <- summary(aov(yield ~ N, npk)); totals[[1]]["Total", ] <- c(23, 876, NA, NA, NA); totals; print(totals, digits = 3)
summary(aov(cbind(mpg, hp) ~ wt, mtcars))[2]
counts <- table(am = mtcars$am, cyl = mtcars$cyl); crossprod(counts); tcrossprod(counts); tcrossprod(c(a = 1, b = 2))
