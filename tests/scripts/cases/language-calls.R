pick <- function(type = c("linear", "quadratic")) match.arg(type)
pick(); pick("quad"); tryCatch(pick("z"), error = conditionMessage)
f <- function(x, y = 2, ...) match.call()
f(1, z = 3, y = a + b)
g <- function(a, b) c(missing(a), missing(b), nargs())
g(1); (function(u) g(u, 2))()
h <- function(...) c(...length(), ..1, ..2)
h(5, 6, 7)
tidy_up <- function() { on.exit(cat("one\n")); on.exit(cat("two\n"), add = TRUE); invisible(1) }
tidy_up()
(function(n) if (n < 2) 1 else n * Recall(n - 1))(5)
`%+%` <- function(a, b) paste(a, b)
"a" %+% "b" %+% "c"
`second<-` <- function(x, value) { x[2] <- value; x }
v <- 1:3; second(v) <- 10L; v
area <- function(shape, ...) UseMethod("area")
area.square <- function(shape, ...) shape$side^2
area.tile <- function(shape, ...) 2 * NextMethod()
area.default <- function(shape, ...) NA
area.numeric <- function(shape, ...) "number"
s <- structure(list(side = 3), class = c("tile", "square"))
area(s); area("a"); area(1L)
print.square <- function(x, ...) cat("<square", x$side, ">\n")
summary.square <- function(object, ...) "a square"
predict.square <- function(object, by = 1, ...) object$side * by
format.square <- function(x, ...) "[]"
length.square <- function(x) 4L
s; print(s); summary(s); predict(s, by = 2); format(s); length(s)
"+.money" <- function(e1, e2) structure(unclass(e1) + unclass(e2), class = "money")
print.money <- function(x, ...) cat("$", unclass(x), "\n")
"[.money" <- function(x, i) structure(NextMethod(), class = "money")
m <- structure(c(1, 2), class = "money"); m + 1; 2 + m; m[2]
Ops.level <- function(e1, e2) get(.Generic)(unclass(e1), unclass(e2))
structure(1, class = "level") < 2
counter <- function() { n <- 0; function() n <<- n + 1 }
tick <- counter(); tick(); print(tick()); environment(tick)$n
e <- new.env(); e$a <- 1; e[["b"]] <- 2; assign("c", 3, envir = e); e$a[2] <- 5
ls(e); get("a", e); exists("zz"); exists("b", e); length(e); mget(c("b", "c"), envir = e)
rm("b", envir = e); ls(e); environment()
local({ hidden <- 2; hidden * 3 }); exists("hidden")
outer_value <- function() eval(quote(w), parent.frame())
(function() { w <- 7; outer_value() })()
library(stats); data(women); attach(women); mean(height); detach(women); exists("height")
with(summary(lm(dist ~ speed, cars)), r.squared); with(women, cor(height, weight))
base::sapply(1:2, function(i) i); interactive()
old <- options(digits = 3, mine = "x"); pi; getOption("mine"); options(old); pi; options("digits")
rm(list = ls()); ls()
