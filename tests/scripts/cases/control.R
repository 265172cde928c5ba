f <- function(x, ..., k = 2) { y <- sum(x, ...); if (y > 3) return(y * k); y }
f(1, 2, 3); f(1)
s = 0; for (i in 1:6) { if (i == 2) next; if (i == 5) break; s <- s + i }; s
(z <- 3); invisible(2); 4 -> w; w
counter <- function() { n <- 0; function() { n <<- n + 1; n } }
tick <- counter(); tick(); tick()
switch("b", a = , b = , c = 5, 7); switch("z", a = 1); switch(2, "one", "two")
lazy <- function(a, b = a * 2) { a <- 10; b }; lazy(1)
while (s > 0) s <- s - 3; s
repeat { s <- s + 4; if (s > 9) break }; s
fit <- lm(mpg ~ wt, mtcars, subset = cyl > 4); fit$coef |> round(2)
