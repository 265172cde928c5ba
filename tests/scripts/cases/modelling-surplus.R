# Abbreviated arguments, and those that R's methods pass over.
fit <- lm(mpg ~ wt, data = mtcars, family = gaussian)
fit
predict(fit, new = data.frame(wt = 3), int = "c", se = TRUE, lev = 0.9)
head(predict(fit, data = data.frame(wt = 3)), 2)
confint(fit, method = "Wald")
summary(fit, corr = TRUE)$correlation

# What the call shows.
lapply(list(mpg ~ hp), lm, data = mtcars)[[1]]$call
update(stats::lm(quote(mpg ~ wt), mtcars), . ~ . + hp)$call
manova(cbind(mpg, hp) ~ wt, data = mtcars, subset = am == 1)$call
summary(lm(cbind(mpg, hp) ~ ., mtcars[c("mpg", "hp", "wt")]))[[2]]$call

# The classical tests pass over unknown names too.
t.test(extra ~ group, data = sleep, mean = 0, alt = "less", conf.int = TRUE)
var.test(mtcars$mpg, mtcars$hp, var.equal = TRUE)$data.name
cor.test(~ mpg + wt, mtcars, subset = am == 1, use = "complete")$estimate
residuals(chisq.test(table(mtcars$am, mtcars$vs)))
residuals(aov(yield ~ N + Error(block), npk))
