#!/usr/bin/env Rscript
# -*- coding: latin-1 -*-
# %% noqa is no order here  # noqa: E501
lambda <- 1; `in` <- 2; class <- 3; None <- 4; np <- 5; pd <- 6; R <- 7; r <- 8; len <- c(9, 10); print <- 11
lambda + `in` + class + None + np + pd + R + r + length(len) + print + sqrt(4)
a.b <- 1; a_b <- 2; `a b` <- 3; .a <- 4; `2x` <- 5; été <- 6
c(a.b, a_b, `a b`, .a, `2x`, été)
range <- 1:3; for (int in 1:2) cat(range[int], "\n")
summary <- summary(c(1, 2, 4)); summary
lm <- lm(dist ~ speed, data = cars); coef(lm)
rprint <- "mine"; rprint
my.data <- cars; lm(dist ~ speed, data = my.data)
from <- c(1, 3, 2, 5); is.not <- c(2, 4, 4, 9); t.test(from, is.not)$data.name
coef(lm(is.not ~ from)); cbind(from, is.not); data.frame(from, is.not, `a b` = 1)
with(cars, cor.test(speed, dist))$data.name

cat('both " and \' quotes', "\n")   # it's a "comment" that ends in a backslash \
cat("a line
break, a \\ and a \t tab; # no comment\n")
"''' and \"\"\" {braces} %s \u00e9 \U0001F600"
r"(raw \n "text")"
cat("\"); import os; print(\"\n")
within(data.frame(a = 1), {
  b <- "\"\"\" \\ '''"   # ruff: noqa
})
#
numbers <- scan()
1 2 3
4

numbers
