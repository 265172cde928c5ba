d <- transform(mtcars[1:12, c("mpg", "wt", "am", "cyl")], g = factor(cyl))
fit <- lm(mpg ~ wt + g, d); s <- summary(fit); a <- anova(fit)
names(fit); length(fit); fit[["rank"]]; fit[1]; fit$weights; fit$x; fit$call; is.list(fit); class(fit$df.residual)
names(s); s[[4]]; s$coefficients[2, 4]; s$sigma; s$fstatistic[1]; s$df; s[c("r.squared", "sigma")]
a$"Sum Sq"[1]; a[2, 3]; a[1:2, ]; a[, 1:2]; a["wt", "Pr(>F)"]; round(a, 2); dim(a); rownames(a); class(a$Df)
as.data.frame(a); as.matrix(a); cbind(a, share = a$Sum / sum(a$Sum)); attr(a, "heading")
a$"Sum Sq" <- a$"Sum Sq" * 2; a
anova(lm(mpg ~ wt, d), fit)[2, ]
v <- aov(mpg ~ g, d); summary(v)[[1]][["Pr(>F)"]]; summary(v)[[1]]; names(summary(v)); unlist(summary(v))["F value1"]
TukeyHSD(v)$g; TukeyHSD(v)$g[, "p adj"]; names(TukeyHSD(v)); list(summary(v))
tt <- t.test(d$mpg); tt$conf.int; tt$conf.int[1]; names(tt); tt$statistic; tt[3]; tt$data.name <- "miles"; tt
names(cor.test(d$mpg, d$wt)); unlist(shapiro.test(d$mpg)[1:2])
-2 * logLik(fit); as.numeric(logLik(fit)); attr(logLik(fit), "df"); c(logLik(fit), 1); logLik(fit) > 0; logLik(fit)[1]
round(summary(d$mpg), 1); summary(d$mpg)["Mean"]; summary(c(1, NA, 3)) * 2; summary(d$mpg)[[3]]; summary(d$g) / 12
rbind(summary(d$mpg), summary(d$wt)); unclass(summary(d$wt)); summary(d)[, 1:2]; summary(d)[4, 1]
ct <- lmtest::coeftest(fit); ct[, 4]; ct[1:2, ]; round(ct, 2); dim(ct)
head(fit$model, 2); attr(fit$terms, "term.labels"); attr(terms(y ~ a * b), "factors"); attr(model.matrix(fit), "assign")
model.response(model.frame(mpg ~ wt, d))[1:2]; class(model.matrix(fit)); head(model.matrix(fit), 2); fit$xlevels; fit$contrasts
fit$note <- "mine"; fit$note; class(fit) <- c("mine", class(fit)); inherits(fit, "lm"); coef(fit)
g <- glm(am ~ wt, binomial, mtcars); names(g); g$family$link; with(g, null.deviance - deviance); names(summary(g))
step(lm(mpg ~ wt + qsec + gear, mtcars), trace = 0)$anova$AIC; model.tables(v, "means")$tables$g[2]
fit$qr$rank; round(qr.R(fit$qr), 6); round(qr.R(g$qr), 6); names(unclass(fit)); sapply(s, class)[1:5]; summary(d, digits = 2)
pchisq(2 * (logLik(fit) - logLik(lm(mpg ~ wt, d))), 2); pnorm(s$coefficients[1:2, 1:2]); subset(a, Df == 1); g$family$linkinv(0)
attr(terms(fit), "dataClasses"); s$coefficients[, 2] <- 1; s; as.character(list(1, "a", 1:2, c(1L, 3L)))
