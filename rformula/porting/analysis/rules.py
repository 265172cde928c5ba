"""What holds for a function's value in any run, given what holds for its arguments.

The trace tells the shape and the kind of a value. Its size, its gaps and its bounds may change with the
data, so they are trusted only as far as these rules go. A function that has no rule promises nothing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import inf

from rformula.porting.tracing.facts import UNSEEN, Facts, Size, Varies, describe


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARITHMETIC = _names("+ - * / ^ %% %/%")
COMPARISONS = _names("== != < > <= >=")
LOGIC = _names("& | ! && ||")
MATHS = _names("sqrt exp log log2 log10 log1p sin cos tan tanh asin acos atan abs floor ceiling round signif")
_COUNTS = _names("length nrow ncol NROW NCOL nlevels nobs")
_POSITIONS = _names("seq_len seq_along which which.max which.min order")
AVERAGES = _names("mean sum prod min max median sd var")
TESTS = _names("is.null is.numeric is.character is.factor is.data.frame isTRUE identical inherits missing")
# One value, or as many as the other arguments ask for, however long the first argument is.
_SUMMARIES = _COUNTS | AVERAGES | TESTS
_SUMMARIES |= _names("any all IQR mad weighted.mean cor cov range quantile dim det toString match.arg")
_SUMMARIES |= _names("deviance df.residual sigma AIC BIC colMeans colSums colnames")
_ESTIMATES = _names("coef coefficients residuals resid fitted fitted.values predict confint vcov hatvalues")
_ESTIMATES |= _names("rstandard rstudent cooks.distance model.matrix")
# The size of the value follows from the sizes of the arguments, and not from what they hold.
_STEADY = ARITHMETIC | COMPARISONS | LOGIC | MATHS | _ESTIMATES
_STEADY |= _names(
    """ifelse paste paste0 sprintf format formatC nchar toupper tolower substr sub gsub grepl is.na %in% pmin
    pmax as.numeric as.double as.integer as.character as.logical as.vector as.factor as.matrix as.data.frame
    factor ordered relevel cut cumsum cumprod rev rank order scale unname c list cbind rbind data.frame t %*%
    solve crossprod outer rowMeans rowSums names rownames seq_along transform within complete.cases I
    sapply lapply vapply mapply apply invisible"""
)
_NEVER_MISSING = (
    _COUNTS | _POSITIONS | TESTS | _names("is.na %in% complete.cases : paste paste0 na.omit numeric")
)
_KEEP_COMPLETE = ARITHMETIC | COMPARISONS | LOGIC | AVERAGES | _names("c abs rep rev any all ifelse")
# These read variables that their arguments do not name.
DYNAMIC = _names("as.formula formula reformulate update get mget eval do.call exists UseMethod")
_DISTRIBUTIONS = "beta|binom|cauchy|chisq|exp|f|gamma|geom|hyper|lnorm|logis|nbinom|norm|pois|t|unif|weibull"
_DRAWS = re.compile(rf"r({_DISTRIBUTIONS})")
_PROBABILITIES = re.compile(rf"[dpq]({_DISTRIBUTIONS})")
_CHANCE = re.compile(
    rf"{_DRAWS.pattern}|sample(\.int)?|simulate|jitter|mvrnorm|r(multinom|signrank|wilcox|Wishart)"
)
_FILES = re.compile(r"read[.A-Z].*|scan|dget")
_OUTSIDE = re.compile(
    rf"{_FILES.pattern}|load|source|Sys\..*|file\..*|list\.files|dir(\.exists)?|commandArgs|.*\.time|date"
)


def source_of(name: str) -> Varies:
    """How a function's value can vary when its arguments do not."""
    return (
        Varies.WITH_DATA
        if _OUTSIDE.fullmatch(name)
        else Varies.BY_CHANCE
        if _CHANCE.fullmatch(name)
        else Varies.NEVER
    )


def has_effects(name: str) -> bool:
    return (
        name in ("print", "cat", "stop", "warning", "message", "<-", "<<-") or source_of(name) > Varies.NEVER
    )


def sized(facts: Facts, size: Size) -> Facts:
    """With a number of elements that may change from run to run."""
    size = size if facts.size is size or facts.shape == "other" else Size.ANY
    return facts.but(size=size, dims=(1,) if size is Size.ONE and facts.shape == "vector" else None)


