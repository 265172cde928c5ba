# What plots return, and whether it is printed.
h <- hist(mtcars$mpg)
h
hist(cars$dist, breaks = c(0, 20, 50, 120), plot = FALSE)
hist(cars$speed, br = 4, right = FALSE, prob = TRUE, col = "light blue")$counts
hist(mtcars$hp, "FD", labels = TRUE)$breaks
plot(h, freq = FALSE)
b <- boxplot(len ~ supp * dose, ToothGrowth, notch = TRUE, col = 2:3)
b
boxplot(mtcars$hp, mtcars$disp, names = c("hp", "disp"), plot = FALSE)
boxplot(list(a = c(p = 1, q = 2, r = 3, s = 2, t = 100), b = numeric()))$out
boxplot(mpg ~ cyl, data = mtcars, subset = am == 0, horizontal = TRUE, range = 0.5)$group
boxplot(as.matrix(cars))$names
boxplot.stats(c(cars$dist, NA), coef = 1)
boxplot.stats(c(a = 1, b = 2, c = 4, d = 3, e = 50))
counts <- table(mtcars$cyl, mtcars$am)
print(barplot(counts, legend = TRUE))
print(barplot(counts, beside = TRUE, horiz = TRUE))
print(barplot(c(a = 1, b = 3), width = 1:2, space = 1))
print(barplot(table(mtcars$gear)))
barplot(1:3, plot = FALSE)
print(qqnorm(c(a = 3, b = 1, c = NA, d = 7)))
qqline(c(3, 1, 7), col = 2)
print(qqplot(1:7, c(2, 9, 4)))
print(curve(x^2, 0, 2, n = 3))
plot(c(2, 11), c(-1, 5))
print(curve(sqrt, add = TRUE, n = 4))
print(axis(3))
print(plot(cars))
print(plot(factor(mtcars$cyl), factor(mtcars$am)))
identify(cars)
print(plot(table(mtcars$cyl)))
barplot(c(1, 5, 3)); par("usr"); barplot(VADeaths, horiz = TRUE); par("usr")
hist(1:3, breaks = c(-Inf, 2, Inf), plot = FALSE)$counts
sprintf("%.17g", c(pretty(c(12.7, 12.712), 8), pretty(c(-0.3, 0.4))))
par(fg = 2); par("col")
