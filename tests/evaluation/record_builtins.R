# Records what R makes of each line of a file of expressions: its value or error, and its warnings.
#   LC_ALL=C.UTF-8 Rscript record_builtins.R expressions.R expressions.jsonl
library(splines)
icuSetCollate(locale = "root")

quoted <- function(x) ifelse(is.na(x), "null", encodeString(x, quote = '"'))
json_array <- function(items) paste0("[", paste(items, collapse = ","), "]")
json_object <- function(items) {
  paste0("{", paste0(quoted(names(items)), ":", items, collapse = ",", recycle0 = TRUE), "}")
}

described <- function(value) {
  if (is.null(value)) return("null")
  extras <- attributes(value)
  if (is.data.frame(value)) extras$row.names <- rownames(value)
  if (is.matrix(value) && length(extras$dimnames)) extras$dimnames <- lapply(extras$dimnames, unname)
  attributes(value) <- NULL
  data <- switch(typeof(value),
    list = vapply(value, described, ""),
    character = quoted(value),
    ifelse(is.finite(value), sprintf("%.15g", as.double(value)), quoted(paste(value)))
  )
  json_object(c(
    type = quoted(typeof(value)),
    data = json_array(data),
    if (length(extras)) c(attributes = json_object(vapply(extras, described, "")))
  ))
}

outcome <- function(code) {
  warnings <- character()
  note <- function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  result <- tryCatch(
    c(value = described(withCallingHandlers(eval(str2lang(code), new.env()), warning = note))),
    error = function(error) c(error = quoted(conditionMessage(error)))
  )
  json_object(c(code = quoted(code), result, if (length(warnings)) c(warnings = json_array(quoted(unique(warnings))))))
}

paths <- commandArgs(trailingOnly = TRUE)
lines <- grep("^(#|$)", readLines(paths[1]), value = TRUE, invert = TRUE)
# Assignments define the variables that the other lines use.
defines <- grepl("^\\w+ <- ", lines)
eval(parse(text = lines[defines]))
writeLines(c(json_object(c(recorded_with = quoted(R.version.string))), vapply(lines[!defines], outcome, "")), paths[2])
