# Synthetic variables
x <- c(2.5, -1, 0, 7.25, 3, 3, 10, 4.5)
y <- c(1.5, NA, 3, NaN, -2, Inf, 0, 8)
z <- c(0.3, 1.9, 2.2, 5.1, 4.4, 3.8, 9.7, 6.5)
i <- c(3L, 1L, NA, 2L, 3L, -4L)
b <- c(TRUE, FALSE, NA, TRUE)
s <- c("b", "A", NA, "a", "B", "b")
v <- c(one = 1, two = 2, three = 3)
f <- factor(c("u", "v", "u", NA, "w", "v"))
g <- factor(c("p", "p", "q", "q", "p", "p"), levels = c("q", "p", "r"))
o <- factor(c("lo", "hi", "mid", "lo"), levels = c("lo", "mid", "hi"), ordered = TRUE)
m <- matrix(1:6, 2, dimnames = list(c("r1", "r2"), c("a", "b", "c")))
k <- matrix(c(1.5, 2, NA, 4, 0, -1), 3)
l <- list(alpha = 1:2, beta = "t", inner = list(deep = 5))
d <- data.frame(n = c(1.5, 2, NA), t = c("x", "y", "x"), h = factor(c("a", "b", "b")))
e <- data.frame(p = 1:3, q = c(2, 4, 8), row.names = c("ann", "bob", "cy"))
day <- as.Date(c("2020-02-28", "2021-12-31", NA))
named <- factor(c(x = "a", y = "b"))
ca <- factor(c("c", "a"))
ab <- ordered(c("a", "b"))
days <- as.Date(c(p = "2020-01-31", q = "2021-03-01"))
stamp <- as.POSIXct(c("2020-01-31 10:20:30", "2021-07-01 00:00:00"), tz = "America/New_York")
span <- as.difftime(c(a = 1.5, b = 30), units = "mins")
two <- data.frame(a = 1:2, b = c("x", "y"))

# Arithmetic
x + 1
i + 1L
i / 2L
i * b
b + b
-b
+b
-i
-v
y * 2
y - y
v * 1:3
1:6 + v
1:4 + v
NULL + 1
numeric(0) * 1:3
m * 2L
m + m
m + k
m + 1:12
m / c(1, 2)
2147483647L + 1L
50000L * c(1L, 50000L)
NA^0
1^NA
NA_integer_^0L
y^2
y^0.5
(-8)^(1/3)
(-Inf)^c(0.5, 2, 3, -1)
(-2)^Inf
0^-1
2L^3L
x %% 2
x %% -2
x %/% 2
x %% 0
x %/% 0
y %% 3
y %/% 3
i %% 0L
i %/% 0L
i %% 2L
i %/% -2L
1 %% 0.1
1 %/% 0.1
c(-1, 1) %% Inf
c(-1, 1) %/% Inf
s + 1
-s
l * 2
f + 1
-f
o * 2
log + 1
e * 2
e + e
e - 1:3
-e
d + 1
e + e[1]
I(x) + 1
I(x^2)
I(s)
I(m)
(x)
{1; 2}
offset(v)
m %*% k
1:2 %*% m
m %*% 1:3
1:3 %*% 1:3
1:3 %*% t(1:2)
m %*% m
s %*% 1
scale(x) * 2
scale(x)^2

# Dates
day + 1
1 + day
day - 1.5
day - day[1]
day + day
day * 2
1 - day
-day
(day - day[1]) / 7
(day - day[1]) * 2
day + (day - day[1])
(day - day[1]) / (day[2] - day[1])
(day - day[1]) > 5
(day - day[1])^2
day > "2021-01-01"
"2020/02/28" == day
day > "soon"
day == day[2]
as.numeric(day)
as.character(day)
weekdays(day)
months(day, TRUE)
quarters(day)
format(day, "%Y")
format(day, "%d %b %y, day %j")
format(day)
as.Date("03/04/2021", "%d/%m/%Y")
as.Date("2020-1-5 12:00")
as.Date(c("2020-01-05", "x", "2020-02-30"))
as.Date(10, origin = "2000-01-01")
as.Date(19000)
as.Date(NA)
as.Date(factor("2001-02-03"))
log(day)
mean(day, na.rm = TRUE)
range(day, na.rm = TRUE)
diff(day)
sum(day)
c(day, day)
rev(day)
factor(day)
difftime(day, day[1], units = "weeks")
as.character(seq(day[1], by = 7, length.out = 3))
day %in% day[1]
median(day, na.rm = TRUE)
pmin(day, day[1])
is.numeric(day)
weekdays(1)

# Comparison and logic
y > 1
v == 2
m >= 3
i != x
s == "b"
s < "B"
s >= rev(s)
1:3 == "2"
TRUE == "TRUE"
10 < "9"
f == "u"
"v" != f
f == NA
f == f
f == g
f < "v"
f == s
o < "hi"
o >= o[3]
"mid" > o
o < "none"
factor(c(4, 6)) == 4
e > 2
d == "x"
list(1, 2) == 1
NULL == 1
log == 1
I(x) > 2
!b
!y
!v
!s
!f
b & NA
b | NA
y & TRUE
y | 0
s & TRUE
f & TRUE
m & 1
xor(b, TRUE)
TRUE && NA
FALSE && absent
TRUE || absent
NA || TRUE
NA && FALSE
b && TRUE
"a" && TRUE
NULL || TRUE
logical(0) && TRUE
if (1) "a" else "b"
if (FALSE) 1
if (NA) 1
if (b) 1
if (NULL) 1
if ("x") 1
if ("T") 1
isTRUE(b[1])
y %in% c(NA, 3)
y %in% NaN
f %in% c("u", NA)
1:3 %in% c("1", "3")
x %in% NULL
match(s, c("a", "b", "b"))
match(x, c(3, 0), nomatch = 0)
base::log(2)
base::pi
stats::nothing
absent::f(1)
datasets::women$height
with(e, p + q)
with(l, alpha * 2)

