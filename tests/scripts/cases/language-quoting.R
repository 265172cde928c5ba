e <- quote(f(x, y = 2 * z))
e; class(e); length(e); e[[1]]; e[[3]]; e$y; names(e); as.list(e)
e[[1]] <- as.name("g"); e$w <- 3; e; e[-2]
as.character(e); class(quote(x)); is.name(quote(x)); is.call(e); quote(5)
substitute(a + b, list(a = 1, b = quote(z)))
name <- function(x) deparse(substitute(x))
name(log(y) + 1)
dots <- function(...) substitute(list(...))
dots(a, b = 2)
k <- 3
bquote(x^.(k)); eval(bquote(2^.(k)))
ex <- expression(a = k + 1, k * 2)
ex; length(ex); ex[[1]]; eval(ex); as.character(ex)
eval(parse(text = "k - 1")); eval(quote(mpg[1]), mtcars); eval(quote(k), list(k = 9))
call("round", 10.5); eval(call("sum", 1:3)); as.call(list(as.name("max"), 1, 2))
deparse(c(a = 1.5, b = 2)); deparse(1:10); deparse("a"); deparse(list(1, "x", TRUE)); deparse(c(1, NA))
deparse(factor(c("a", "b"))); deparse(NULL)
f <- mpg ~ wt + log(hp)
length(f); f[[2]]; f[[3]]; f[-2]; as.character(f); format(f); deparse(f); paste(f); all.vars(f)
f[[2]] <- quote(qsec); f; class(f); f[[2]] == "qsec"
as.formula(paste("mpg ~", paste(c("wt", "hp"), collapse = " + ")))
reformulate(c("a", "b"), "y"); update(y ~ a, ~ . + b)
do.call(paste, list("a", "b", sep = "-")); do.call("sum", list(1, 2))
do.call("lm", list(mpg ~ wt, data = quote(mtcars), weights = quote(cyl)))
do.call("lm", list(y ~ x, list(x = 1:3, y = c(2, 1, 5))))
square <- function(x) x^2
coef(lm(mpg ~ square(wt), mtcars))
fitter <- function(d) { cube <- function(x) x^3; lm(as.formula("mpg ~ cube(wt)"), d) }
predict(fitter(mtcars), data.frame(wt = 2))
d <- cars; fit <- lm(dist ~ speed, d); d <- cars[1:10, ]
update(fit); update(fit, . ~ . - 1, subset = speed > 4); update(fit, log(.) ~ ., evaluate = FALSE)
fit$call$formula; fit$call[[1]]
square
function(x, n = 2) {
  if (n > 1) x else -x
}
formals(square); body(square); deparse(square)
