# Exports the data sets listed in credits.tsv, from the repository's root: Rscript tests/datasets/export.R
credits <- read.delim("tests/datasets/credits.tsv", quote = "", encoding = "UTF-8")

# Fifteen digits where they give the same double back, and otherwise seventeen.
spell <- function(column) {
  if (!is.double(column)) return(as.character(column))
  vapply(as.vector(column), function(value) {
    if (is.na(value)) return(NA_character_)
    short <- sprintf("%.15g", value)
    if (jsonlite::parse_json(short) == value) short else sprintf("%.17g", value)
  }, "")
}

describe <- function(column) {
  if (!is.factor(column)) return(list(type = typeof(column)))
  list(type = if (is.ordered(column)) "ordered" else "factor", levels = I(levels(column)))
}

entries <- character()
for (i in seq_len(nrow(credits))) {
  frame <- as.data.frame(get(credits$name[i], "package:datasets"))
  name <- chartr(".", "_", credits$name[i])
  named_rows <- !identical(rownames(frame), as.character(seq_len(nrow(frame))))
  cells <- list2DF(lapply(frame, spell))
  if (named_rows) cells <- cbind(row = rownames(frame), cells)
  with_commas <- which(vapply(cells, function(column) any(grepl(",", column)), NA))
  write.csv(cells, sprintf("rformula/datasets/tables/%s.csv", name),
            row.names = FALSE, na = "", quote = unname(with_commas))
  entry <- list(title = credits$title[i], source = credits$source[i], named_rows = named_rows,
                columns = lapply(frame, describe))
  entries[name] <- sprintf('"%s": %s', name, jsonlite::toJSON(entry, auto_unbox = TRUE))
}
writeLines(c("{", paste(entries, collapse = ",\n"), "}"), "rformula/datasets/catalogue.json")
