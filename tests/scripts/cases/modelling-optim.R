# Likelihoods maximised by hand.
x <- cbind(1, mtcars$wt); y <- mtcars$am
deviance_at <- function(b, y) -sum(dbinom(y, 1, plogis(drop(x %*% b)), log = TRUE))
score <- function(b, y) -drop(t(x) %*% (y - plogis(x %*% b)))
optim(c(a = 0, b = 0), deviance_at, y = y, hessian = TRUE)
optim(c(0, 0), deviance_at, score, y = y, method = "BFGS")
optim(c(1, -1), deviance_at, y = y, method = "BFGS", control = list(maxit = 5))
normal <- function(p) sum(dnorm(cars$dist, p[1] + p[2] * cars$speed, exp(p[3]), log = TRUE))
for (method in c("Nelder-Mead", "BFGS")) {
  print(optim(c(0, 1, 3), normal, method = method, control = list(fnscale = -1)))
  print(optim(c(0, 1, 3), normal, method = method, control = list(fnscale = -1, parscale = c(10, 1, 0.1)))[1:3])
}
optim(c(0, 1, 3), normal, control = list(fnscale = -1, maxit = 30))[1:4]
optim(1, function(p) -sum(dpois(warpbreaks$breaks, p, log = TRUE)), method = "Brent", lower = 1, upper = 99)
optim(c(3, 3, 3), function(p) sum(abs(p - 1:3)^0.7))[1:4]
round(optimHess(c(12, -4), deviance_at, score, y = y), 5)
