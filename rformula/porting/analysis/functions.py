"""R's functions, grouped by what can be said of their values. One that is in no group promises nothing."""

from __future__ import annotations

import re

from rformula.porting.tracing.facts import Varies


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARITHMETIC = _names("+ - * / ^ %% %/%")
COMPARISONS = _names("== != < > <= >=")
LOGIC = _names("& | ! && ||")
MATHS = _names("sqrt exp log log2 log10 log1p sin cos tan tanh asin acos atan abs floor ceiling round signif")
COUNTS = _names("length nrow ncol NROW NCOL nlevels nobs")
POSITIONS = _names("seq_len seq_along which which.max which.min order")
AVERAGES = _names("mean sum prod min max median sd var")
TESTS = _names("is.null is.numeric is.character is.factor is.data.frame isTRUE identical inherits missing")
ESTIMATES = _names("coef coefficients residuals resid fitted fitted.values predict confint vcov hatvalues")
ESTIMATES |= _names("rstandard rstudent cooks.distance model.matrix")

_DISTRIBUTIONS = _names(
    "beta binom cauchy chisq exp f gamma geom hyper lnorm logis nbinom norm pois t unif weibull"
)
DRAWS = frozenset(f"r{name}" for name in _DISTRIBUTIONS)
PROBABILITIES = frozenset(prefix + name for prefix in "dpq" for name in _DISTRIBUTIONS)

# One value, or as many as the other arguments ask for, however long the first argument is.
SUMMARIES = COUNTS | AVERAGES | TESTS
SUMMARIES |= _names("any all IQR mad weighted.mean cor cov range quantile dim det toString match.arg")
SUMMARIES |= _names("deviance df.residual sigma AIC BIC colMeans colSums colnames")
# The size of the value follows from the sizes of the arguments, and not from what they hold.
STEADY = ARITHMETIC | COMPARISONS | LOGIC | MATHS | ESTIMATES | PROBABILITIES
STEADY |= _names(
    """ifelse paste paste0 sprintf format formatC nchar toupper tolower substr sub gsub grepl is.na %in% pmin
    pmax as.numeric as.double as.integer as.character as.logical as.vector as.factor as.matrix as.data.frame
    factor ordered relevel cut cumsum cumprod rev rank order scale unname c list cbind rbind data.frame t %*%
    solve crossprod outer rowMeans rowSums names rownames seq_along transform within complete.cases I
    sapply lapply vapply mapply apply invisible"""
)
# What these repeat, which is at this place, decides whether they give a vector, a matrix or a list.
SIMPLIFYING = {"sapply": 1, "replicate": 1, "mapply": 0, "apply": 2}
# The names in the value may be levels, or any other text from the data.
LABELLING = _names("split unstack reshape sapply lapply vapply mapply Map tapply setNames structure matrix")

NEVER_MISSING = (
    COUNTS | POSITIONS | TESTS | _names("is.na %in% complete.cases : paste paste0 na.omit numeric")
)
KEEPING_COMPLETE = ARITHMETIC | COMPARISONS | LOGIC | AVERAGES | _names("c abs rep rev any all ifelse")

# These give no NaN or infinity unless they are given one.
KEEPING_FINITE = _names(
    """+ - * %*% abs round signif floor ceiling sin cos atan tanh sum sd var cov cor IQR mad median quantile
    cumsum diff c rep rev sort unique head tail sample subset na.omit merge split cbind rbind matrix t
    data.frame list transform as.numeric as.double as.integer as.vector as.matrix as.data.frame unname
    unlist ifelse pmin pmax rank table crossprod solve numeric seq : coef coefficients residuals resid fitted
    fitted.values predict hatvalues model.matrix deviance df.residual rowSums colSums dim diag nchar"""
)
# And these none while there is a value to work on.
FINITE_UNLESS_EMPTY = _names("mean min max range rowMeans colMeans")
# These may give NaN, but no infinity unless they are given one.
MAKING_NAN = _names("sqrt asin acos %% mean rowMeans colMeans sigma vcov confint") | DRAWS
MAKING_NAN |= frozenset(f"p{name}" for name in _DISTRIBUTIONS)
# Their numbers are doubles, even when they are given integers.
MAKING_DOUBLES = (MATHS - {"abs", "round", "signif"}) | ESTIMATES | PROBABILITIES
MAKING_DOUBLES |= _names(
    "/ ^ %*% mean prod sd var cov cor IQR mad as.numeric as.double numeric deviance sigma"
)

# These read variables that their arguments do not name.
DYNAMIC = _names("as.formula formula reformulate update get mget eval do.call exists UseMethod")
_CHANCE = DRAWS | _names("sample sample.int simulate jitter mvrnorm rmultinom rsignrank rwilcox rWishart")
_FILES = re.compile(r"read[.A-Z].*|scan|dget")
_OUTSIDE = re.compile(r"load|source|Sys\..*|file\..*|list\.files|dir(\.exists)?|commandArgs|.*\.time|date")


def reads_file(name: str) -> bool:
    return bool(_FILES.fullmatch(name))


def source_of(name: str) -> Varies:
    """How a function's value can vary when its arguments do not."""
    if reads_file(name) or _OUTSIDE.fullmatch(name):
        return Varies.WITH_DATA
    return Varies.BY_CHANCE if name in _CHANCE else Varies.NEVER


def has_effects(name: str) -> bool:
    is_loud = name in ("print", "cat", "stop", "warning", "message")
    return is_loud or name in ("<-", "<<-") or source_of(name) > Varies.NEVER
