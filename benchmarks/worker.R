# Time R, or an R package, on one job. The counterpart of worker.py.
task <- jsonlite::fromJSON(readLines(file("stdin"), warn = FALSE), simplifyDataFrame = FALSE)
options(warn = -1)
megabytes <- function(field) {
  if (!file.exists("/proc/self/status")) return(0)
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}
values <- file(file.path(task$folder, "d.bin"), "rb")
d <- as.data.frame(lapply(task$columns, function(column) {
  x <- readBin(values, "double", task$rows)
  switch(column$type, number = x, text = column$levels[x + 1], factor = factor(column$levels[x + 1]))
}))
eval(parse(text = task$before))
code <- parse(text = task$code)
invisible(gc())
if (file.exists("/proc/self/clear_refs")) cat("5", file = "/proc/self/clear_refs")
resident <- megabytes("VmRSS")
times <- c()
i <- 0
sink(nullfile())
while (length(times) < 3 || sum(times[-1]) < task$seconds) {
  i <- i + 1
  start <- as.numeric(Sys.time())
  eval(code)
  times <- c(times, as.numeric(Sys.time()) - start)
  if (i == 1) peak <- megabytes("VmHWM") - resident
}
sink()
result <- list(seconds = median(times[-1]), megabytes = peak, answer = I(as.numeric(answer)))
cat(jsonlite::toJSON(result, digits = NA, auto_unbox = TRUE, na = "null"), "\n")
