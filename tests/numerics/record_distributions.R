# Records R's d, p and q functions for test_distributions.py: Rscript tests/numerics/record_distributions.R
# Each line is one call: its text in Python, R's values, and R's warnings.
members <- list(
  norm = c("0, 1", "3, 0.2"), lnorm = c("0, 1", "2, 0.3"), logis = "1, 2", cauchy = "1, 2", unif = "-1, 4",
  gamma = c("0.3", "2.5, 3", "400, scale=0.1"), exp = "2.5", weibull = c("0.7, 2", "3"),
  chisq = c("1", "3", "250"), t = c("1", "2.5", "30", "1e6", "Inf"), beta = c("0.5, 0.5", "2, 5", "300, 40"),
  f = c("1, 98", "2, 3", "12, 5000", "3, Inf", "Inf, 7", "4, 1e6"),
  binom = c("10, 0.4", "5000, 0.01"), pois = c("0.3", "1000"), geom = "0.2",
  nbinom = c("2.5, 0.3", "4, mu=9", "Inf, mu=3"), hyper = c("10, 7, 8", "3000, 5000, 2000"),
  signrank = c("1", "10", "49"), wilcox = c("4, 6", "30, 21")
)
# R works these out to an absolute error only, so they are compared away from the far tails.
series <- list(
  t = c("10, ncp=1.5", "4, ncp=-2", "60, ncp=40", "Inf, ncp=1"), chisq = c("3, ncp=2", "10, ncp=150"),
  f = c("1, 98, ncp=9.97", "4, 12, ncp=120", "3, Inf, ncp=2"), beta = "2, 3, ncp=4",
  tukey = c("2, 2", "3, 3", "3, 10", "6, 45", "8, 400", "4, 3000", "5, 20000", "4, Inf", "3, 12, 2")
)
odd_calls <- c(
  "pnorm(c(-37, -38, -1e5), log.p=TRUE)", "pnorm(-37)", "qnorm(c(-1e5, -1e-300), log.p=TRUE)",
  "pchisq(c(900, 9000), 3, lower.tail=FALSE, log.p=TRUE)", "pf(3.938, 1, 98, ncp=9.97)",
  "pf(c(10, 30, 60), 3, 20, ncp=2, lower.tail=FALSE)", "pt(c(-1e200, -50), 3, log.p=TRUE)", "pt(-1e200, 1)",
  "pt(-60, 1e5, log.p=TRUE)", "pf(50, 20, 1e6, lower.tail=FALSE, log.p=TRUE)", "dbinom(4e11, 1e12, 0.4)",
  "pnorm(c(1, 2, 3), c(1, 2))", "pnorm(c(NA, NaN, 1, Inf, -Inf))", "pnorm(NaN, NA)", "qt(0.9, c(NA, -1, 3))",
  "qnorm(c(-1, 0, 1, 2))", "qnorm(0.1, log.p=TRUE)", "dnorm(1, 0, -1)", "dnorm(c(0, 1), 0, 0)",
  "pnorm(c(-1, 0, 1), 0, 0)", "qnorm(0.3, 2, 0)", "pnorm(1, c(0, 2), c(0, 1))", "pchisq(1, 0)", "qchisq(0.5, 0)",
  "dgamma(0, c(0.5, 1, 2), 3)", "dbeta(c(0, 1), 1, 3)", "df(0, c(1, 2, 3), 5)", "dweibull(0, c(0.5, 1, 2))",
  "pbeta(0.3, c(0, 2), c(2, 0))", "punif(c(1, 2), 2, 2)", "qunif(0.5, 3, 2)", "pgamma(1, 2, rate=2, scale=0.5)",
  "dbinom(c(1.5, 2), 3, 0.5)", "dbinom(1, 3.5, 0.5)", "pbinom(1, 3.5, 0.5)", "qbinom(0.5, 3.5, 0.5)",
  "dbinom(c(0, 3), 3, c(0, 1))", "dbinom(0, 0, 0.3)", "qbinom(0.5, c(1, 3, 5, 7), 0.5)", "dpois(c(0, 1), 0)",
  "ppois(2.9999999999, 2)", "qpois(c(0, 1), 2)", "pgeom(1, c(0, 1))", "dsignrank(1.5, 4)", "dwilcox(1.5, 4, 3)",
  "phyper(1, 2, 2, 5)", "qhyper(c(0, 1), 10, 7, 8)", "ptukey(3.5, 3, 1)", "qtukey(c(0, 1), 3, 10)",
  "pchisq(c(0, 3), 0, ncp=2)", "dt(0, 5, ncp=1)", "qt(0.5, 7)", "qcauchy(0.5)"
)

evaluate <- function(call) suppressWarnings(eval(str2lang(call)))
listed <- function(values) sprintf("c(%s)", toString(unique(values)))

calls_for <- function(name, parameters, far) {
  call <- function(kind, first, flags = "") sprintf("%s%s(%s, %s%s)", kind, name, listed(first), parameters, flags)
  p <- c(if (far) c(1e-100, 1e-12), 0.003, 0.07, 0.41, 0.9, 0.995)
  x <- evaluate(call("q", p))
  if (far) x <- c(x, evaluate(call("q", c(1e-12, 1e-100), ", lower.tail=FALSE")))
  x <- signif(x[is.finite(x)], 4)
  if (far) x <- c(-1, 0, x, 30 * max(x))
  sides <- c("", ", lower.tail=FALSE")
  logs <- paste0(sides, ", log.p=TRUE")
  # R's own qf and qhyper lose their digits in a far tail.
  if (name %in% c("f", "hyper")) p <- p[p > 1e-3]
  log_p <- c(if (min(p) < 1e-3) -20, -2, -0.01)
  c(if (name != "tukey") call("d", x, c("", if (far) ", log=TRUE")), call("p", x, c(sides, if (far) logs)),
    call("q", p[p > 1e-50], sides), call("q", log_p, logs))
}

all_calls <- function(families, far) {
  unlist(lapply(names(families), function(name) lapply(families[[name]], calls_for, name = name, far = far)))
}

in_python <- function(call) {
  call <- gsub("\\bc\\(([^()]*)\\)", "[\\1]", call)
  words <- c(lower.tail = "lower_tail", log.p = "log_p", "TRUE" = "True", "FALSE" = "False")
  for (word in names(words)) call <- gsub(word, words[[word]], call, fixed = TRUE)
  call
}

record <- function(call) {
  said <- character()
  values <- withCallingHandlers(eval(str2lang(call)), warning = function(condition) {
    said <<- union(said, conditionMessage(condition))
    invokeRestart("muffleWarning")
  })
  paste(in_python(call), paste(sprintf("%.12g", values), collapse = " "), paste(said, collapse = "|"), sep = "\t")
}

calls <- c(all_calls(members, far = TRUE), all_calls(series, far = FALSE), odd_calls)
writeLines(vapply(calls, record, ""), "tests/numerics/distributions.tsv")
