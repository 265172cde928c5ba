# Ways of writing R that Python's linters have opinions on, and that have to keep their meaning.
a <- TRUE; b <- FALSE
if (a) { if (b) print(1) }
if (a) print(1) else if (b) print(1) else print(2)
x <- 3
if (x > 1 && x < 5) print("inside")
if (1 < x && x < 5) print("inside")
if (x > 2) TRUE else FALSE
best <- 0
for (v in c(1, 3, 2)) { if (v > best) best <- v }
best
positive <- function(x) { if (x > 0) return(TRUE); FALSE }
positive(0)
k <- 0
for (v in c(2, 3)) { k <- k + 1; cat(k, v, "\n") }
upto <- function(i) { for (i in 1:i) cat(i); cat("\n") }
upto(2)
f <- function() 1
f <- function() { unused <- 1; w <- cars$speed; coef(lm(dist ~ speed, cars, weights = w)) }
f()
later <- list()
for (i in 1:2) later[[i]] <- function() i
later[[1]]()
coef(lm(women$weight ~ women$height))
glm(am ~ wt, binomial(link = logit), mtcars)$call
shown <- function(x) x + 1
shown
rm(a); exists("a"); ls()
