# Records what R draws and computes, as recorded.json. Run it from this folder.
json <- function(x) {
  if (is.null(x)) return("null")
  if (is.list(x)) {
    items <- vapply(x, json, "")
    if (is.null(names(x))) return(paste0("[", paste(items, collapse = ","), "]"))
    return(paste0("{", paste0('"', names(x), '":', items, collapse = ",\n"), "}"))
  }
  if (is.language(x)) return("null")
  if (is.factor(x)) x <- as.character(x)
  items <- if (is.character(x)) encodeString(x, quote = '"') else ifelse(is.finite(x), sprintf("%.10g", x), "NaN")
  paste0("[", paste(items, collapse = ","), "]")
}

# The marks on the device's display list, by kind.
drawn <- function(code) {
  pdf(NULL); dev.control("enable"); on.exit(dev.off())
  warnings <- character()
  withCallingHandlers(code, warning = function(w) {
    warnings <<- c(warnings, conditionMessage(w)); invokeRestart("muffleWarning")
  })
  found <- list(warnings = warnings)
  add <- function(kind, mark) found[[kind]] <<- c(found[[kind]], list(mark))
  for (entry in recordPlot()[[1]]) {
    a <- as.list(entry[[2]])
    switch(if (is.list(a[[1]])) a[[1]]$name else "",
      C_plotXY = if (a[[3]] != "n") add(if (a[[3]] == "l") "lines" else "points", a[[2]][c("x", "y")]),
      C_text = add("texts", a[[3]]),
      C_mtext = add("captions", a[[2]]),
      C_title = add("titles", list(main = a[[2]], xlab = a[[4]], ylab = a[[5]])),
      C_abline = if (!is.null(a[[2]])) add("slopes", c(a[[2]], a[[3]])))
  }
  found
}

fits <- c(
  'lm("mpg ~ wt + hp", mtcars)',
  'lm("mpg ~ wt", mtcars, weights="hp * (carb != 2)")',
  'lm("mpg ~ wt + factor(carb)", mtcars)',
  'lm("Ozone ~ Wind", airquality[1:40, ], na.action="na.exclude")',
  'aov("breaks ~ wool + tension", warpbreaks)',
  'aov("weight ~ group", PlantGrowth)',
  'aov("yield ~ N + P + K", npk)',
  'glm("carb ~ wt + hp", "poisson", mtcars)',
  'glm("am ~ wt", "binomial", mtcars, weights="gear")',
  'glm("mpg ~ wt", "Gamma", mtcars, weights="carb")')
# What Python takes as a string of R is bare code here.
fitted_in_r <- function(code) eval(str2lang(gsub('"', "", code)))
panels <- lapply(setNames(fits, gsub('"', "'", fits)), function(code) {
  fit <- fitted_in_r(code)
  lapply(1:6, function(which) {
    marks <- drawn(plot(fit, which))
    marks$lines <- head(marks$lines, 2)  # the smooth and one contour
    marks
  })
})

terms <- lapply(list(lm = lm(mpg ~ log(wt) + factor(cyl) + poly(hp, 2), mtcars),
                     glm = glm(carb ~ log(wt) + factor(cyl) + poly(hp, 2), poisson, mtcars)), function(fit)
  list(tables = lapply(termplot(fit, se = TRUE, plot = FALSE), as.list),
       partial = as.list(as.data.frame(residuals(fit, "partial")))))

grid <- data.frame(wt = range(mtcars$wt), hp = mean(mtcars$hp), cyl = 6)
linear <- lm(mpg ~ log(wt) * factor(cyl) + hp, mtcars)
grid$wt <- range(mtcars$wt[mtcars$cyl == 6])
link <- predict(glm(am ~ wt, binomial, mtcars), data.frame(wt = range(mtcars$wt)), se.fit = TRUE)
bands <- list(confidence = c(predict(linear, grid, interval = "confidence", level = 0.9)),
              prediction = c(predict(linear, grid, interval = "prediction", level = 0.9)),
              logistic = plogis(link$fit + outer(link$se.fit, qnorm(c(0.5, 0.025, 0.975)))))

set.seed(1)
smooths <- lapply(1:40, function(i) {
  n <- sample(c(1:6, 20, 50), 1)
  given <- list(x = round(rexp(n), sample(c(0, 1, 6), 1)), y = round(rt(n, 2), 6),
                f = sample(c(0.3, 2 / 3, 1, 2), 1), iter = sample(0:3, 1), delta = sample(c(0, 0.0625, 0.5), 1))
  c(given, list(smooth = do.call(lowess, given)$y))
})
i <- 1:200000
long <- lowess((i * 0.618034) %% 1 * (i %% 7), sin(i) ^ 5 + sqrt(i %% 7))$y[seq(1, 200000, 5000)]

prettied <- lapply(1:200, function(i) {
  x <- signif(rnorm(1) * 10 ^ sample(-3:5, 1), 3) * (i %% 20 > 0) + c(0, signif(rexp(1), 2) * 10 ^ sample(-2:4, 1) * (i %% 4 > 0))
  x <- signif(x, 9)
  n <- sample(1:12, 1)
  list(x = x, n = n, breaks = pretty(x, n))
})
histograms <- list()
for (column in c("mpg", "disp", "drat", "am", "carb")) for (rule in list("Sturges", "Scott", "FD", 12)) for (right in c(TRUE, FALSE))
  histograms <- c(histograms, list(c(list(column = column, rule = rule, right = +right),
    hist(mtcars[[column]], rule, right = right, plot = FALSE)[c("breaks", "counts")])))

tukey <- TukeyHSD(aov(breaks ~ tension, warpbreaks), conf.level = 0.9)
writeLines(json(list(
  version = R.version.string, panels = panels, terms = terms, bands = bands, smooths = smooths, long = long,
  pretty = prettied, histograms = histograms, ppoints = lapply(c(1, 10, 11), ppoints),
  qq = drawn({qqnorm(airquality$Ozone); qqline(airquality$Ozone)}),
  gaussian = dnorm(c(0, 120), mean(cars$dist), sd(cars$dist)),
  tukey = c(drawn(plot(tukey)), list(rows = rownames(tukey$tension)), as.list(as.data.frame(tukey$tension)))
)), "recorded.json")
