# Lines and steps through points, and the empirical distribution function.
approx(1:3, c(2, 4, 8), n = 4); approx(1:3, c(2, 4, 8), c(0, 1.5, 9), "constant", rule = 2:1)
approx(1:4, c(2, NA, 3, 5), 2:8 / 2, na.rm = FALSE)$y; approx(1:4, c(2, NA, 3, 5), 2:8 / 2, "constant", na.rm = FALSE)$y
approxfun(c(1, 2, 2, 4), 1:4, ties = max)(1:5); approx(c(2, 1, 2), 1:3, n = 3)
approx(list(y = c(5, 7), x = 1:2), n = 3)$y; approx(cbind(1:2, c(5, 7)), n = 3)$y; approx(women, xout = 60.5)$y
steps <- ecdf(mtcars$mpg); steps(c(10, 20, NA, 40)); steps; ecdf(1:3); knots(ecdf(c(2, 1, 2)))
quantile(steps, 0.3); summary(steps); plot(steps); lines(steps, col = 2); plot(steps, add = TRUE)
