# Aliases, principal components and power transformations.
library(MASS); library(car)
d <- transform(mtcars, z = wt + hp / 3, w = 2 * wt)
alias(lm(mpg ~ wt + hp, d)); alias(lm(mpg ~ wt + hp + z + w + qsec, d)); alias(aov(yield ~ block + N * P * K, npk))
alias(mpg ~ wt + z + hp, d); alias(glm(am ~ wt + w, binomial, d))$Complete; alias(lm(mpg ~ ., d[c(1, 6, 13)]))
half <- expand.grid(A = c(-1, 1), B = c(-1, 1), C = c(-1, 1)); half$D <- with(half, -A * B * C); half$y <- (1:8)^2
alias(lm(y ~ A * B * C * D, half))
fractions(c(a = 0.5, b = pi, c = 1e-3, d = -2 / 3)); fractions(matrix(1:4 / 3, 2)); fractions(1 / 3) * 2
as.character(fractions(c(0.25, 3)))
pc <- prcomp(swiss, scale. = TRUE); pc; summary(pc); head(pc$x, 2); pc$center; predict(pc, swiss[2:3, 6:1])
prcomp(iris[1:4], scale = TRUE, center = TRUE)$sdev; summary(prcomp(trees, rank. = 2)); prcomp(scale(trees))$scale
plot(pc); screeplot(pc, type = "lines"); summary(pc)$importance[2, ]; predict(prcomp(iris[1:4]), iris[c(1, 51), ])
p <- powerTransform(lm(mpg ~ wt + hp, mtcars)); p; summary(p); coef(p, round = TRUE); p$lambda; testTransform(p, 0.5)
powerTransform(cars$dist); summary(powerTransform(Volume ~ Girth, trees)); summary(powerTransform(rivers))
powerTransform(trees); summary(powerTransform(cars)); summary(powerTransform(cbind(mpg, hp) ~ wt, mtcars))
powerTransform(airquality$Ozone); powerTransform(breaks ~ wool * tension, data = warpbreaks)
bcPower(1:3, 0.5); bcPower(head(cars, 2), c(0, 2)); bcPower(c(a = 1, b = 4), -1, jacobian.adjusted = TRUE)
lapply(boxCox(lm(Volume ~ Girth, trees), lambda = -1:1, plotit = FALSE), head); boxCox(lm(dist ~ speed, cars))$y[1:2]
dummy.coef(aov(breaks ~ wool * tension, warpbreaks)); dummy.coef(lm(weight ~ group - 1, PlantGrowth))
dummy.coef(lm(mpg ~ wt * factor(cyl) + hp, mtcars, contrasts = list(`factor(cyl)` = "contr.sum")))
dummy.coef(aov(breaks ~ wool / tension, warpbreaks))$`wool:tension`; dummy.coef(glm(ncases ~ alcgp, poisson, esoph))
