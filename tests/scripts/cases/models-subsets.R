# subset() chooses rows and columns as `[` does.
d <- data.frame(a = 1:3, b = c(2.5, 4, 1))
subset(cbind(d, d), a > 1)
subset(cbind(d, d * 2), a > 1, select = -b)
as.matrix(subset(d, a > 0, select = -b))
na.omit(NULL)

library(broom)
subset(tidy(lm(mpg ~ wt + hp, mtcars)), estimate < 0, c(term, p.value))