# Indexing
x[2]
x[-1]
x[-(1:3)]
x[c(-1, 0, -20)]
x[c(0, 2.9, 20, NA)]
x[c(-1, 1)]
x[c(-1, NA)]
x[b]
x[NA]
x[]
x[NULL]
x[0]
x[logical(0)]
i[x > 0]
v[c("two", "none")]
v[5]
v[-2]
x["a"]
x[f]
x[list(1)]
x[1, 2]
s[c(1, 9)]
f[2:3]
f[1:2, drop = TRUE]
o[-1]
day[2]
I(x)[1:2]
m[2, 3]
m[1, ]
m[, "b"]
m[, -1]
m[, 2, drop = FALSE]
m[3, 1]
m[, "z"]
m[c(TRUE, TRUE, TRUE), ]
k[c(1, NA), ]
m[5]
m[m > 2]
m[cbind(1:2, 2:3)]
m[cbind(c(1, NA, 0), 1)]
m[cbind("r2", "c")]
m[cbind(3, 1)]
m[0, ]
m[, ]
m[1, 1, 1]
k[, 2]
m[[2, 2]]
m[[3]]
cbind(a = 1:2)[1, ]
l[1]
l[c("beta", "none")]
l[-1]
l[[1]]
l[["beta"]]
l[["be"]]
l[["be", exact = FALSE]]
l[[4]]
l[[c("inner", "deep")]]
l[[c(1, 2)]]
l$al
l$"beta"
l$none
l$inner$deep
v$one
v[["two"]]
v[["none"]]
x[[9]]
x[[0]]
x[[-1]]
x[[1:2]]
x[[NA]]
f[[2]]
NULL[1]
NULL$a
mean[1]
d$n
d[["t"]]
d[[3]]
d[[4]]
d[, 1]
d[2, "h"]
d[2, ]
d[-1, 1:2]
d[d$n > 1.5, ]
d[c(1, 1, 5), ]
d["n"]
d[c(1, 1)]
d[, "n", drop = FALSE]
d[, "none"]
d[5]
d[[2, "t"]]
e["bob", ]
e[c("cy", "dee"), "q"]
e[e > 2]
e[1, , drop = TRUE]
e[0, ]
e[, c(TRUE, FALSE)]
poly(x, 2)[, 2]
scale(x)[, 1]

# Maths
log(x)
log(y)
log(z, 2)
log(z, base = 3)
log(8, c(2, 10))
log(v)
log(-1, 10)
log(s)
log(f)
log(o)
log(e)
log(d)
log(NULL)
log()
log2(z)
log10(i)
log1p(x)
exp(y)
expm1(x)
sqrt(m)
sqrt(y)
abs(i)
abs(b)
sign(y)
sign(i)
sin(y)
cos(x)
tan(x)
asin(x)
acos(0.5)
atan(y)
atan2(x, 2)
sinh(x)
cosh(x)
tanh(y)
asinh(x)
acosh(x)
atanh(x)
floor(y)
floor(i)
ceiling(x)
trunc(-z)
round(x)
round(x, 1)
round(i)
round(b)
round(1234.567, -2:2)
round(c(0.15, 0.25, 0.35, 2.675), 1)
round(y, NA)
round(e / 3, 2)
signif(z * 1234, 2)
signif(pi)
gamma(x)
lgamma(x)
lgamma(y)
digamma(z)
beta(z, 2)
beta(-1, 2)
lbeta(z, 3)
choose(5, -1:6)
choose(50, 25)
choose(0.5, 0:3)
choose(-2, 0:3)
choose(5, 2.4)
factorial(0:6)
factorial(-1)
lfactorial(10)
cumsum(i)
cumsum(v)
cumsum(b)
cumsum(m)
cumsum(c(2147483647L, 1L, -5L))
cumprod(1:5)
cummax(x)
cummin(y)
cummax(i)
cumsum(f)
diff(x)
diff(i, 2)
diff(v)
diff(x, differences = 2)
diff(k)
diff(1)
diff(x, 0)
pmin(x, 3)
pmax(y, 0)
pmax(y, 0, na.rm = TRUE)
pmin(v, 2)
pmax(2, v)
pmax(m, 3L)
pmin(1:3, 1:2)
pmax(s, "a")
pmax(b, b)
pmin(x, numeric(0))

