# One-way arrays as columns and in products, and random tables with given margins.
d <- data.frame(g = c("a", "b", "a", "c", "a", "b"), y = c(3, 1, 4, 1, 5, 9))
d$size <- table(d$g)[d$g]
d$centre <- tapply(d$y, d$g, mean)[d$g]
cor(d[c("y", "size", "centre")])
as.matrix(d[-1])
d$rank <- c(2, 7, 1, 8, 2, 8)
coef(lm(rank ~ size + centre, d))
m <- matrix(1:6, 2, dimnames = list(c("p", "q"), c("u", "v", "w")))
margin.table(m, 1)
dim(margin.table(m, 1))
margin.table(m, 1) %*% t(margin.table(m, 2))
set.seed(4)
r2dtable(2, c(7, 5, 9), c(10, 11))
runif(1)
