X <- cbind(one = 1, wt = mtcars$wt, hp = mtcars$hp)[1:6, ]; y <- mtcars$mpg[1:6]
eigen(cor(mtcars[1:5])); eigen(matrix(c(2, 1, 3, 7), 2)); eigen(crossprod(X), only.values = TRUE)
svd(X); svd(X, nu = 0)$v; isSymmetric(crossprod(X)); eigen(matrix(c(2, 1, 1, 2), 2))$vectors
q <- qr(X); q; qr.Q(q); qr.R(q); qr.coef(q, y); qr.resid(q, y); qr.fitted(q, y); qr.qty(q, y)
qr.solve(X, y); solve(qr(X[1:3, 1:3] + diag(3))); qr(matrix(c(1, 2, 3, 5), 2)); qr.Q(qr(diag(2)))
aliased <- qr(cbind(X[, 1:2], twice = 2 * X[, 2], hp = X[, 3])); aliased$rank; aliased$pivot; qr.coef(aliased, y)
set.seed(1); MASS::mvrnorm(3, c(a = 0, b = 1), matrix(c(2, 1, 1, 3), 2)); MASS::mvrnorm(1, 1:2, diag(2))
MASS::mvrnorm(4, 1:2, matrix(c(1, 0.5, 0.5, 1), 2), empirical = TRUE)
lm.fit(X, y)[1:5]; coef(lm.fit(X, y)); resid(lsfit(X[, 2], y)); qr.X(q); lsfit(X[, 2], y)[1:3]; lsfit(X[, -1], y, wt = 1:6)$coef; hat(X[, 2])
fit <- lm(dist ~ speed, cars[1:8, ]); effects(fit); MASS::stdres(fit); MASS::studres(fit)
MASS::boxcox(fit, lambda = seq(-1, 1, 0.5), plotit = FALSE)
MASS::boxcox(dist ~ speed, data = cars, lambda = c(0.01, 2), plotit = FALSE)
profile <- MASS::boxcox(dist ~ speed, data = cars, plotit = FALSE, interp = TRUE); profile$x[which.max(profile$y)]