# Summaries
sum(x)
sum(i)
sum(i, b, na.rm = TRUE)
sum()
sum(s)
sum(f)
sum(e)
sum(d)
sum(2147483647L, 1L)
sum(l)
prod(z)
prod(NULL)
mean(x)
mean(i)
mean(b, na.rm = TRUE)
mean(x, 0.2)
mean(x, trim = 0.5)
mean(numeric(0))
mean(s)
mean(f)
mean(e)
median(x)
median(i)
median(i, na.rm = TRUE)
median(1:4)
median(f)
median(v)
var(x)
var(1)
var(y)
var(i, na.rm = TRUE)
sd(x)
sd(m)
sd(f)
min(x)
max(y)
max(NaN, NA)
max(y, na.rm = TRUE)
min(i, 0L, na.rm = TRUE)
max(b, na.rm = TRUE)
max(s, na.rm = TRUE)
min(s)
max(o)
max(f)
max(v)
min(integer(0))
max(character(0))
range(x, 20)
range(y, finite = TRUE)
range(o)
range(e)
quantile(x)
quantile(1:10, c(0.1, 1/3, 0.999))
quantile(y)
quantile(y, na.rm = TRUE)
quantile(x, 2)
quantile(x, c(NA, 0.5))
quantile(z, 0:8 / 8, type = 1)
quantile(z, 0:8 / 8, type = 2)
quantile(z, 0:16 / 16, type = 3, names = FALSE)
quantile(z, type = 4)
quantile(z, type = 5)
quantile(z, type = 6)
quantile(z, type = 8)
quantile(z, type = 9)
quantile(1:5, type = 1)
quantile(o, type = 1)
quantile(f)
quantile(numeric(0))
IQR(x)
mad(x)
mad(i, na.rm = TRUE)
mad(x, 0, 1)
weighted.mean(x, z)
weighted.mean(i, 1:6, na.rm = TRUE)
weighted.mean(c(1, NA), c(1, 0))
weighted.mean(x, 1:2)
any(b)
all(b)
all(NA, TRUE)
any(NA, FALSE, na.rm = TRUE)
all(x)
any()
ave(1:6, f)
ave(1:6, f, g, FUN = sum)
ave(x)
ave(x, x > 2, FUN = cumsum)
ave(1:6, g, FUN = seq_along)
rowSums(m)
rowMeans(k)
colSums(k, na.rm = TRUE)
colMeans(k, na.rm = TRUE)
rowMeans(e)
colMeans(e)
rowSums(d[1])
rowSums(is.na(d))
rowSums(x)
colSums(d)

# Shape and order
length(d)
length(NULL)
length(m)
dim(d)
dim(x)
nrow(m)
ncol(e)
nrow(x)
NROW(x)
NCOL(x)
NCOL(m)
NCOL(NULL)
names(v)
names(d)
names(x)
colnames(m)
colnames(k)
rownames(d)
rownames(e)
rownames(v)
dimnames(m)
unname(m)
head(x, 3)
head(v, -1)
tail(x, 2)
tail(f, -4)
head(m, 1)
tail(k, 2)
tail(d, 1)
rank(x)
rank(y)
rank(v)
rank(s)
rank(i, na.last = "keep")
rank(i, na.last = FALSE)
rank(i, na.last = NA)
rank(x, ties.method = "min")
rank(x, ties = "max")
rank(x, ties.method = "first")
rank(x, ties.method = "last")
order(y)
order(x, decreasing = TRUE)
order(g, -i)
order(s)
order(i, na.last = FALSE)
order(i, na.last = NA)
order(x, i)
sort(y)
sort(s, decreasing = TRUE)
sort(f)
sort(-v)
sort(i, na.last = TRUE)
rev(v)
rev(l)
rev(e)
unique(c(y, y))
unique(f)
unique(s)
unique(d[c(1, 1, 2), ])
unique(rbind(m, m))
duplicated(x)
duplicated(s, fromLast = TRUE)
duplicated(d["t"])
which(b)
which(v > 1)
which(x)
which.min(y)
which.max(v)
which.max(NA)
findInterval(y, c(0, 3, 8))
findInterval(x, c(0, 3, 10), rightmost.closed = TRUE)
findInterval(x, c(0, 3, 10), all.inside = TRUE)
findInterval(x, c(0, 3, 10), TRUE, left.open = TRUE)
findInterval(x, 2:1)
complete.cases(d)
complete.cases(k, 1:3)
complete.cases(x, i)

# Building
c()
c(1L, TRUE)
c(1.5, "a", NA)
c(TRUE, "a")
c(a = 1, 2, b = 3:4, c = v)
c(f, g)
c(o, o)
c(f, 1)
c(f, "a")
c(l, 1)
c(m)
c(v, use.names = FALSE)
c(l, recursive = TRUE)
unlist(l)
unlist(e)
list(1, a = NULL)
1:3
3:-1
0.5:3
1:2.9
x:3
1:NA
NULL:1
f:g
rep(v, 2)
rep(1:2, each = 2, times = 2)
rep(1:2, c(3, 1))
rep(f, length.out = 8)
rep(1:3, 1:2)
rep(1, -1)
rep("a", 0)
rep(1:2, each = 2, len = 3)
rep_len(v, 4)
seq(4)
seq(0)
seq(x)
seq(2, 5)
seq(0, 1, 0.1)
seq(1, 10, by = 3)
seq(1L, 10L, by = 3L)
seq(1, 10, by = 3L)
seq(1L, 10L, by = 3)
seq(5, 1, -2)
seq(1, 5, -1)
seq(1, 5, 0)
seq(0, 1, length.out = 4)
seq(0, 10, length = 3)
seq(2, length.out = 3)
seq(to = 9, by = 2, length.out = 3)
seq(length.out = 3)
seq(along.with = s)
seq(1, 2, 1, 2)
seq(1, NA)
seq(x, 3)
seq_len(0)
seq_len(-1)
seq_along(l)
numeric(2)
character(1)
logical(2)
matrix(1:6, ncol = 2, byrow = TRUE)
matrix(0, 2, 2)
matrix(s)
matrix()
matrix(1:5, 2)
matrix(1:4, 2, 3)
matrix(1:8, 2, 2)
matrix(1:4, 2, dimnames = list("a", NULL))
matrix(1, -1)
t(m)
t(v)
t(e)
diag(2)
diag(v)
diag(m)
diag(2, 2, 3)
diag(1:2)
cbind(x, z)
cbind(x, log(z), w = 1)
cbind(v, 1:3)
cbind(m, 7:8)
cbind(1:3, 1:2)
cbind(m, k)
cbind(f, s)
cbind(f, i)
cbind(NULL, 1:2)
cbind()
cbind(e, r = 3:1)
cbind(d, k)
rbind(v, 4:6)
rbind(m, 0L)
rbind(m, k)
rbind(d, d)
rbind(e, e)
rbind(e, c(9, 9))
rbind(d, list(1, "z", "c"))
rbind(e, d)
data.frame(x, w = 1:2)
data.frame(1:2, log(1:2))
data.frame(v)
data.frame(m)
data.frame(k)
data.frame(a = m)
data.frame(a = 1:2, a = 1:3)
data.frame(`a b` = 1, check.names = FALSE)
data.frame(s, stringsAsFactors = TRUE)
data.frame(e, d)
data.frame(I(k))
data.frame()
as.data.frame(k)
as.data.frame(m)
as.data.frame(x)
as.data.frame(list(a = 1:2, b = "z"))

