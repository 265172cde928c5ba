# Writes R values, and what R does with them, as lines of JSON for recorded.py to read.

json <- function(x) {
  if (is.null(x)) return("null")
  if (is.list(x)) {
    parts <- vapply(x, json, "")
    if (is.null(names(x))) return(paste0("[", paste(parts, collapse = ","), "]"))
    return(paste0("{", paste(sprintf('"%s":%s', names(x), parts), collapse = ","), "}"))
  }
  if (is.na(x)) return("null")
  if (is.logical(x)) return(tolower(x))
  if (is.character(x)) encodeString(x, quote = '"') else format(x, digits = 15)
}

# Doubles go as text with 17 digits, which keeps every bit and tells NA from NaN.
described <- function(x) {
  if (is.null(x)) return(NULL)
  bare <- unclass(x)
  attributes(bare) <- NULL
  data <- if (is.list(bare)) lapply(bare, described)
          else if (is.character(bare)) as.list(bare)
          else as.list(sprintf("%.17g", as.double(bare)))
  c(list(type = typeof(x), data = data),
    if (length(attributes(x))) list(attributes = lapply(attributes(x), described)))
}

# `action` is called with the values and the arguments, under the options.
record <- function(name, action, values, arguments = list(), settings = list()) {
  warnings <- list()
  old <- options(settings)
  outcome <- tryCatch(
    withCallingHandlers(
      list(out = as.list(capture.output(invisible(do.call(action, c(values, arguments)))))),
      warning = function(w) {
        warnings <<- union(warnings, list(conditionMessage(w)))
        invokeRestart("muffleWarning")
      }),
    error = function(e) list(error = conditionMessage(e)))
  options(old)
  case <- list(name = name, values = lapply(values, described), arguments = arguments, options = settings)
  cat(json(c(case, outcome, list(warnings = warnings))), "\n", sep = "")
}

pick <- function(...) { choices <- list(...); choices[[sample.int(length(choices), 1)]] }
sometimes <- function(chance, ...) { all <- list(...); all[runif(length(all)) < chance] }
with_gaps <- function(x) { if (runif(1) < 0.35) x[runif(length(x)) < 0.25] <- NA; x }
rounds <- function(default) as.integer(c(commandArgs(TRUE), default)[1])
