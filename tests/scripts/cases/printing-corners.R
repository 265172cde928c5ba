m <- matrix(1:4, 2); names(m) <- letters[1:4]; m
a <- array(1:2,c(1,1,2)); names(a) <- c("p","q"); a
format(list(factor(c("b", "a"))))
data.frame(x=I(list(factor(c("b","a")),1)))
d <- data.frame(a=1:2); d$l <- list(factor(c("b","a")),as.Date("2020-01-01")); d
format(list(as.Date("2020-01-01"), 1))
x <- c(1.2345678e-30,9.87654321e-35,3.3333333333e40, 1.23456789e-300, 7.654321e200)
for (v in x) for (d in c(2,5)) cat(sprintf("%a", signif(v,d)), "")
d <- data.frame(a = 1:4); d[[2]] <- data.frame(p = 1:4, q = 1:4, r = 1:4); d
cat(sprintf("%a", c(round(1.23456789e-30, 33), round(1.23456789e30, -25), round(1.23456789e40,-33), round(123456,-2), round(4.56789123e-35,37))), "\n")
matrix(list(NA_character_, "a", NA, 1), 2)
d <- data.frame(a = 1:2)
d$when <- strptime(c("2020-01-02", "2020-01-03"), "%Y-%m-%d")
str(d[0, ])
never <- as.Date(c(0, -Inf))
never
addmargins(as.matrix(head(mtcars[1:2], 2)))
addmargins(chisq.test(table(mtcars$vs, mtcars$am))$expected)
