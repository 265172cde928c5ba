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
line <- function(x, ...) UseMethod("line")
line.formula <- function(formula, data, ...) structure(list(call = match.call(), formula = formula), class = "line")
predict.line <- function(object, newdata, ...) nrow(newdata)
own <- line(dist ~ speed, cars); own$call; formula(own); update(own, . ~ . - 1)$call
predict(newdata = women, object = own); head(n = 2, cars)
`$.echo` <- function(x, name) name
structure(list(), class = "echo")$word
given <- function(...) sapply(match.call()[-1], deparse); given(a = 1, b = 2 + 3)
as.character.tag <- function(x, ...) "a tag"; paste(tagged, 1); paste0("E: ", simpleError("no"))
names(invisible(NULL))
structure(list(statistic = c(T = 1.5), p.value = 0.03, method = "Own test", data.name = "x"), class = "htest")
structure(class = "htest", list(
  statistic = 2, parameter = c(df1 = 1, df2 = 10.5), estimate = 3, method = "Bare", null.value = c(mean = 0),
  alternative = "less", conf.int = structure(c(1, 2.25), conf.level = 0.9)
))
