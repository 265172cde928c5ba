# Records how R prints synthetic values and their summaries. From this folder:
#   Rscript record_values.R [rounds] > values.jsonl
source("recording.R")
Sys.setenv(TZ = "UTC")
set.seed(1)

words <- function(n) sample(c("a", "bc", "low", "Treatment", "two words", "", "naïve", "日本語", "x\\y", 'q"t',
                              "a\nb", "a rather long piece of text"), n, TRUE, c(rep(5, 5), rep(1, 7)))
labels <- function(n) if (runif(1) < 0.5) sprintf("%s%d", sub("\n", "", words(n)), seq_len(n)) else letters[seq_len(n) %% 26 + 1]
numbers <- function(n) {
  x <- signif(rnorm(n) * 10^(sample(-6:7, 1) + pick(0, 0, sample(0:5, n, TRUE))), pick(1, 3, 5, 12))
  if (n && runif(1) < 0.15) x[sample(n, 1)] <- pick(NaN, Inf, -Inf, 0)
  x
}
atomic <- function(n) with_gaps(pick(numbers(n), numbers(n), sample(-20:10^sample(6, 1), n, TRUE), runif(n) < 0.5, words(n)))
categories <- function(n) {
  levels <- unique(labels(pick(2, 3, 9, 30)))
  with_gaps(factor(sample(levels, n, TRUE), levels, ordered = runif(1) < 0.3))
}
times <- function(n) with_gaps(pick(
  as.Date("2020-01-01") + sample(2000, n),
  as.POSIXct("2020-01-01", tz = pick("UTC", "Asia/Tokyo")) + sample(2000, n) * pick(1, 3600, 86400),
  as.difftime(round(rexp(n) * 50, pick(0, 3)), units = pick("days", "secs"))))
column <- function(n) pick(atomic, atomic, atomic, categories, times)(n)
named <- function(x) if (runif(1) < 0.4) setNames(x, labels(length(x))) else x
shaped <- function(extents) {
  x <- array(atomic(prod(extents)), extents)
  if (runif(1) < 0.6) {
    names <- lapply(extents, function(n) if (runif(1) < 0.7) labels(n))
    dimnames(x) <- if (runif(1) < 0.3) setNames(names, sample(c("", "a", "dose", "Treatment"), length(extents))) else names
  }
  x
}
frame <- function(n) {
  x <- data.frame(row.names = if (runif(1) < 0.5) make.unique(labels(n)) else seq_len(n))
  for (name in labels(pick(1, 2, 3, 6)))
    x[[name]] <- if (n && runif(1) < 0.08) matrix(numbers(2 * n), n, dimnames = pick(NULL, list(NULL, c("u", "v"))))
                 else column(n)
  x
}
nested <- function(depth) named(lapply(seq_len(sample(0:3, 1)), function(i) pick(
  function() NULL, function() named(column(2)), function() shaped(c(1, 2)), function() frame(2),
  function() structure(1:2, note = pick("x", list(a = 1, 2))), function() if (depth) nested(depth - 1))()))
size <- function() pick(0, 1, 2, 3, 5, 9, 14)

settings <- function() sometimes(0.25, digits = sample(12, 1), width = sample(20:120, 1), scipen = pick(-2, 4, 100))
common <- function() sometimes(0.15, digits = sample(10, 1), quote = runif(1) < 0.5, right = runif(1) < 0.5,
                               na.print = pick("", "-", "n/a"), print.gap = sample(0:3, 1))
limit <- function() sometimes(0.12, max.print = sample(30, 1))
show_summary <- function(x, ...) print(summary(x, ...))
show_lines <- function(f) function(...) writeLines(f(...))

for (round in seq_len(rounds(30))) {
  record("print", print, list(named(atomic(pick(size(), 40)))), common(), c(settings(), limit()))
  record("print", print, list(named(categories(size()))), sometimes(0.15, quote = TRUE, max.levels = sample(0:4, 1)),
         c(settings(), limit()))
  record("print", print, list(named(times(size()))), list(), c(settings(), limit()))
  record("print", print, list(shaped(c(size(), size()))), common(), c(settings(), limit()))
  record("print", print, list(shaped(sample(0:3, pick(1, 3, 4), TRUE, c(1, 5, 9, 3)))), common(), c(settings(), limit()))
  record("print", print, list(frame(size())), c(common(), sometimes(0.2, row.names = FALSE)), c(settings(), limit()))
  record("print", print, list(nested(2)), list(), settings())
  record("print", print, list(pick(table(categories(9)), table(u = runif(9) < 0.5, v = words(9)), noquote(words(3)),
                                   prop.table(table(words(9), runif(9) < 0.5)), I(atomic(3)),
                                   matrix(list(1.5, "a", 1:3, NULL, list(1), c("u", "v")), 2))), list(), settings())
  record("format", show_lines(format), list(with_gaps(pick(numbers(4), runif(4) < 0.5, categories(4), words(4)))))
  record("summary", show_summary, list(column(size())),
         sometimes(0.15, digits = sample(3:8, 1), maxsum = sample(2:5, 1), quantile.type = sample(9, 1)), settings())
  record("summary", show_summary, list(pick(frame(size()), frame(size()), shaped(c(5, 2)))),
         sometimes(0.15, digits = sample(8, 1), maxsum = sample(2:5, 1)), settings())
  record("format.pval", show_lines(format.pval), list(with_gaps(signif(runif(sample(4, 1))^pick(1, 5, 30, 200), pick(1, 9)))),
         sometimes(0.5, digits = sample(10, 1), eps = pick(1e-3, 1e-4, 1.2345e-8)), settings())
  record("strwrap", show_lines(strwrap), list(paste(sample(c(words(12), "end.", "end. ", "(so?) ", "\n\n")), collapse = " ")),
         sometimes(0.4, width = sample(5:60, 1), indent = sample(4, 1), exdent = sample(4, 1), prefix = "\t"), settings())
}
