# Making functions, functions of functions, and what is printed.
f <- function(x) a + b
formals(f) <- alist(a = , b = 3); f; f(2); formalArgs(f); args(f)
as.function(alist(a = , b = 2, a * b))(4)
pairlist(a = 1, 2); is.null(pairlist()); identical(function(x) x, function(x) x)
Find(function(x) x > 1, 1:3); Position(function(x) x > 1, 1:3, right = TRUE); Position(is.na, 1:2)
nested <- list(a = 1, b = list(c = 2, d = "x"))
rapply(nested, function(x) x * 2, "numeric", how = "replace")
rapply(nested, function(x) x * 2, "numeric", deflt = NA)
modifyList(nested, list(b = list(c = NULL), e = 3))
sapply(split(cars$dist, cars$speed > 15), t.test)["p.value", ]
withVisible(invisible(1)); unlist(lapply(1:2, function(i) cat(i, "\n")))
leave <- function() { on.exit(return(2)); 1 }; leave()
fit <- lm(dist ~ speed, cars)
eval(bquote(coef(.(fit)))); eval(call("class", fit))
c(expression(a), expression(b, 1)); rev(quote(a + b)[-1]); str2expression("1; b")
for (part in expression(a, 1)) print(part)
sapply(1:2, `(`); do.call("<-", list("w", 2)); w; Reduce(`{`, 1:3)
all.equal(y ~ x, y ~ z); all.equal(1, NULL); all.equal(1:2, c(1, 2.1), countEQ = TRUE)
writeLines(c("x <- 1 # one", "x + 1", "if (x) {", "  2", "}"), path <- tempfile())
source(path, echo = TRUE)
withAutoprint({ y <- 1:2; y * 2 })
1 + 1; .Last.value
