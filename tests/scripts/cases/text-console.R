# Data that follow a call in the script itself.
x <- scan(quiet = TRUE); y <- 2
1 2
3

x * y
scan(n = 3)
4 5
6 7
str(scan(what = list(city = "",
                     n = 0)))
Oslo 1
Rome 2

read.table(stdin(), header = TRUE)
a b
1 2
3 4

read.csv(stdin(), nrows = 1)
p,q
x,1
readLines(stdin(), 2)
first

"done"