# Kinds
ifelse(b, 1, 0)
ifelse(b, "y", 0)
ifelse(v > 0, 1L, "n")
ifelse(m > 2, m, 0)
ifelse(y > 1, y, NA)
ifelse(i > 1, f, 0)
ifelse(TRUE, 1, absent)
ifelse(x, 1:2, 9L)
ifelse(NA, 1, 2)
ifelse(TRUE, NULL, 1)
is.na(y)
is.na(f)
is.na(k)
is.na(d)
is.na(s)
is.nan(y)
is.finite(y)
is.finite(s)
is.infinite(y)
is.null(NULL)
is.numeric(f)
is.numeric(i)
is.numeric(b)
is.factor(o)
is.character(s)
is.matrix(e)
as.numeric(f)
as.numeric(c("1e3", " 2 ", "x", NA))
as.numeric(v)
as.numeric(NULL)
as.double(m)
as.integer(y)
as.integer("3.7")
as.logical(y)
as.logical(c("T", "no"))
as.character(y)
as.character(c(1e5, 123456, 1e-4, 1/3, 1e15))
as.character(100000L)
as.character(f)
as.vector(m)
as.vector(f)
as.vector(v, "character")
as.matrix(v)
as.matrix(e)
as.matrix(d)
as.list(v)
unclass(f)
unclass(day)

# Text
paste(s, 1:2)
paste0(f, x[1:6])
paste(s, collapse = "+")
paste("a", NULL, b, sep = "_")
paste()
paste(character(0), collapse = "")
paste(day)
substr(c(a = "abcdef", b = NA), 2, 4)
substr(12345, 0, 2)
substr(c("abc", "def"), 1:2, 2)
substring("abcdef", 1:3, 4:6)
substring(f, 1)
nchar(c("é", "", NA))
nchar(NA)
nchar(y)
nchar(f)
nchar("é", "bytes")
toupper(c(a = "straße"))
tolower(s)
toupper(f)
trimws("  a b ")
trimws(" a ", "l")
startsWith(s, "b")
startsWith("ab", c("a", "b"))
startsWith(f, "u")
endsWith(s, "a")
grepl("b", s)
grepl("^B$", s, ignore.case = TRUE)
grepl(".", c("a.", "b"), fixed = TRUE)
grepl("[[:upper:][:digit:]]", c("a", "A", "1"))
grepl("u|w", f)
grepl("(", s)
grep("b", s)
grep("b", s, value = TRUE)
sub("(a)(b)", "\\2\\1", "abab")
gsub("[^[:alpha:] ]", "", "a1 b_é!")
gsub("\\s+", " ", "a   b")
gsub(".", "\\1", "a.b", fixed = TRUE)
gsub("(^.)", "\\U\\1", "word", perl = TRUE)
gsub("b*", "X", "abc")
gsub("", "-", "abc")
gsub("$", "!", "abc")
gsub("[][]", "", "a[1]")
gsub("[\\w]", "", "a w\\")
gsub("[\\.]", "", "a.\\")
sub("a", NA, s)
sub("\\>", "_", "ab cd")

# Factors
factor(x)
factor(y)
factor(s)
factor(b)
factor(v)
factor(g)
factor(o)
factor(NULL)
factor(s, levels = c("b", "a"))
factor(i, 1:3, c("I", "II", "III"))
factor(i, labels = "L")
factor(i, 1:3, c("a", "a", "b"))
factor(i, labels = 1:2)
factor(s, c("a", "a"))
factor(s, exclude = NULL)
factor(s, exclude = "b")
factor(y, exclude = c(NA, NaN))
factor(f, exclude = NULL)
factor(i, ordered = TRUE)
factor(o, ordered = FALSE)
factor(c(0.1 + 0.2, 0.3))
factor(c(1e5, 2e5))
factor(c(100000L, 1L), levels = c(1, 1e5))
factor(b, c(TRUE, FALSE), c("y", "n"))
factor(m)
as.factor(g)
as.factor(i)
ordered(s, c("b", "a"))
as.ordered(g)
relevel(f, "w")
relevel(g, ref = 3)
relevel(f, "none")
relevel(f, 4)
relevel(o, "hi")
relevel(s, "a")
reorder(f, 6:1)
reorder(g, i, max, na.rm = TRUE)
reorder(s, 1:6, decreasing = TRUE)
reorder(f, x)
droplevels(g)
droplevels(d[2:3, ])
levels(o)
levels(x)
nlevels(g)
addNA(f)
addNA(g)
addNA(g, ifany = TRUE)
is.na(addNA(f))
as.character(addNA(f))
addNA(f) == "u"
factor(addNA(f))
interaction(f, g)
interaction(f, g, drop = TRUE)
interaction(f, g, sep = "_", lex.order = TRUE)
interaction(f, g, i > 1, drop = TRUE)
interaction(list(1:2, c("a", "b")))
interaction(g)
gl(2, 3)
gl(2, 1, 5, labels = c("a", "b"), ordered = TRUE)
cut(x, 3)
cut(x * 1000, 4)
cut(x, c(0, 3, 10))
cut(x, c(10, 0, 3), include.lowest = TRUE)
cut(x, c(0, 3, 10), right = FALSE, include.lowest = TRUE)
cut(y, c(-Inf, 0, Inf))
cut(y, c(0, 2, Inf))
cut(x, 2, labels = c("lo", "hi"), ordered_result = TRUE)
cut(x, 3, labels = FALSE)
cut(x, 3, dig.lab = 1)
cut(x, c(1, 1.0001, 1.0002))
cut(x, 1 + 0:2 * 1e-14)
cut(x, quantile(x))
cut(c(5, 5), 2)
cut(0, 3)
cut(x, 1)
cut(x, c(1, 1, 2))
cut(x, 3, labels = "a")
cut(s, 2)
cut(y, 2)

