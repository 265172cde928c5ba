sprintf("%-6s|%4s|", c("é", "東京", "ab"), "ü")
sprintf("%a", c(0, 0.1, -2.5, 1024))
formatC(c(12.34, NA, -Inf), format = "e", digits = 1)
formatC(c("apple", "b"))
formatC(c("apple", "b"), flag = "-")
format.pval(c(0.00001234, 0.5), scientific = FALSE)
format.pval(0.5, nsmall = 3)
format(as.Date("2020-01-01"), nsmall = 2)
for (side in c("left", "centre", "right")) print(encodeString(c("a", "b\tc", NA), NA, "'", justify = side))
make.names(c("a b", "a_b"), unique = TRUE, allow_ = FALSE)
make.unique(c(NA, "a", NA, "a"))
abbreviate(c("maximum", "maximal", "max"), 3, strict = TRUE, dot = TRUE)
nzchar(c(a = "x", b = NA), keepNA = TRUE)

x <- c(a = "abcdef", b = "gh", c = NA)
substr(x, 2, 4) <- c("XY", "12345")
x
substring(x, 5) <- "zzz"
x
y <- c("a1b22", "none", "333")
regmatches(y, regexpr("[0-9]+", y)) <- c("<", ">")
y
regmatches(y, gregexpr("[a-z]", y)) <- list(c("A", "BB"), "-", character())
y
abbreviate(c("Statistics", "Status quo", "A bc Def"), 5, use.classes = FALSE)
abbreviate(c("abcde", "abcdf", "abxde", "Maine", "Montana", "Minnesota"), 2, method = "both.sides")
abbreviate(c("I(2 * x)", "I(2 * x):z", "I(2 * x):o.L"))
abbreviate("short", 9)
