var(mtcars[1:2]); var(cars$speed, cars$dist); var(airquality[1:2], na.rm = TRUE); var(1:5); fivenum(mtcars$mpg)
set.seed(2); jitter(c(1, 1, 2, 5)); jitter(1:3, amount = 0); jitter(c(3, 3), 2); .Machine$double.eps; .Machine$integer.max
density(mtcars$mpg); density(faithful$eruptions, bw = 0.15, n = 1000, from = 2, to = 4); bw.nrd0(cars$dist); bw.nrd(cars$dist)
sapply(c("e", "r", "t", "b", "c", "o"), function(k) density(cars$dist, kernel = k, adjust = 2)$y[c(100, 250)])
optimize(function(x) (x - 1 / 3)^2, c(0, 1)); optimize(function(x, k) sin(k * x), c(0, 3), k = 1.3, maximum = TRUE)
uniroot(function(x) x^2 - 2, c(0, 2)); uniroot(function(x) exp(x) - 3, lower = -1, upper = 5, tol = 1e-9)$iter
acf(cars$dist, plot = FALSE); pacf(cars$dist, 4, plot = FALSE); acf(ts(cars$dist, frequency = 12), 3, "cov", FALSE)
Box.test(cars$dist); Box.test(cars$dist, 5, "Ljung", fitdf = 1)
ts(1:5, start = 1990); ts(c(1.5, 2:7), start = c(2000, 2), frequency = 4); ts(1:9, frequency = 7); ts(1:3, end = c(2000, 4), frequency = 12)
ts(cbind(a = 1:2, b = 3:4), start = 2000, frequency = 4); ts(matrix(1:4, 2))
sales <- ts(cars$dist[1:14], start = c(2001, 3), frequency = 12); sales; time(sales); cycle(sales); start(sales); end(sales)
log(sales); diff(sales); window(sales, 2002); sales[2:3]; mean(sales); summary(sales); coef(lm(sales ~ time(sales)))
diff(sales) / sales; head(sales, 3); tail(sales, 3); sales > 20; -sales; 2 * stats::lag(sales, -1); ts(cbind(a = 1:2, b = 3:4))[, "b"]
cbind(sales, before = lag(sales, -1)); ts.intersect(now = sales, lag(sales, 10)); cbind(a = ts(1:2), b = 3:4)
acf(cars$dist, plot = FALSE)[1:2]
