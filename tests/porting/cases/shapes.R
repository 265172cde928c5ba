d <- read.csv("data.csv")
y <- d$y
n <- nrow(d)

# One row.
upper <- toupper(d$g)
length(upper); upper[1]
for (word in upper) print(word)
is_a <- grepl("a", d$g)
!is_a
d[is_a, "n"]
whole <- round(y)
length(whole); whole[1]; whole[-1]; !is.na(whole)
data.frame(upper, whole)
y[n - 1]
for (i in 2:n) cat(i, "")
slope <- c(per.unit = 2)
slope * y
m <- as.matrix(d[, c("n", "y")])
m[, "y"] > 2
m[, 1:2]

# Levels become names and columns.
counts <- table(d$g)
counts[counts > 2]
parts <- split(y, d$g)
parts$c
wide <- as.data.frame.matrix(table(d$n > 2, d$g))
wide[, -1]
names(y) <- d$g
y["a"]
length(sapply(unique(d$g), function(level) which(d$g == level)))
na.omit(d$y) * 2
na.omit(d[is.na(d$y), ])$g

# The data decides whether anything is printed.
switch(d$g[1], a = "first", b = "second")
report <- function(x) {
  if (anyNA(x)) return("there are gaps")
  print(sum(x))
}
report(d$y)
tryCatch(t.test(d$y)$parameter, error = function(e) cat("no test\n"))
try(t.test(d$y)$parameter, silent = TRUE)
