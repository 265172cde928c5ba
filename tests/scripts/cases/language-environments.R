# The search path, frames, and the order in which variables are listed.
for (count in c(12, 40, 100)) {
  e <- new.env()
  for (i in 1:count) assign(paste0("v", i * 7), i, e)
  cat(unlist(as.list(e)), "\n")
}
f <- function(a, b) { z <- 1; y <- 2; names(as.list(environment())) }; f(1, 2)
names(as.list(list2env(list(a = 1, b = 2, c = 3))))
e <- as.environment(list(a = 4, b = 9)); unlist(eapply(e, sqrt))
mget(c("a", "q"), e, ifnotfound = list(0)); get0("nothing", ifnotfound = 3)
exists("count", mode = "numeric"); exists("c", mode = "numeric"); exists("pi")
emptyenv(); environmentName(baseenv()); environment(sum)
attach(women); attach(cars, pos = 3); search()[2:3]; ls(2); ls("cars"); find("speed")
speed <<- 0; get("speed", "cars"); detach(); detach(cars)
inner <- function() list(sys.nframe(), sys.parent(), sys.call(-1))
outer <- function(...) inner()
outer(1, b = 2)
set <- function(x) eval.parent(substitute(x <- 2)); set(made); made
Sys.setenv(SOME_SETTING = "1"); Sys.getenv(c("SOME_SETTING", "NO_SUCH_SETTING"), "none")
library(MASS); (.packages()); "MASS" %in% rownames(installed.packages())
saved <- options(); options(digits = 3); pi; options(saved); pi; options()$digits
find("lm"); exists("sd", "package:stats", inherits = FALSE); exists("sd", "package:utils", inherits = FALSE); exists("sum", 2)
data(no_such_data); "goes on"
