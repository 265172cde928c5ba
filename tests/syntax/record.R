# Records how R parses and deparses. In a UTF-8 locale: Rscript tests/syntax/record.R
folder <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
cutoffs <- c(20, 60, 70, 500)
set.seed(1)

pick <- function(...) sample(c(...), 1)
several <- function(depth, most, between, labels = "") {
  items <- replicate(sample(most, 1), paste0(pick(labels), random_text(depth)))
  paste(items, collapse = between)
}
random_text <- function(depth) {
  if (depth == 0) return(pick("x", "wt", "Sepal.Length", "`a b`", "température", "'日本'", "1e6", "5L", "NA"))
  inner <- function() random_text(depth - 1)
  switch(sample(8, 1),
    paste(inner(), pick("+", "-", "*", "/", "^", ":", "%in%", "%%", "&", "||", "~", "<-"), inner()),
    paste0("(", inner(), pick(" == ", " + ", " * ", " | "), inner(), ")"),
    paste0(pick("-", "!", "~"), inner()),
    paste0("f(", several(depth - 1, 3, ", ", c("", "data = ")), ")"),
    paste0(inner(), pick("$a", "[, 1]", "[['b']]")),
    several(depth - 1, 4, " + "),
    paste0("{", several(depth - 1, 2, "; "), "}"),
    paste0("if (", inner(), ") ", inner(), pick("", " else 0"))
  )
}
random_fit <- function() {
  sprintf("lm(formula = y ~ %s, data = mtcars, subset = %s)", several(1, 8, " + "), random_text(2))
}

# The tree with no `(` calls, like those that update() builds.
ungrouped <- function(tree) {
  if (!is.call(tree)) return(tree)
  if (identical(tree[[1]], quote(`(`))) return(ungrouped(tree[[2]]))
  for (i in seq_along(tree)) if (is.call(tree[[i]])) tree[i] <- list(ungrouped(tree[[i]]))
  tree
}
lines_of <- function(tree, cutoff) paste(deparse(tree, cutoff, backtick = TRUE), collapse = "\n")
shape <- function(tree) {
  if (!is.call(tree)) return(lines_of(tree, 500))
  if (identical(tree[[1]], quote(`function`))) tree <- as.list(tree)[c(1, 3)]
  lapply(unname(as.list(tree)), shape)
}
describe <- function(tree) {
  list(
    shape = shape(tree),
    deparsed = setNames(lapply(cutoffs, lines_of, tree = tree), cutoffs),
    ungrouped = lines_of(ungrouped(tree), 500)
  )
}
record <- function(text) {
  tryCatch(
    list(text = text, statements = lapply(parse(text = text, keep.source = FALSE), describe)),
    error = function(e) {
      first_line <- sub("\n.*", "", conditionMessage(e))
      list(text = text, error = gsub("^<text>:[0-9:]+ | \\(<input>.*", "", first_line))
    }
  )
}
spell <- function(name) {
  list(name = name, made = make.names(name), quoted = deparse(name), backticked = lines_of(as.name(name), 60))
}
write_records <- function(records, file) {
  writeLines(vapply(records, jsonlite::toJSON, "", auto_unbox = TRUE), file.path(folder, file))
}

written <- gsub("⏎", "\n", readLines(file.path(folder, "expressions.txt")))
generated <- c(replicate(100, random_text(3)), replicate(30, random_fit()))
write_records(lapply(c(written, generated), record), "expressions.jsonl")

names <- c(
  "wt", "a.b_1", "a b", "2nd", ".1", ".a", "_a", "...", "..1", "if", "TRUE", "NA", "a`b", 'a"b', "a\\b",
  "a\nb", "\033", "é x", "x²", "हिंदी", "日本語", "\u0085", "\u2028", "😀", "%"
)
write_records(lapply(names, spell), "names.jsonl")
