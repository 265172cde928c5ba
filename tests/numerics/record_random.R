# Records digests of long streams for test_random.py: Rscript tests/numerics/record_random.R
# Each call is valid in both languages. `after` is the next uniform, which shows where the stream was left.
calls <- c(
  "runif(40000, -1, 3)", "rnorm(40000, 2, 3)", "rnorm(7)", "rnorm(90)", "rexp(20000, 3)", "rexp(50)",
  sprintf("rgamma(10000, %s, 3)", c(0.02, 0.6, 1, 2.5, 8, 50)), "rgamma(2000, runif(2000, 0, 5))",
  "rchisq(5000, 3)", "rchisq(2000, 3, 4)", sprintf("rt(5000, %s)", c(1, 5)), "rt(500, 4, 1)",
  "rf(2000, 3, 10)", "rf(500, 3, 10, 2)", "rlogis(500, 1, 2)", "rlnorm(500, 1, 2)", "rcauchy(500, 1, 2)",
  "rweibull(500, 1.7, 2)", sprintf("rbeta(2000, %s)", c("2, 5", "5, 2", "0.5, 3", "3, 0.5", "1, 1", "2, 3, 1")),
  sprintf("rpois(20000, %s)", c(0.1, 9.9, 10, 500, 1e10)), sprintf("rpois(2000, runif(2000, 0, %s))", c(9, 40)),
  sprintf("rbinom(20000, %s)", c("1, 0.5", "50, 0.7", "60, 0.5", "1000, 0.1", "1e5, 0.9", "2e9, 0.3", "2e9, 1e-8")),
  "rbinom(5, 1e10, 0.7)", sprintf("rbinom(2000, %s, runif(2000))", c(3, 200)), "rgeom(2000, 0.1)",
  "rnbinom(2000, 0.5, 0.2)", "rnbinom(2000, 3, mu=20)", "sample(70000)", "sample(1e6, 100)", "sample(2e7, 20000)",
  "sample(65536, 500, TRUE)", "sample(4e15, 500, TRUE)", "sample(5.5)",
  sprintf("sample(%1$s, 2000, TRUE, runif(%1$s, 1, 2))", c(200, 201)),
  sprintf("sample(50, 40, %s, rpois(50, 2) + 1)", c(TRUE, FALSE))
)

digest <- function(call) {
  set.seed(1)
  x <- eval(str2lang(call))
  data.frame(call, type = typeof(x), weighted_sum = sprintf("%.17g", sum(as.double(x) * seq_along(x))),
             after = sprintf("%.17g", runif(1)))
}
write.csv(do.call(rbind, lapply(calls, digest)), "tests/numerics/random.csv", row.names = FALSE)
