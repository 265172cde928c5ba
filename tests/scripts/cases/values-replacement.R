# Replacement with values and subscripts that do not fit
said <- function(code) cat(tryCatch({ code; "no complaint" }, condition = conditionMessage), "\n")
x <- 1:3
said(x[[-1]] <- 0)
said(x[[0L]] <- 0)
said(x[[NA]] <- 0)
said(x[[0]] <- 1:2)
said(x$a <- 1)
x[5] <- list("e")
str(x)
`[<-`(1:3, 2, 9L)
`[[<-`(list(a = 1), "b", 2)
m <- diag(2)
said(m["a", 1] <- 0)
day <- as.Date("2020-01-31")
day[3] <- character()
day
said(day[1] <- day - day)
d <- data.frame(a = 1:2, b = c("x", "y"))
said(d[1, ] <- 1:3)
said(d[1:2] <- numeric())
d[, "z"] <- character()
d[1:2] <- day
d
# Code that runs over a line
dput(c(first = pi, second = pi^2, third_of_these = pi^3))
dput(list(alpha = c(1.5, 2.5, 3.5, 4.5), beta = c("one", "two", "three"), list(1, 3:1)))
dput(list(a = 1)[c("a", "b")])
quote(lm(formula = price ~ size + number_of_rooms, data = the_houses_that_were_sold_in_the_last_year[-c(408), ]))
# Names that are missing
str(list(one = 1)[c("one", "two")])
attr(expand.grid(a = c("x", NA)), "out.attrs")$dimnames
class(expand.grid(a = 1:2, b = character())$b)
