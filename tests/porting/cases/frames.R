# Not for: single
d <- read.csv("data.csv")
d$ratio <- d$y / d$n
d$big <- d$n > 3
d$label <- ifelse(d$y > 5, "high", "low")
head(d, 3)
mean(d$y); mean(d$y, na.rm = TRUE); sum(d$n); max(d$n); sd(d$n, na.rm = TRUE); median(d$y)
sum(d$y > 5); sum(d$g == "a", na.rm = TRUE); mean(!d$big); any(is.na(d$y))
d[d$y > 5, ]
d[d$g != "a" & d$n > 2, c("g", "n")]
d[which(d$y > 5 | d$n < 2), "n"]
d[!is.na(d$y), ]$y
subset(d, n >= 4, select = c(g, y))
d[1:5, 2]
d[-1, 1:2]
d[order(d$y), ]

# A filter may leave one row, or none.
top <- d[which(d$y > 8), ]
nrow(top); mean(top$y); sum(top$n) / nrow(top); length(top$y); top$y[1]; top$g
few <- d$n[which(d$y > 8)]
length(few); few * 2; few[1]; few[-1]; rev(few); class(few)
for (v in few) print(v)
for (i in 1:length(few)) cat(i, few[i], "\n")
for (i in seq_along(few)) cat(i, few[i], "\n")
for (i in seq_len(nrow(top))) cat(top$g[i], "\n")
b <- coef(lm(y ~ n, d))
b[1] + b[2] * top$n

# Rows are paired by position, whatever their labels.
sorted <- d[order(-d$n), ]
sorted$y - d$y
sorted$before <- d$n
sorted[, c("n", "before")]
d$n * c(1, 10)

# Assignment copies.
e <- d
e$n[2] <- 0.5
e$y[is.na(e$y)] <- 0
counts <- d$n
counts[1] <- 2.5
e$n; e$y; d$n; counts
transform(d, z = y * 2, one = 1)[1:2, ]
with(d, sum(n * 2))
