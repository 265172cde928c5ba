x <- 1:3; x[5] <- 9L; x
x[2] <- 2.5; x; x[c(TRUE, FALSE)] <- 0; x; x[-1] <- 1:2; x
x[c("a", "b")] <- c(7, 8); x; x[["c"]] <- "z"; x
n <- NULL; n[3] <- TRUE; n; n <- NULL; n$a <- 1:2; n; n <- NULL; n[["k"]] <- 1; n
x <- c(1, NA, 3); x[x > 2] <- 0; x; is.na(x) <- 1; x; length(x) <- 4; x
f <- factor(c("a", "b", "a")); f[2] <- "a"; f[5] <- "b"; f
levels(f) <- c("u", "v"); f; levels(f)[2] <- "u"; f
g <- factor(1:3); levels(g) <- list(low = 1:2, high = 3); g
m <- matrix(0, 2, 3); m[1, ] <- 1:3; m[, 2] <- 9; m[m == 0] <- NA; m
m[cbind(1:2, 2:3)] <- c(-1, -2); diag(m) <- 5; colnames(m) <- c("a", "b", "c"); m["a" == "b", ] <- 1; m
rownames(m) <- c("p", "q"); m["q", "a"] <- 4; names(dimnames(m)) <- c("R", "C"); m; m[, 1:2]
l <- list(a = 1, b = "x"); l$c$d <- 2; l[["a"]] <- NULL; l[4] <- list(NULL); l
l[c(1, 3)] <- NULL; l[[c("c", "d")]] <- 5; l
d <- data.frame(a = 1:3, f = factor(c("x", "y", "x")))
d$z <- 0; d$z[2] <- 4; d[d$a > 2, "z"] <- NA; d[["w"]] <- c("p", "q", "r"); d
d[5, ] <- list(9L, "y", 1, "s"); d; d[is.na(d)] <- "x"; d$f
d$w <- NULL; d[, 4] <- 5:1; d[c("u", "v")] <- list(1, 2); d["new", 1] <- "0"; d
d[-(1:2)] <- NULL; names(d)[2] <- "F"; rownames(d) <- NULL; d
e <- data.frame(a = c(1, 2), b = c(3, 4)); e[] <- e[2:1, ]; e[1, ] <- c(7, 8); e[2, "c"] <- 1; e
e[, 1:2] <- matrix(1:4, 2); e[e > 3] <- 0; e$m <- diag(2); e
e <- data.frame(); e[1, "a"] <- 2; e[2, "a"] <- 3; e
k <- cars[c(5, 9), ]; k[3, ] <- 0; k; k[c(1, 1), ]; rbind(k, k); k$speed[k$speed > 99] <- 1; k[0, 1] <- 2; k
y <- 1:6; dim(y) <- 2:3; attr(y, "note") <- "n"; y; attributes(y); class(y); storage.mode(y) <- "double"; typeof(y)
structure(1:2, levels = c("a", "b"), class = "factor")
structure(list(a = 1:2), class = "data.frame", row.names = c(NA, -2L))
attributes(cars); attributes(g); setNames(1:2, c("a", "b")); replace(1:3, 2, 0)
class(1); class(1L); class(NULL); class(sum); class(y ~ x); class(cars); mode(1L); inherits(cars, c("a", "data.frame"), which = TRUE)
vector("list", 1); is.vector(y); is.vector(1); is.function(sum); is.atomic(g)
a <- numeric(3); b <- a; for (i in 1:3) { a[i] <- i; if (i == 2) kept <- a }; a; b; kept
