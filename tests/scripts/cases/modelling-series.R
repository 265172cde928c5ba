# Windows of series, and cross-correlation.
window(UKgas, 1985); window(nottem, c(1930, 7), 1935, deltat = 1); window(Nile, 1968, 1973, extend = TRUE)
x <- window(austres, end = c(1972, 4)); window(x, 1972, 1972.25) <- 0; window(x, c(1973, 2), c(1973, 3)) <- 1:2; x
ccf(BJsales.lead, diff(BJsales), lag.max = 4, plot = FALSE); print(ccf(mtcars$wt, mtcars$hp))
ts.plot(Nile, 10 * nhtemp, gpars = list(lty = 1:2), col = 1:2); ts.plot(cars$dist)
summary(aov(weight ~ group, PlantGrowth))[1]; formula(terms(y ~ a * b)[-1])
