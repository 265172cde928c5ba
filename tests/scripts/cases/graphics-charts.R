# Stem-and-leaf displays, colours, ticks, and the values of the less common plots.
stem(faithful$waiting); stem(log10(rivers), scale = 0.5); stem(c(-19.6, -10.2, -9.7, -0.2)); stem(c(-7, -7))
stem(scale(precip), scale = 2); stem(c(rep(1, 100), 2), width = 30)
hcl(c(10, 130, 250), 50, 70); hcl(120, 150, 50, fixup = FALSE); hcl(0, 0, c(0, 5, 100)); hcl(alpha = 0.5)
for (name in c("viridis", "Plasma", "Terrain", "Heat", "Grays", "Pastel 1", "Dark 2", "Dark 3", "Set 2", "Set 3"))
  print(hcl.colors(6, name))
hcl.colors(3, alpha = 0.5, rev = TRUE); hcl.colors(1)
colorRamp(c("navy", "gold"))(c(0, 0.3, 2)); colorRampPalette(c("red", "white", "blue"), bias = 0.5)(5)
palette("Okabe-Ito"); palette(); palette("default")
for (limits in list(c(1, 3), c(2, 30), c(0.5, 70), c(1, 1000), c(1, 1e7), c(1, 1e11), c(1, 1e30), c(11, 99))) {
  plot(limits, 1:2, log = "x")
  cat(par("xaxp"), "|", axTicks(1), "|", grid()$atx, "\n")
}
view <- persp(volcano, theta = 40, phi = 25, expand = 0.4); round(view, 5); trans3d(0.5, 0:1, 150, view)
print(spineplot(Species ~ Petal.Width, iris, breaks = 3)); print(spineplot(factor(mtcars$cyl), factor(mtcars$am)))
pie(table(mtcars$cyl)); dotchart(VADeaths); image(volcano); contour(volcano, add = TRUE)
mosaicplot(~ Sex + Survived, Titanic); mosaicplot(cyl ~ am, mtcars, color = TRUE); mosaicplot(UCBAdmissions)
