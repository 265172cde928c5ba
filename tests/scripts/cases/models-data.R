# Further columns of a model frame keep their names and their order, and lose the same rows.
frame <- model.frame(Ozone ~ Wind, airquality, subset = Day < 3, sun.light = Solar.R, weights = Temp, none = NULL)
frame
model.extract(frame, "sun.light")
attr(terms(frame), "dataClasses")

head(get_all_vars(log(mpg) ~ poly(wt, 2) + wt:hp, mtcars, side = c("left", "right")), 3)
head(get_all_vars(weight ~ ., women), 2)
dose <- c(1, 2, NA)
get_all_vars(~ sqrt(dose))

fit <- lm(demand ~ Time, BOD)
drawn <- simulate(fit, 3, seed = 12)
rowMeans(drawn)
attr(drawn, "seed")
identical(drawn, simulate(fit, 3, seed = attr(drawn, "seed")))

# Several time series serve as data.
coef(lm(DriversKilled ~ kms + law, data = Seatbelts))