# Bases
scale(x)
scale(v)
scale(k)
scale(e)
scale(x, scale = FALSE)
scale(x, FALSE)
scale(x, 1, 2)
scale(m, c(1, 2))
scale(c(1, 1))
scale(b)
scale(f)
scale(day)
poly(x, 3)
poly(x)
poly(v, degree = 2)
poly(z + 2000, 4)
poly(y, 2, raw = TRUE)
poly(v, 2, raw = TRUE)
poly(x, 2, simple = TRUE)
poly(y, 2)
poly(x, 7)
poly(x, 0)
poly(x, 1e9)
poly(1:100, 40)
poly(c(1, NA), 2, coefs = list(alpha = c(1, 2), norm2 = c(1, 4, 5, 6)))
poly(x, z, degree = 2)
poly(cbind(x, z), degree = 2, raw = TRUE)
polym(x, z, 8:1, degree = 2)
poly(x, 1:3)
poly(scale(x), 2)
poly(g, 1)
poly(day[1:2], 1)
poly(x, 2.5)
bs(x)
bs(z, df = 5)
bs(z, 4, degree = 1, intercept = TRUE)
bs(z, knots = c(5, 2), degree = 2)
bs(i, df = 4)
bs(v)
bs(z, df = 2)
bs(z, degree = 0)
bs(z, df = 5, Boundary.knots = c(1, 8))
bs(z, knots = 9.7)
bs(z, knots = 0.3)
bs(z, knots = 12)
bs(z, knots = c(4, 4))
bs(pmax(z, 4), df = 6)
bs(pmin(z, 4), df = 6)
bs(pmax(z, 7), df = 4)
bs(pmin(z, 1), df = 5)
bs(c(2, 2))
ns(x)
ns(z, 3)
ns(z, df = 4, intercept = TRUE)
ns(z, knots = c(2, 5))
ns(i, 2)
ns(z, 0)
ns(z, 3, Boundary.knots = c(1, 8))
ns(pmax(z, 4), 4)
ns(pmin(z, 4), 4)
ns(pmax(z, 7), 2)
ns(pmin(z, 1), 2)
ns(z, knots = 9.7)
ns(z, knots = 0.3)
ns(z, knots = c(4, 12))
ns(z, knots = c(-1, 4))
ns(3)
ns(c(2, 2))
ns(day, 1)
ns(f, 2)

