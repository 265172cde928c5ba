# Classes of functions and environments, group generics, and methods for plain values.
g <- structure(function(x) x, class = "rule", n = 1); g
print.rule <- function(x, ...) cat("a rule\n")
g; list(g, list(inner = g)); attributes(g); unclass(g)(2)
account <- new.env(); class(account) <- "account"; account$sum <- 1
print.account <- function(x, ...) cat("holds", x$sum, "\n")
account; list(account)
Math.tag <- function(x, ...) .Generic
Summary.tag <- function(..., na.rm) .Generic
tagged <- structure(1, class = "tag")
sqrt(tagged); round(tagged, 2); max(tagged); range(tagged)
rstandard.tag <- hist.tag <- rbind.tag <- function(...) "mine"
rstandard(tagged); hist(tagged); rbind(tagged, 1)
summary.numeric <- function(object, ...) "numbers"
summary(1); summary(1:2); summary(TRUE)
`[.grid` <- function(x, i, j) unclass(x)[i, j]
m <- structure(matrix(1:4, 2), class = "grid"); m[1, ]; m[, 2]
.class2(matrix(1:2)); data.class(matrix(1)); isa(1, "numeric")
typeof(sum); typeof(`if`); typeof(mean); is.primitive(c); mode(quote((1)))
getCall(structure(list(call = quote(sum(1, 2))), class = "z"))
update(structure(list(call = quote(sum(1, NA))), class = "z"), na.rm = TRUE)
