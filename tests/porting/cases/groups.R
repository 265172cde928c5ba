# Not for: single ties
d <- read.csv("data.csv", stringsAsFactors = TRUE)
levels(d$g)
table(d$g)
tapply(d$y, d$g, mean, na.rm = TRUE) / 2
aggregate(y ~ g, d, mean)
means <- numeric(nlevels(d$g))
for (k in 1:nlevels(d$g)) means[k] <- mean(d$y[d$g == levels(d$g)[k]])
means
totals <- c(0, 0)
for (k in seq_along(levels(d$g))) totals[k] <- sum(d$n[d$g == levels(d$g)[k]], na.rm = TRUE)
totals
rows <- NULL
for (level in levels(d$g)) {
  part <- d[which(d$g == level), ]
  rows <- rbind(rows, data.frame(level, size = nrow(part), top = max(part$n)))
}
rows
sapply(split(d$y, d$g), function(v) length(v))
fit <- lm(y ~ n + g, data = d)
round(coef(fit), 3)
names(coef(fit))[-1]
round(summary(fit)$coefficients[, "Estimate"], 4)
round(summary(fit)$coefficients[2, 2], 3)
m <- as.matrix(d[, c("n", "y")])
m[which(m[, "y"] > 8), ]
colMeans(m * 2)
t.test(d$y[d$g == "a"], mu = 1)$parameter
