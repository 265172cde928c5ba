# Terms, bases and least squares, a piece at a time.
library(splines)
fit <- lm(Ozone ~ Wind * Temp + offset(Day), airquality[1:12, ])
formula(delete.response(terms(fit))); formula(drop.terms(terms(y ~ a + b + c), 2))
formula(drop.terms(terms(fit), 3, keep.response = TRUE)); model.offset(model.frame(fit)); na.action(fit)
variable.names(fit); case.names(fit); na.action(na.omit(c(1, NA)))
predict(poly(1:10, 2), c(2.5, 20)); predict(poly(1:4, 2, raw = TRUE), 5:6); predict(ns(1:10, 2), 3.5)[1, ]
predict(bs(1:10, 4), 2:3)[, 1:2]
x <- cbind(one = 1, speed = cars$speed); weighted <- lm.wfit(x, cars$dist, 1 / cars$speed)
names(weighted); coef(weighted); head(weighted$fitted.values); head(residuals(weighted)); head(weighted$effects)
bare <- .lm.fit(cbind(x, 2 * x[, 2], cars$speed^2), cars$dist); names(bare); bare[c("coefficients", "pivot", "pivoted")]
full <- lm(Employed ~ ., longley); kappa(full); kappa(model.matrix(full)); kappa(cor(longley)); kappa(full, exact = TRUE)
kappa(cor(mtcars)); kappa(t(x)); kappa(qr(as.matrix(swiss))); kappa(cor(trees), exact = TRUE); kappa(diag(3))
qr(full)$rank; rcond(cor(trees)); toeplitz(3:1); chol(cov(trees), pivot = TRUE)
plot(cars$speed, cars$dist, main = "A line as the type", abline(lm(dist ~ speed, cars)), pch = 16)
names(prop.test(c(3, 5, 9), rep(20, 3))); names(prop.test(c(3, 9), c(20, 20))); names(lmtest::dwtest(full))
family <- glm(carb ~ wt, poisson, mtcars)$family; family$aic(1:3, mu = 2:4, wt = 1); family$linkinv(c(a = 0, b = 1))
m <- diag(2); m[1, 2] <- 1e-90; isSymmetric(m); isSymmetric(m, tol = 0); m[1, 2] <- 1e-3; isSymmetric(m)
m <- matrix(c(1, NA, NA, 1), 2, dimnames = list(NULL, 1:2)); isSymmetric(m); isSymmetric(m, check.attributes = FALSE)
str(model.frame(dist ~ log(speed), cars))
