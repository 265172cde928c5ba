# Each data set's shape, attributes and a sum that depends on the order of its values.
library(MASS); library(car)
for (name in c("ability.cov", "AirPassengers", "BOD", "Boston", "Cars93", "ChickWeight", "co2", "CO2", "crimtab",
               "Duncan", "euro.cross", "eurodist", "freeny", "gait", "HairEyeColor", "Insurance", "iris3", "islands",
               "Nile", "precip", "presidents", "Prestige", "Seatbelts", "state.center", "state.division",
               "state.x77", "Titanic", "UScitiesD", "VADeaths", "volcano")) {
  x <- get(name)
  values <- if (is.list(x)) unlist(lapply(x, as.numeric)) else as.numeric(x)
  cat(name, typeof(x), class(x), dim(x), sort(names(attributes(x))),
      sprintf("%.12g", sum(values * seq_along(values), na.rm = TRUE)), "\n")
}
for (name in c("Boston", "cars", "cats", "CO2", "faithful", "Pima.tr")) print(head(data.matrix(get(name)), 1))
data(state); ls(pattern = "^state")
state.x77[1:2, 1:3]; table(state.region); head(state.name)
UCBAdmissions[, , "A"]; uspop; str(nhtemp); class(freeny$y)
str(CO2)
