library(broom)
fit <- lm(mpg ~ wt + log(disp) + I(hp^2) + factor(gear), data = mtcars)
terms <- tidy(fit, conf.int = TRUE)
terms
glance(fit)
augment(fit)
print(augment(fit), n = 3)
print(glance(fit), width = Inf)
print(terms, n = 2, width = 44, digits = 7)
tidy(anova(fit))
tidy(TukeyHSD(aov(breaks ~ tension, warpbreaks)))
tidy(lm(Area ~ Population + I(2 * Population), as.data.frame(state.x77)))
test <- tidy(t.test(extra ~ group, data = sleep))
list(test = test)

class(terms)
terms[2, ]
terms[, "estimate"]
terms[2, 2, drop = TRUE]
terms[terms$p.value < 0, 1:2]
terms$est
rownames(terms[3:4, ])
head(terms, 2)
rownames(tail(terms, 2))
as.data.frame(subset(terms, p.value > 0.1))
terms$stars <- ifelse(terms$p.value < 0.05, "*", "")
terms[order(terms$p.value), c("term", "stars")]
test$statistic
test$p.value
as.data.frame(test)$statistic
glance(fit)$p.value
glance(fit)$r.squared
glance(glm(am ~ wt, binomial, mtcars))
tidy(cor.test(cars$speed, cars$dist))$estimate
tidy(chisq.test(table(mtcars$am, mtcars$vs)))
tidy(anova(glm(am ~ wt, binomial, mtcars)))
str(terms)
print.data.frame(terms[1:2], digits = 4)

options(width = 50)
augment(lm(dist ~ I(speed * 1000 + speed^2 / 3 - 100), cars))
