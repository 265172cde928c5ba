# Records R's correlations and correlation tests of synthetic data. From this folder:
#   Rscript record_correlation.R [rounds] > correlation.jsonl
source("../printing/recording.R")
set.seed(1)

variable <- function(n) pick(rnorm(n), rnorm(n), rnorm(n), round(rnorm(n), 1), sample(4, n, TRUE), sample.int(n),
                             1e6 + runif(n), pick(rep(0.1, n), seq_len(n), replace(rnorm(n), seq_len(min(n, 1)), Inf)))
gappy <- function(n) if (runif(1) < 0.5) with_gaps(variable(n)) else variable(n)
columns <- function(n) {
  x <- matrix(as.double(unlist(replicate(3, gappy(n), FALSE))), n, 3, dimnames = list(NULL, c("u", "v", "w")))
  pick(x, unname(x), as.data.frame(x))
}
method <- function() pick("pearson", "spearman", "kendall")
shown <- function(f) function(...) print(f(...))

for (round in seq_len(rounds(60))) {
  n <- pick(2, 3, 4, 7, 9, 10, 25, 49, 50)
  for (each in 1:2) {
    x <- gappy(n)
    record("cor.test", function(x, y, ...) print(cor.test(x, y, ...)), list(x, pick(gappy(n), gappy(n), x + rnorm(n), -x)),
           c(method = method(), sometimes(0.35, alternative = pick("less", "g"), exact = runif(1) < 0.5,
                                          conf.level = pick(0.9, 0.999, 1, 0), continuity = TRUE)),
           sometimes(0.15, digits = sample(10, 1), width = 30, scipen = 20))
  }
  n <- pick(0, 1, 2, 5, 8, 8, 12)
  values <- pick(list(gappy(n), gappy(n)), list(columns(n)), list(columns(n)), list(columns(n), gappy(n)),
                 list(gappy(n), columns(n)), list(columns(n), columns(n)))
  arguments <- list(use = pick("everything", "all.obs", "complete", "pairwise", "na.or"), method = method())
  # From a single row, R's rank methods lose the names of the columns.
  if (n == 1 || sum(do.call(complete.cases, values)) == 1) arguments$method <- "pearson"
  record("cor", shown(cor), values, arguments)
  record("cov", shown(cov), values, arguments)
}