# Times, mixed classes, NULL, lists as text, frames and sets
named == "a"
"a" == named
named == c("a", "b")
named == NA
named == 1
named[1] == ca
ca == named[1]
named[1] == ca[1]
named == named
named == named[1]
named == ca
named == ab
ab == named
named != ab[1]
ab > named
ab > "a"
days == named
days > named
days + "a"
days & TRUE
!days
span & TRUE
span/span
2/span
span * 2
span + 1
span - days
stamp + span
span + as.difftime(1, units = "hours")
span%%2
span%/%span
span > "1"
span[[1]]
days[[1]]
rep(span, 2)
unique(span)
c(span, 1)
c(span, as.difftime(1, units = "hours"))
c(days, "2020-01-01", NA, 3)
c(days, TRUE)
c(days, stamp)
c(stamp, days)
c(stamp, stamp)
c(stamp, as.POSIXct("2020-01-01", tz = "UTC"))
as.list(span)
round(days + 0.7)
floor(days)
cummax(days)
cumsum(span)
sqrt(span)
abs(stamp)
trunc(days, "month")
as.Date(stamp)
as.Date(TRUE)
as.Date(3, "2020-01-01")
as.Date(3, format = "2020-01-01")
as.Date(NULL)
as.Date(c("", "2020-01-01"))
as.Date("20200101")
as.Date("2020-13-01")
as.Date("2020-02-30")
as.Date("2020-02-30", "%Y-%m-%d")
as.Date("1/2/20")
as.Date("1/2/2020")
as.Date("20-1-5 junk")
as.Date("2020-01-123")
as.Date("x", optional = TRUE)
as.Date("2020-05", "%Y-%m")
as.Date("2020 45", "%Y %j")
as.Date("2020 10 3", "%Y %U %u")
as.Date(" 5 March  2020", "%d %b %Y")
format(as.Date(c(-719000, -8e+05, Inf, NaN)))
as.POSIXct(days)
as.POSIXct(1e+09)
as.POSIXct("2020-01-01")
as.POSIXct(stamp, tz = "UTC")
as.POSIXct("2020-01-01T10:00:00")
as.POSIXct(c("2020-01-01 10:00:01.5", "2020-01-01"))
as.character(stamp + 0.5)
ISOdate(2020, 1:2, 30)
julian(days)
seq(days[1], days[2], length.out = 3)
seq(days[1], by = "-1 year", length.out = 2)
seq(days[1], by = "hour", length.out = 2)
seq(days[1], by = "day", length.out = -1)
seq(days[1], by = "month", length.out = -1)
seq(days[1], by = 7, length.out = -1)
seq(days[1], by = "day")
seq(stamp[1], stamp[2], by = "6 months")
seq(stamp[1], by = "60 DSTdays", length.out = 2)
cut(days[1] + c(0, 1, 40), "month")
cut(days[1] + c(0, 1, 10), "week")
cut(days[1] + c(0, 1, 400), "year")
cut(days[1] + c(0, 1, 100), "quarter")
cut(days[1] + c(0, 1, 100), days)
cut(days[1] + c(0, 1, 100), 2)
cut(days[1] + c(0, 1, 4), "2 days")
(1:3)[[NA]]
(1:3)[[-1]]
(1:2)[[-5]]
(1:1)[[-1]]
(1:1)[[-2]]
(1:3)[[-1L]]
matrix(1:4, 2, dimnames = list(NULL, 1:2))["a", ]
two[1, "z"]
two[1, c("z", "a")]
two[1, 5]
two[1, "z", drop = FALSE]
two[, "z"]
two[1, NA]
sum(1, two)
sum(1, named)
sum(1, days)
max(1, days)
range(list(1, 2:5))
sum(list(1))
any("a")
any("TRUE")
all(list(TRUE))
head(1:5, -1.5)
rep(numeric(), times = c(1, 2))
rep(1:2, each = -1)
rep(1:2, each = c(1, 2))
rep(1:2, times = NA)
rep(1:2, length.out = NA)
rep(NULL, 2)
matrix(1, ncol = 0)
matrix(1:2, nrow = 0)
matrix(1, 2, 0)
matrix(1:2, 0, 0)
matrix(NULL, 2)
rbind(data.frame(a = ab), data.frame(a = ca))
rbind(data.frame(a = ca), data.frame(a = ab))
rbind(data.frame(a = ab), data.frame(a = ordered("z")))
rbind(data.frame(a = ca), data.frame(a = 1))
rbind(data.frame(a = ca), list("z"))
rbind(data.frame(a = ca), "z")
rbind(data.frame(a = 1), data.frame(a = ca))
rbind(data.frame(a = TRUE), data.frame(a = days))
rbind(two[0, ], two[0, ])
rbind(two[0, ], 1:2)
rbind(two[0, ], list(a = 1, z = 2))
data.frame(a = 1:4, b = days)
data.frame(a = 1:4, b = c(x = 1, y = 2, z = 3, w = 4), c = c(k = 1))
data.frame(a = c(x = 1, y = 2), b = c(p = 1, q = 2, r = 3, s = 4))
data.frame(a = c(x = 1, x = 2), b = c(p = 1, q = 2, r = 3, s = 4))
data.frame(a = c(x = 1, x = 2), b = 1:4)
data.frame(a = 1:2, b = NULL)
data.frame(a = 1:2, b = two[0])
data.frame(a = 1:2, b = data.frame())
data.frame(matrix(1:4, 2, dimnames = list(c("a", "a"), NULL)))
data.frame(list(1, b = 2))
data.frame(z = list(1, 2))
data.frame(z = list(1))
data.frame(z = list(b = 1))
data.frame(two, row.names = 2)
data.frame(two, row.names = "b")
data.frame(a = c(x = 1), row.names = NULL)
list(1, "a", 1:2) == "a"
list(1, 2:3) == 1
list(1, 2:3) > 1
match("1:2", list(1:2))
unique(list(1, 1L, 1, "1", 1:2, 1:2, NULL, NULL))
diff(days, units = "weeks")
diff(stamp[1])
diff(span)
diff(c("a", "b"))
diff(list(1, 2))
as.numeric(span, units = "secs")
as.difftime(c("0:3:20", "11:23:15"))
as.difftime(3)
mean(span)
sum(span)
sum(span, span * 60)
var(span)
sd(days)
as.POSIXct(TRUE)
as.POSIXct(NA)
as.POSIXct("x")
as.POSIXct(1, origin = "2000-01-01", tz = "UTC")
strftime(stamp)
strftime(stamp, "%H", tz = "UTC")
as.character(stamp)
difftime("2020-01-02", "2020-01-01")
difftime(1, 2)
difftime(stamp, days)
julian(days, origin = days[1])
julian(stamp)
weekdays("2020-01-01")
match(days, "2020-01-31")
match("2020-01-31", days)
match(18292, days)
days %in% 18292
rev(NULL)
union(ca, ab)
union(ca, "z")
union(ab, ab)
intersect(ca, ab)
intersect(ca, "a")
intersect("a", ca)
intersect(1:3, c(2, 3))
intersect(1:3, "2")
setdiff(ca, "a")
setdiff(ca, ab)
setdiff(c(a = 1, b = 2), 2)
setdiff(1:3, "2")
setdiff(days, days[1])
setdiff(days, 1)
intersect(days, 18292)
union(days, 1)
union(NULL, NULL)
union(NULL, ca)
setdiff(ca, NULL)
union(list(1), 2)
intersect(list(1, 2), 2)
union(data.frame(a = 1:2), data.frame(b = 1:2))
union(matrix(1:4, 2), matrix(1:4, 2))
union(table(ca), table(ab))
sort(c(b = 3, a = 1), index.return = TRUE)
sort(c("b", "A", "a"), method = "radix")
sort(list(2, 1))
sort(list())
order(list(2, 1))
order(list(2, 1:2))
order()
order(NULL)
order(NULL, 1)
rank(list(2, 1))
rank(NULL)
xtfrm(c(b = "b", a = "a"))
xtfrm(ca)
factor(list(1, 2))
factor(list(1, 2:3))
factor(list(1))
as.factor(list("a", "b"))
factor(data.frame(a = 1:2, b = 3:4))
factor(data.frame(a = 1:2))
table(list(1, 2), 1:2)
with("a", 1)
with(NULL, 1)
with(TRUE, 1)
with(ca, 1)
cut(1, numeric())
cut(1, c(1, NA))
cut(numeric(), 2)
cut(NA_real_, 2)
cut(c(1, Inf), 2)
cut(c(-Inf, 1), 2)
cut(1, NA)
reorder(ca, 1)
reorder(ca, 1:3)
regexec("(a)(x)?", c("ba", NA, "z"))
regexpr("(?<n>a)(x)?", c("ba", "z"), perl = TRUE)
regmatches(c("ba", NA, "z"), regexpr("a", c("ba", NA, "z")), invert = TRUE)
regmatches("bab", gregexpr("a", "bab"), invert = NA)
grepl(c("a", "b"), "a")
grepl(NA, "a")
sub(NA, "a", "b")
sub("a", c("x", "y"), "a")
sub("", "x", "a", fixed = TRUE)
grepl("", "a", fixed = TRUE)
grepl(character(), "a")
grepl("(", "a")
nchar(c(NA, "a"), keepNA = FALSE)
nchar(NA, keepNA = TRUE)
nchar(NA_real_)
nchar(NA_character_, "bytes")
paste(character(), "a", recycle0 = TRUE, collapse = "")
pmin(days, days[1])
pmin(matrix(1:4, 2), 2)
pmin(2, c(a = 1, b = 3))
mean(NULL)
median(NULL)
var(NULL)
sd(NULL)
quantile(NULL)
cumsum(NULL)
cumsum(list(1, 2))
round(NULL)
unique(NULL)
duplicated(NULL)
t(NULL)
as.matrix(NULL)
as.vector(NULL)
ifelse(NULL, 1, 2)
ifelse(TRUE, NULL, 2)
ifelse(c(TRUE, TRUE), NULL, 2)
ifelse(TRUE, c(a = 1), 2)
ifelse(TRUE, ca[1], 2)
ifelse(ca, 1, 2)
which(NULL)
!NULL
-NULL
NULL & TRUE
"a" & NULL
is.na(NULL)
diag(c(a = 1, b = 2))
diag(numeric())
diag("a")
diag(c(TRUE, NA))
diag(2.5)
matrix(1:4, 2)[[3]]
matrix(1, 1, 1) * 1:2
seq(1, by = 2L, length.out = 0)
seq(1, 2, by = 1:2)
seq_len(1:2)
seq_len(NA)
seq_len(NULL)
as.Date("1/2/2020") + 0:1
day + 2147483647L
as.Date(c(a = NA))
as.Date("31 dec 1999, 5 pm", "%d %b %Y")
as.Date(c("1999-12-31", "31.12.99"), c("%F", "%d.%m.%y"))
as.Date("5.3.2020", tryFormats = c("%F", "%d.%m.%Y"))
c(NULL, f)
c(f, list(a = 1))
c(a = integer(), b = integer())
rep(table(s), 2)
diff(table(c(1, 1, 2, 3, 3, 3)))
table(s) %*% t(table(s))
1:2 %*% 1:3
1:2 %*% 0
t(table(f, g))
factor(table(s))
factor(s, levels = NULL)
ave(o, c(1, 1, 2, 2), FUN = max)
pmax(o, rev(o))
mad(x, low = TRUE)
mad(x, high = TRUE)
rbind(c(u = 1, v = 2, w = 3), m)
dbinom(0:1, 1, matrix(c(0.2, 0.3)))
qchisq(0.1, c(df = 2))
as.numeric(c("NA", "0x1.8", "nan"))
c(NA, 1) %% 0
max("Banana", TRUE)
1:2 == matrix(1)
factorial("a")
cospi(c(0.5, 1, 0.25))
sinpi(c(0.5, 1, -0.25))
tanpi(c(0.25, 1, 0.5))
trigamma(z)
psigamma(z, 2)
lchoose(c(5, 0.5, 5000), c(2, 3, 2500))
is.unsorted(c(1, 1, 2), strictly = TRUE)
is.unsorted(y)
sort.list(x, decreasing = TRUE)
anyDuplicated(x)
anyDuplicated(x, fromLast = TRUE)
duplicated(c(NA, NA, 1, 1), incomparables = NA)
duplicated(cbind(1:2, 1:2, 3:4), MARGIN = 2)
unique(cbind(1:2, 1:2, 3:4), MARGIN = 2)
match(i, i, incomparables = 3)
pmatch(c("me", "mea", "mean", "", "med"), c("mean", "median"))
pmatch(c("mea", "mea"), c("mean", "median"), duplicates.ok = TRUE)
charmatch(c("me", "med", "x"), c("mean", "median"))
which(m > 2, arr.ind = TRUE)
trimws("\u00a0a b\n", whitespace = "[\\h\\v]")
paste(l)
d[d == "x"]
as.data.frame(list(1:2, c(0.5, 2)))
data.frame(a = 1:2) / NULL
rbind(e, 1:3)
ifelse(b, numeric(), 1)
ifelse(b, list(1, "a"), 0)
unname(NULL)
quarters(NULL)
nchar(day[1])
k["z", ]
k[c(-1, 9), ]
tanpi(0.25 + 1:3) == 1
1 / choose(0, 2)
cbind(sqrt(z * 100), -z, deparse.level = 2)
order(b = c(1, 1, 0), 3:1)
rep_len(named, 3)
format(stamp + 0.25, digits = 3)
as.matrix(data.frame(n = c(5L, 100000L), span, t = "x"))
as.data.frame(table(ca, ca))
two[1] & c(TRUE, FALSE)
ifelse(day, 1, 2)
sum(data.frame(day))
dim(cbind(k[0, ], 1:2))
t(data.frame(two[1:2, ], z = 0))
union(ab, ca)
data.frame(cbind(1, z = 2))
matrix(1:6, c(2, 3))
matrix(1:6, "2")
1e17 * mean(z - mean(z))
table(s)[0, drop = FALSE]
!span
c(span, TRUE)
as.POSIXct("2022-10-01") + 60
sum(c(NaN, 1), c(2L, NA))
sum(c(Inf, -Inf, NA))
prod(c(Inf, NaN, 2, NA))
weighted.mean(c(1, 2), c(NaN, 1))
choose(4, c(a = 3L)[0])
ave(c(1, 2, 3, 4), list(c(1, 1, 2, 2), c(1, 1, 1, 2)))
ave(c(1, 2), list())
c(z = c(a = 1, b = 2)[c("a", "q")])
table(c("a", "b")) %in% TRUE
quantile(list(1, 2))
reorder(c("a", "b"), table(c(1, 1, 2, 3)))
c(1, as.POSIXlt("2020-01-31 10:20:30", tz = "UTC"))
strptime("2020-01-31", "%Y-%m-%d")$gmtoff
seq(as.Date("2020-01-31"), by = "month", length.out = 0)
c[1]

