# The R half of record.py: Rscript record.R DATA_DIR REQUEST.json ANSWERS.jsonl
#
# Cases run in the global environment, as at a prompt, because R prints the address of any other
# environment beneath a formula. The recorder's own names therefore live in local().
local({
  for (package in c("splines", "MASS", "car", "lmtest", "sandwich", "broom")) {
    suppressPackageStartupMessages(library(package, character.only = TRUE))
  }
  arguments <- commandArgs(trailingOnly = TRUE)
  options(width = 80)
  pdf(NULL)

  as_column <- function(spec) {
    values <- unlist(lapply(spec$values, function(value) if (is.null(value)) NA else value))
    if (is.null(spec$levels)) return(as.vector(values, spec$type))
    factor(values, levels = unlist(spec$levels), ordered = spec$type == "ordered")
  }

  read_frame <- function(path) {
    spec <- jsonlite::read_json(path)
    frame <- list2DF(lapply(spec$columns, as_column))
    if (!is.null(spec$rownames)) rownames(frame) <- unlist(spec$rownames)
    frame
  }

  paths <- list.files(arguments[1], "[.]json$", full.names = TRUE)
  frames <- setNames(lapply(paths, read_frame), sub("[.]json$", "", basename(paths)))
  first_options <- options()
  first_search <- search()

  reset <- function() {
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    for (name in setdiff(search(), first_search)) detach(name, character.only = TRUE)
    options(first_options)
    set.seed(1, kind = "default", normal.kind = "default", sample.kind = "default")
  }

  run_statements <- function(code) {
    for (statement in parse(text = code, keep.source = FALSE)) {
      result <- withVisible(eval(statement, globalenv()))
      if (result$visible) print(result$value)
    }
  }

  record <- function(case) {
    reset()
    list2env(frames[unlist(case$data)], globalenv())
    warnings <- character()
    note_warning <- function(condition) {
      warnings <<- union(warnings, conditionMessage(condition))
      tryInvokeRestart("muffleWarning")
    }
    printed <- rawConnection(raw(), "w")
    on.exit(close(printed))
    sink(printed)
    error <- tryCatch(
      withCallingHandlers(suppressMessages(run_statements(case$r)), warning = note_warning),
      error = conditionMessage
    )
    sink()
    list(out = rawToChar(rawConnectionValue(printed)), warnings = as.list(warnings), error = error)
  }

  # A line for each, written at once, so that a crash of R loses only its own case.
  answers <- file(arguments[3], "a")
  for (case in jsonlite::read_json(arguments[2])) {
    writeLines(jsonlite::toJSON(record(case), auto_unbox = TRUE, null = "null"), answers)
    flush(answers)
  }
  close(answers)
})