def _steady(seen: Facts, inputs: Sequence[Facts]) -> Facts:
    open_ones = [own for own in inputs if own.dims is None and not own.is_fixed]
    if any(own.size is Size.ANY for own in open_ones):
        return sized(seen, Size.ANY)
    return sized(seen, Size.SEVERAL) if open_ones else seen


def _counted(seen: Facts, count: Facts) -> Facts:
    """For a function that is told how many elements to make."""
    if count.is_fixed or (count.least == count.most and count.is_single):
        return seen
    return sized(seen, Size.SEVERAL if count.least >= 2 or count.is_several else Size.ANY)


def ascends(first: Facts, last: Facts) -> bool:
    """R counts `1:0` downwards, where Python's range is empty."""
    return first.least > -inf and last.least >= first.most


def _with_size(name: str, seen: Facts, inputs: Sequence[Facts], labels: Sequence[str | None]) -> Facts:
    if seen.shape == "result":
        return seen
    if _FILES.fullmatch(name):
        return sized(seen, Size.SEVERAL)
    if not inputs:
        return sized(seen, Size.ANY)
    if name in _SUMMARIES:
        return seen if name in AVERAGES else _steady(seen, inputs[1:])
    if name in ("paste", "paste0") and "collapse" in labels:
        return seen
    if name in _STEADY or _PROBABILITIES.fullmatch(name):
        return _steady(seen, inputs)
    if name == ":":
        return sized(seen, Size.SEVERAL if inputs[1].least > inputs[0].most else Size.ANY)
    if (_DRAWS.fullmatch(name) or name in ("numeric", "seq_len")) and labels[0] in (None, "n"):
        return _counted(seen, inputs[0])
    if name == "replicate" and len(inputs) == 2:
        return _counted(_steady(seen, inputs[1:]), inputs[0])
    if name in ("rep", "matrix", "sample") and labels[0] in (None, "x", "data"):
        counts = [own for own in inputs[1:] if own.is_number] or inputs[: name == "sample"]
        for count in counts:
            seen = _counted(seen, count)
        return seen if name == "sample" else _steady(seen, inputs[:1])
    return sized(seen, Size.ANY)


def _bounds(name: str, inputs: Sequence[Facts]) -> tuple[float, float]:
    if name in ("length", "nrow", "NROW") and inputs[0].shape in (
        "vector",
        "factor",
        "frame",
        "matrix",
        "list",
    ):
        return {Size.ONE: 1, Size.SEVERAL: 2, Size.ANY: 0}[inputs[0].size], inf
    if name in _COUNTS or name in _POSITIONS:
        return int(name in _POSITIONS or name == "ncol"), inf
    if name == "sample" and inputs[0].least >= 1:
        return 1, inputs[0].most
    if len(inputs) != 2 or min(own.least for own in inputs) == -inf:
        return -inf, inf
    x, y = inputs
    bounds = {
        "+": (x.least + y.least, x.most + y.most),
        "-": (x.least - y.most, x.most - y.least),
        "*": (x.least * y.least, inf) if min(x.least, y.least) >= 0 else (-inf, inf),
        ":": (min(x.least, y.least), max(x.most, y.most)),
    }
    return bounds.get(name, (-inf, inf))


def is_int_arithmetic(name: str, inputs: Sequence[Facts]) -> bool:
    return name in ("+", "-", "*") and all(own.is_int and own.is_single and not own.named for own in inputs)


def of_call(
    name: str, seen: Facts, inputs: Sequence[Facts], labels: Sequence[str | None], varies: Varies
) -> Facts:
    """The facts of a call that may vary, from those that were `seen`."""
    facts = _with_size(name, seen, inputs, labels)
    if facts.size is Size.ANY and seen.shape != "result":
        varies = Varies.WITH_DATA  # even chance can now leave it empty
    is_filled = all(own.complete and (own.size is not Size.ANY or name not in AVERAGES) for own in inputs)
    by_chance = varies is Varies.BY_CHANCE
    complete = name in _NEVER_MISSING or (is_filled and (by_chance or name in _KEEP_COMPLETE))
    is_position = name in _COUNTS or name in _POSITIONS or name == ":"
    is_double = (
        name in _ESTIMATES or name == "numeric" or _DRAWS.fullmatch(name) or _PROBABILITIES.fullmatch(name)
    )
    follows = inputs[:1] if name in ("rep", "matrix") else inputs if name in _KEEP_COMPLETE | MATHS else ()
    keeps_kind = by_chance or is_position or is_double or (follows and all(own.keeps_kind for own in follows))
    least, most = _bounds(name, inputs) if inputs else (-inf, inf)
    return facts.but(
        varies=varies,
        complete=seen.complete and complete,
        least=least,
        most=most,
        keeps_kind=bool(keeps_kind),
        is_int=seen.is_int and (is_position or by_chance),
    )


