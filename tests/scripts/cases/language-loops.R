# Filling in place must never show in another variable.
x <- numeric(3); y <- x
for (i in 1:5) { x[i] <- i; z <- x; x[1] <- -i }
x; y; z
m <- matrix(0, 2, 3); kept <- list()
for (i in 1:2) { m[i, ] <- i * 1:3; kept[[i]] <- m; m[, 3] <- 9 }
m; kept
o <- list(a = numeric(2), b = list(1)); first <- o
for (i in 1:3) { o$a[i] <- i; inner <- o$a; o$a[1] <- 0; o$b[[i + 1]] <- inner }
str(o); str(first)
v <- c(1, 2); v[1] <- 3; v[{ w <- v; 2 }] <- 4; v; w
s <- list(1); s[[1]] <- 2; s[[2]] <- s; s[[1]] <- 3; str(s)
k <- 1:2; k[1] <- 0L; k[3] <- 1.5; k[5] <- 1; k
for (value in (u <- c(1, 2, 3))) { u[3] <- 0; cat(value, "") }
b <- matrix(0, 3, 2, dimnames = list(NULL, c("a", "b")))
for (i in 1:2) { b[i, "a"] <- i; before <- b; b[2:3, ] <- i * 1:4; b[-1, 2] <- 0 }
cat("\n"); b; before
n <- c(p = 1, q = 2); n[1] <- 0; n[c("q", "p")] <- 3:4; n[c(TRUE, FALSE, FALSE)] <- 9; n[c(2, 2)] <- 5:6; n
e <- new.env(); e$x <- numeric(2)
for (i in 1:2) { e$x[i] <- i; seen <- e$x; e$x[1:2] <- -1 }
e$x; seen
fill <- function(x, i) { x[1] <- 0; x[i] <- 7; x }; fill(1:3 + 0)