# Operators on tables, empty vectors and mixed classes
day - table(c(1, 2, 3))
span + table(TRUE)
span * span
v + matrix(1)
x + v[0]
v + v[0]
I(numeric()) + 1
f == d
o < v
list(1) == list(1)
l == NULL
e + list(1, 2, 3)
!data.frame(n = 0:1, h = factor(1:2))
f && TRUE
c(1e-300, 1e-14, -1e-300) %% -50000
1e15 %% 0.1
1e20 %% 3
c(NaN, NA) %*% c(1, 1)
c(NA, NaN) %*% c(1, 1)
c(Inf, NA) %*% c(0, 1)

# Functions of tables, times, lists and data frames
cummin(c(1, NaN, NA, 2))
diff(table(c(1, 2, 2), c(1, 2, 1)))
diff(e)
round(days, -1)
choose(4, span * 2)
sum(d[0, ])
any(e)
max(stamp, 1)
max(stamp, as.POSIXct("2020-01-01", tz = "UTC"))
range(stamp, 1)
pmax(span, as.difftime(1, units = "hours") / 6)
pmax(days, "2020-06-01")
pmax(o, "mid")
pmin(list(1, 5), 2)
pmin(l, 2)
weighted.mean(f, 1:6)
weighted.mean(1:6, f)
weighted.mean(1:2, days)
mad(span)
quantile(days, 0.5)
quantile(s)
sd(list(1, 2))
rank(list(NA, 1:3), na.last = "keep")
duplicated(table(c(1, 2, 2), c(1, 2, 1)))
match(days + 0.5, days)
union(days + 0.5, days)
unlist(list(o, o))
unlist(list(f, NULL))
as.integer(as.POSIXlt(stamp))
as.Date(factor(c(NA, "2020-01-01"), levels = c("a", "2020-01-01")))
ifelse(span, 1, 2)
ifelse(list(a = 1, b = 0), 1, 2)
is.list(as.POSIXlt(stamp))
isFALSE(FALSE)
t(f)[1, 2]
diag(NULL)
diag(m[, 1:2], names = FALSE)
scale(NULL)
prop.table(e)
prop.table(days)
d[table(c(1, 2, 2))]
rbind(e, dee = c(4, 16))
rbind(two[1], last = 3L)
reorder(ca, two, median)
strsplit(toupper(table(c("a", "b"))), "")
grepl("[[:upper:]]", c("Ł", "ł", "L"))
grepl("[[:alpha:]]", c("é", "e", "٣", "3"), perl = TRUE)
grepl("[[:punct:]]", c("¿", "€", "é", "_"))
bs(rep(1, 4), df = 4)[0]
c(NaN, NA)^c(NA, NaN)
c(f, addNA(f))
order(list(1, 2), 1:2)
as.matrix(data.frame(stamp))
rbind(data.frame(t = stamp), data.frame(t = as.POSIXct("2020-01-01", tz = "Asia/Tokyo")))
rbind(data.frame(t = unname(span)), data.frame(t = as.difftime(2, units = "hours")))
strsplit(c("apb", "ppa", "aab"), "^a|p", perl = TRUE)
d[0, ] >= 1
bs(c(NA, NA) + 0, df = 4)

# What scripts and formulas share
head(m, c(1, -1))
head(v, NA)
head(v, "a")
head(v, c(1, 1))
tail(k, c(2, 1))
tail(k, 1, keepnums = FALSE)
rownames(k, do.NULL = FALSE)
colnames(k, FALSE, prefix = "x")
as.data.frame(table(s), responseName = "n")
as.data.frame(k, row.names = c("a", "b", "c"))
as.data.frame(list(1:2, 3:4), col.names = c("a", "b"))