def of_part(seen: Facts, holder: Facts, varies: Varies) -> Facts:
    """For a column of a frame, a field of a result, or an item of a list."""
    is_field = holder.shape == "result"
    if holder.shape == "frame":
        facts = seen if holder.dims else sized(seen, holder.size)
    elif is_field and seen.size is Size.ONE and (not seen.named or "htest" in holder.example.r_class):
        facts = seen
    else:
        facts = seen if seen.shape == "result" else sized(seen, Size.SEVERAL if is_field else Size.ANY)
    by_chance = varies < Varies.WITH_DATA
    return facts.but(
        varies=varies,
        complete=seen.complete and holder.complete and (by_chance or holder.shape == "frame"),
        least=-inf,
        most=inf,
        keeps_kind=by_chance or is_field,
        is_int=False,
    )


def _picked(index: Facts | None, extent: Size) -> Size:
    if index is None:
        return extent
    return index.size if index.is_text or (index.is_number and index.least >= 1) else Size.ANY


def of_subscript(seen: Facts, holder: Facts, indices: Sequence[Facts | None], varies: Varies) -> Facts:
    """For `[`, where None is a subscript that is left out."""
    by_rows = len(indices) > 1 or holder.shape != "frame"
    rows, others = (indices[0], indices[1:]) if indices and by_rows else (None, indices)
    sizes = [_picked(rows, holder.size), *(_picked(own, Size.SEVERAL) for own in others)]
    given = [own for own in indices if own is not None]
    if holder.dims and all(own.is_fixed for own in given):
        facts = seen
    elif holder.shape == "frame" and all(
        own is None or own.is_fixed or own.size is not Size.ANY for own in others
    ):
        facts = sized(seen, sizes[0])
    elif Size.ANY not in sizes and (holder.size is not Size.ANY or not others):
        facts = sized(seen, Size.ONE if set(sizes) == {Size.ONE} else Size.SEVERAL)
    elif others and not (holder.shape == "matrix" and Size.ONE in sizes and not holder.named):
        return UNSEEN  # a dimension that is left with one element is dropped
    else:
        facts = sized(seen, Size.ANY)
    varies = Varies.WITH_DATA if facts.size is Size.ANY else varies
    # A subscript beyond the end gives NA, and the end may move with the data.
    has_end = holder.dims is not None or holder.varies < Varies.WITH_DATA
    is_inside = rows is None or rows.is_logical or (has_end and rows.varies < Varies.WITH_DATA)
    is_inside = is_inside and all(own.complete for own in given)
    is_atomic = holder.shape in ("vector", "matrix")
    return facts.but(
        varies=varies,
        complete=seen.complete and holder.complete and is_inside,
        least=holder.least if is_atomic and is_inside else -inf,
        most=inf,
        keeps_kind=holder.keeps_kind or varies < Varies.WITH_DATA,
        is_int=seen.is_int and holder.is_int,
    )


def element_of(values: Facts) -> Facts:
    """What a loop or `sapply` takes from a vector."""
    if values.shape not in ("vector", "factor", "matrix"):
        return Facts(varies=values.varies, unseen=values.unseen)
    kind = "character" if values.shape == "factor" else values.kind
    return values.but(shape="vector", kind=kind, named=False, size=Size.ONE, dims=(1,))


def column_of(frame: Facts, name: str) -> Facts:
    if frame.shape != "frame" or name not in frame.names:
        return UNSEEN
    column = describe(frame.example.column(name))
    return column if frame.is_fixed else of_part(column, frame, frame.varies)
