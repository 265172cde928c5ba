# Exports the data sets that docs/datasets.md credits. From the repository's root: Rscript tests/datasets/export.R

# The names, the package, the contents and the source in each row of the page's tables.
read_credits <- function(page) {
  credits <- list()
  package <- "datasets"
  for (line in readLines(page, encoding = "UTF-8")) {
    if (startsWith(line, "### ")) package <- if (startsWith(line, "### From ")) substring(line, 10) else "datasets"
    if (!startsWith(line, "| `")) next
    cells <- trimws(strsplit(line, "|", fixed = TRUE)[[1]][-1])
    names <- chartr("_", ".", strsplit(gsub("`", "", cells[1]), ", ")[[1]])
    credits <- c(credits, list(list(names = names, package = package, title = rev(cells)[2], source = rev(cells)[1])))
  }
  credits
}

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

export_table <- function(frame, name, credit) {
  named_rows <- !identical(rownames(frame), as.character(seq_len(nrow(frame))))
  cells <- list2DF(lapply(frame, spell))
  if (named_rows) cells <- cbind(row = rownames(frame), cells)
  with_commas <- which(vapply(cells, function(column) any(grepl(",", column)), NA))
  write.csv(cells, sprintf("rformula/datasets/tables/%s.csv", name),
            row.names = FALSE, na = "", quote = unname(with_commas))
  entry <- list(title = credit$title, source = credit$source, named_rows = named_rows,
                columns = lapply(frame, describe))
  sprintf('"%s": %s', name, jsonlite::toJSON(entry, auto_unbox = TRUE))
}

call_text <- function(head, arguments) sprintf("%s(%s)", head, paste(arguments, collapse = ","))

with_attributes <- function(text, attributes) {
  if (!length(attributes)) return(text)
  call_text("structure", c(text, paste0(names(attributes), "=", vapply(attributes, code, ""))))
}

# As dput would write it, but with every double exact and no digit wasted.
code <- function(x) {
  if (inherits(x, "formula")) return(call_text("`environment<-`", c(deparse1(x), "emptyenv()")))
  if (is.call(x)) return(call_text("quote", deparse1(x)))
  bare <- `attributes<-`(x, NULL)
  text <- if (is.list(bare)) call_text("list", vapply(bare, code, ""))
          else if (is.double(bare)) call_text("c", spell(bare))
          else deparse1(bare, collapse = "")
  with_attributes(text, attributes(x))
}

# What a frame has beyond its CSV file, as code in which `table` stands for that file.
frame_code <- function(frame) {
  text <- "table"
  # Row numbers that R holds as names stay with the frame when it becomes a matrix.
  rows <- attr(frame, "row.names")
  if (.row_names_info(frame) > 0 && all(rows == seq_along(rows)))
    text <- sprintf(if (is.character(rows)) "`row.names<-`(table,paste(1:%d))" else "table[1:%d,]", length(rows))
  for (name in names(Filter(is.ts, frame)))
    text <- call_text("`[[<-`", c(text, code(name), paste0("value=", code(frame[[name]]))))
  extras <- attributes(frame)[setdiff(names(attributes(frame)), c("names", "row.names"))]
  with_attributes(text, if (length(extras) > 1) extras)
}

# Some packages export their data sets, and others leave them for data() to load.
published <- function(name, package) {
  tryCatch(getExportedValue(package, name), error = function(e) get(data(list = name, package = package)))
}

entries <- definitions <- character()
for (credit in read_credits("docs/datasets.md")) for (name in credit$names) {
  x <- published(name, if (exists(name, baseenv())) "base" else credit$package)
  if (is.data.frame(x) || name == "state.x77")
    entries[name] <- export_table(as.data.frame(x), chartr(".", "_", name), credit)
  definitions[name] <- if (is.data.frame(x)) frame_code(x) else code(x)
}
writeLines(c("{", paste(entries, collapse = ",\n"), "}"), "rformula/datasets/catalogue.json")

# data(state) loads several objects. R lists each as "object (file)".
items <- strsplit(grep("(", data(package = "datasets")$results[, "Item"], fixed = TRUE, value = TRUE), " [(]|[)]")
bundles <- split(vapply(items, `[`, "", 1), vapply(items, `[`, "", 2))
bundles <- Map(function(members, file) intersect(c(file, members), names(definitions)), bundles, names(bundles))
jsonlite::write_json(list(bundles = lapply(bundles, I), code = as.list(definitions[definitions != "table"])),
                     "rformula/datasets/objects.json", auto_unbox = TRUE, pretty = TRUE)
