# Robust, ridge and log-linear fits, and MASS's tables.
library(MASS)
r <- rlm(time ~ dist + climb, hills); r; summary(r); head(r$w); vcov(r); predict(r, hills[1:2, ]); head(fitted(r), 2)
summary(rlm(stack.loss ~ ., data = stackloss, psi = psi.bisquare)); rlm(mpg ~ wt, mtcars, psi = psi.hampel, maxit = 2)
r <- rlm(Ozone ~ Wind + factor(Month), airquality, k = 1, subset = Day > 3); summary(r); coef(r)
predict(r, data.frame(Wind = 5, Month = 6)); summary(rlm(dist ~ speed, cars[1:7, ]))
r <- lm.ridge(y ~ ., cement, lambda = c(0, 0.05, 1)); r; select(r); r$GCV; r$coef; plot(r)
lm.ridge(mpg ~ wt + hp + qsec, data = mtcars, lambda = 2); coef(lm.ridge(mpg ~ wt + hp - 1, mtcars))
f <- lm(mpg ~ wt + factor(cyl), mtcars); g <- glm(am ~ wt, binomial, mtcars)
dropterm(f); dropterm(f, test = "F", sorted = TRUE); addterm(f, ~ . + hp + qsec, test = "F")
addterm(g, ~ . + hp, test = "Chisq"); dropterm(glm(carb ~ wt + hp, quasipoisson, mtcars), test = "F")
dose.p(g); dose.p(glm(am ~ wt, binomial("probit"), mtcars), p = c(0.25, 0.5))
loglin(UCBAdmissions, list(1:2, c(1, 3), 2:3), param = TRUE); loglin(HairEyeColor, list("Hair", "Eye", "Sex"))
loglin(table(mtcars$am, mtcars$vs), list(1, 2), fit = TRUE, print = FALSE)$fit
loglin(HairEyeColor, list(1:2))$df; loglin(HairEyeColor, list(1:3))$lrt
lm.wfit(cbind(1, 1:4), c(1, 3, 2, 5), c(1, 0, 2, 1))[c("residuals", "fitted.values", "df.residual")]
