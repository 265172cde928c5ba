# Records R's F tests of nested models, their power, and a loop that simulates them. From this folder:
#   Rscript record_f_test.R > f_test.jsonl
cars <- transform(mtcars, w = replace(carb, c(3, 9), 0), twice = 2 * wt)

record <- function(reduced, full, added, weights = NULL, coefficients = NULL) {
  fit <- function(formula, data) eval(bquote(lm(.(as.formula(formula)), data, weights = .(weights))))
  small <- fit(reduced, cars)
  large <- fit(full, cars)
  table <- anova(small, large)
  w <- if (is.null(weights)) rep(1, nrow(cars)) else eval(weights, cars)
  shift <- if (is.null(coefficients)) 0 else drop(model.matrix(large)[, added, drop = FALSE] %*% coefficients)
  spread <- sigma(if (is.null(coefficients)) small else large)
  ncp <- deviance(fit(reduced, transform(cars, mpg = fitted(small) + shift))) / spread^2
  critical <- qf(0.95, table$Df[2], table$Res.Df[2])
  set.seed(7)
  draws <- replicate(4, simplify = FALSE, {
    drawn <- cars
    drawn$mpg[w > 0] <- rnorm(sum(w > 0), (fitted(small) + shift)[w > 0], spread / sqrt(w[w > 0]))
    again <- fit(full, drawn)
    unname(c(anova(fit(reduced, drawn), again)$F[2], coef(again)[added]))
  })
  case <- list(
    reduced = reduced, full = full, weights = if (!is.null(weights)) deparse(weights), added = I(added),
    coefficients = coefficients, sse = table$RSS, df = c(table$Df[2], table$Res.Df[2]), F = table$F[2],
    p_value = table$`Pr(>F)`[2], critical = critical, draws = draws, next_draw = rnorm(1),
    power = pf(critical, table$Df[2], table$Res.Df[2], ncp = ncp, lower.tail = FALSE)
  )
  writeLines(jsonlite::toJSON(case, digits = NA, auto_unbox = TRUE, null = "null"))
}

record("mpg ~ 1", "mpg ~ wt", "wt")
record("mpg ~ 0", "mpg ~ wt", c("(Intercept)", "wt"))
record("mpg ~ wt", "mpg ~ hp + wt", "hp", coefficients = -0.02)
record("mpg ~ wt", "mpg ~ poly(wt, 3)", c("poly(wt, 3)2", "poly(wt, 3)3"), coefficients = c(4, -2))
record("mpg ~ wt", "mpg ~ wt + factor(cyl)", c("factor(cyl)6", "factor(cyl)8"), quote(w), c(-1, -3))
record("mpg ~ I(cyl == 8)", "mpg ~ factor(cyl)", "factor(cyl)6", quote(1 / hp))
record("mpg ~ wt + twice", "mpg ~ twice + wt + qsec", "qsec", quote(w))
record("mpg ~ offset(-4 * wt)", "mpg ~ wt", "wt")
record("mpg ~ wt + offset(qsec)", "mpg ~ wt * am + offset(qsec)", c("am", "wt:am"), coefficients = c(5, -2))
