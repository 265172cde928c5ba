# Records cor.test's exact p-values for test_ranks.py: Rscript tests/numerics/record_ranks.R
set.seed(1)

shuffled <- function(n, swaps) {
  y <- seq_len(n)
  for (i in seq_len(swaps)) {
    pair <- sample(n, 2)
    y[pair] <- y[rev(pair)]
  }
  y
}

tails <- function(y, method) {
  test <- function(side) cor.test(seq_along(y), y, method = method, alternative = side, exact = TRUE)
  greater <- test("greater")
  data.frame(method, n = length(y), statistic = round(unname(greater$statistic)),
             greater = greater$p.value, less = test("less")$p.value)
}

sizes <- list(spearman = c(2:12, 20, 50, 200, 1290, 1291, 2000), kendall = c(2:10, 20, 49, 100))
rows <- list()
for (method in names(sizes)) for (n in sizes[[method]]) for (swaps in c(0, 1, n %/% 2, n, 3 * n)) {
  y <- shuffled(n, swaps)
  rows <- c(rows, list(tails(y, method), tails(rev(y), method)))
}
write.csv(unique(do.call(rbind, rows)), "tests/numerics/ranks.csv", row.names = FALSE, quote = FALSE)
