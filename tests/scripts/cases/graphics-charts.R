# Stem-and-leaf displays, colours, ticks, and the values of the less common plots.
stem(faithful$waiting); stem(log10(rivers), scale = 0.5); stem(c(-19.6, -10.2, -9.7, -0.2)); stem(c(-7, -7))
stem(scale(precip), scale = 2); stem(c(rep(1, 100), 2), width = 30)
colorRamp(c("navy", "gold"))(c(0, 0.3, 2)); colorRampPalette(c("red", "white", "blue"), bias = 0.5)(5)
palette("Okabe-Ito"); palette(); palette("default")
for (limits in list(c(1, 3), c(2, 30), c(0.5, 70), c(1, 1000), c(1, 1e7), c(1, 1e11), c(1, 1e30), c(11, 99))) {
  plot(limits, 1:2, log = "x")
  cat(par("xaxp"), "|", axTicks(1), "|", grid()$atx, "\n")
}
plot(c(2.4, 70), c(0, 14), log = "x", yaxs = "i"); axTicks(1); axTicks(2)
par(lab = c(10, 2, 7)); plot(cars); axTicks(1); axTicks(2); par(lab = c(5, 5, 7))
persp(volcano, theta = 40, phi = 25, expand = 0.4)
print(spineplot(Species ~ Petal.Width, iris, breaks = 3)); print(spineplot(factor(mtcars$cyl), factor(mtcars$am)))
pie(table(mtcars$cyl)); dotchart(VADeaths); image(volcano); contour(volcano, add = TRUE)
mosaicplot(~ Sex + Survived, Titanic); mosaicplot(cyl ~ am, mtcars, color = TRUE); mosaicplot(UCBAdmissions)
shares <- cdplot(Species ~ Sepal.Width, data = iris); names(shares); shares[[1]](2:4); shares[[2]](2:4)
co.intervals(mtcars$hp, 4); co.intervals(mtcars$cyl, overlap = 0.2); lapply(c(1, 3, 5, 7, 12, 17), n2mfrow)
lowess(cars$dist ~ cars$speed, f = 0.4)$y[1:4]; scatter.smooth(cars); dev.size("px"); dev.next()
