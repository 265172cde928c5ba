# A model of the script's own, and R's default methods for it.
fit_line <- function(formula, data) {
  frame <- model.frame(formula, data)
  x <- model.matrix(attr(frame, "terms"), frame)
  y <- model.response(frame)
  estimates <- qr.coef(qr(x), y)
  errors <- y - drop(x %*% estimates)
  structure(class = "line", list(
    coefficients = estimates, residuals = errors, deviance = sum(errors^2), nobs = nrow(x),
    df.residual = nrow(x) - ncol(x), unscaled = solve(crossprod(x)), terms = terms(frame), call = match.call()
  ))
}
vcov.line <- function(object, ...) deviance(object) / df.residual(object) * object$unscaled
logLik.line <- function(object, ...) {
  n <- nobs(object)
  structure(-n / 2 * (log(2 * pi * deviance(object) / n) + 1), df = length(coef(object)) + 1, nobs = n, class = "logLik")
}
model.matrix.line <- function(object, data, ...) model.matrix(delete.response(terms(object)), data)
subset.line <- function(x, ...) "the script's subset"
fit <- fit_line(mpg ~ wt, mtcars)
wider <- update(fit, . ~ . + hp)
confint(wider)
confint.default(wider, "hp", level = 0.9)
AIC(fit, wider)
BIC(fit)
model.matrix(fit, mtcars[1:2, ])[, "wt"]
subset(fit, anything > 1)

# The built-in methods come after the script's.
summary <- function(object, ...) UseMethod("summary")
summary(1:4)
print.noted <- function(x, ...) { cat("Note: "); NextMethod() }
structure(list(message = "mind", call = NULL), class = c("noted", "condition"))

update(lm(mpg ~ wt, mtcars), weights = NULL, evaluate = FALSE)
update(lm(mpg ~ wt, mtcars, weights = hp), weights = NULL, evaluate = FALSE)

# A value that was invisible as an argument is shown as a result.
quietly <- function() result <- data.frame(a = 1)
quietly()
as.data.frame(quietly())
unlist(z <- 1)
