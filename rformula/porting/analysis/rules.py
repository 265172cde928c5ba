"""What holds for the value of a call or a subscript in any run, given what holds for its arguments.

The trace tells the shape and the kind of a value. Its size and its gaps may change with the data, so they
are trusted only as far as these rules go.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from rformula.porting.analysis import functions
from rformula.porting.analysis.numbers import ascends, with_numbers
from rformula.porting.tracing.facts import UNSEEN, Doubles, Facts, Reach, Size, Varies, describe

_MADE_BY_NUMPY = ("numeric", "rep", ":", "seq_len", "seq_along")
_FINITE_FIELDS = ("coefficients", "residuals", "fitted.values", "df.residual", "deviance", "null.deviance")
_UNBOUNDED_FIELDS = ("statistic", "fstatistic", "estimate", "conf.int", "parameter", "aic")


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
    fewest = 1 if count.varies is Varies.WITH_DATA else 2  # only then does SEVERAL allow for one
    return sized(seen, Size.SEVERAL if count.least >= fewest or count.is_several else Size.ANY)


def _with_size(name: str, seen: Facts, inputs: Sequence[Facts], labels: Sequence[str | None]) -> Facts:
    if seen.shape == "result" or (name in ("paste", "paste0") and "collapse" in labels):
        return seen
    if functions.reads_file(name):
        return sized(seen, Size.SEVERAL)
    if not inputs:
        return sized(seen, Size.ANY)
    if name in functions.SUMMARIES:
        return seen if name in functions.AVERAGES else _steady(seen, inputs[1:])
    if name in functions.STEADY:
        return _steady(seen, inputs)
    if name == ":":
        first, last = inputs
        is_several = ascends(first, last) if last.varies is Varies.WITH_DATA else last.least > first.most
        return sized(seen, Size.SEVERAL if is_several else Size.ANY)
    if (name in functions.DRAWS or name in ("numeric", "seq_len")) and labels[0] in (None, "n"):
        return _counted(seen, inputs[0])
    if name == "replicate" and len(inputs) == 2:
        return _counted(_steady(seen, inputs[1:]), inputs[0])
    if name in ("rep", "matrix", "sample") and labels[0] in (None, "x", "data"):
        counts = [own for own in inputs[1:] if own.is_number]
        for count in counts or (inputs[:1] if name == "sample" else []):
            seen = _counted(seen, count)
        return seen if name == "sample" else _steady(seen, inputs[:1])
    return sized(seen, Size.ANY)


def _keeps_kind(name: str, inputs: Sequence[Facts]) -> bool:
    if name in functions.ESTIMATES | functions.DRAWS | functions.PROBABILITIES or name == "numeric":
        return True
    if name in ("rep", "matrix"):
        return bool(inputs) and inputs[0].keeps_kind
    follows = name in functions.KEEPING_COMPLETE or name in functions.MATHS
    return follows and all(own.keeps_kind for own in inputs)


def _takes_labels_from_data(name: str, seen: Facts, inputs: Sequence[Facts]) -> bool:
    sources = ("table", "matrix") if seen.shape == "frame" else ("table",)
    return name in functions.LABELLING or any(own.labels_vary or own.shape in sources for own in inputs)


def of_call(
    name: str, seen: Facts, inputs: Sequence[Facts], labels: Sequence[str | None], varies: Varies
) -> Facts:
    """The facts of a call that may vary, from those that were `seen`."""
    facts = _with_size(name, seen, inputs, labels)
    if facts.size is Size.ANY and seen.shape != "result":
        varies = Varies.WITH_DATA  # even chance can now leave it empty
    by_chance = varies is Varies.BY_CHANCE
    may_be_empty = name in functions.AVERAGES and any(own.size is Size.ANY for own in inputs)
    may_lack_spread = name in ("sd", "var") and any(own.may_be_one for own in inputs)
    is_filled = all(own.complete for own in inputs) and not (may_be_empty or may_lack_spread)
    is_position = name in functions.COUNTS or name in functions.POSITIONS or name == ":"
    facts = facts.but(
        varies=varies,
        keeps_kind=by_chance or is_position or _keeps_kind(name, inputs),
        is_int=seen.is_int and (is_position or by_chance),
        stays_array=seen.is_number and name in _MADE_BY_NUMPY,
        labels_vary=varies is Varies.WITH_DATA and _takes_labels_from_data(name, seen, inputs),
    )
    facts = with_numbers(name, facts, inputs)
    keeps_complete = by_chance or (name in functions.KEEPING_COMPLETE and facts.reach is Reach.FINITE)
    return facts.but(
        complete=seen.complete and (name in functions.NEVER_MISSING or (is_filled and keeps_complete))
    )


def of_part(seen: Facts, holder: Facts, name: str, varies: Varies) -> Facts:
    """For a column of a frame, a field of a result, or an item of a list."""
    is_field = holder.shape == "result"
    if holder.shape == "frame":
        facts = seen if holder.dims else sized(seen, holder.size)
    elif is_field and seen.size is Size.ONE and (not seen.named or "htest" in holder.example.r_class):
        facts = seen
    else:
        facts = seen if seen.shape == "result" else sized(seen, Size.SEVERAL if is_field else Size.ANY)
    by_chance = varies < Varies.WITH_DATA
    facts = facts.but(
        varies=varies,
        complete=seen.complete and holder.complete and (by_chance or holder.shape == "frame"),
        least=-inf,
        most=inf,
        keeps_kind=by_chance or is_field,
        is_int=False,
        stays_array=holder.shape == "frame",
    )
    if by_chance:
        return facts
    return facts.but(
        nonzero=False,
        reach=max(seen.reach, _reach_of_field(seen, name) if is_field else holder.reach),
        doubles=seen.doubles if is_field else Doubles.UNSURE,
    )


def _reach_of_field(seen: Facts, name: str) -> Reach:
    """A test statistic is infinite when the fit is perfect, and a table may hold one."""
    if seen.shape != "vector" or not name or any(own.startswith(name) for own in _UNBOUNDED_FIELDS):
        return Reach.FINITE if seen.shape == "result" else Reach.INFINITE
    return Reach.FINITE if any(own.startswith(name) for own in _FINITE_FIELDS) else Reach.NAN


def _picked(index: Facts | None, extent: Size) -> Size:
    if index is None:
        return extent
    return index.size if index.is_text or (index.is_number and index.least >= 1) else Size.ANY


def _subscript_size(seen: Facts, holder: Facts, rows: Facts | None, others: Sequence[Facts | None]) -> Facts:
    if holder.dims and all(own is None or own.is_fixed for own in (rows, *others)):
        return seen
    sizes = [_picked(rows, holder.size), *(_picked(own, Size.SEVERAL) for own in others)]
    may_be_dropped = holder.labels_vary and Size.ANY in sizes[1:]
    if (holder.shape == "table" and Size.ANY in sizes) or (holder.shape == "frame" and may_be_dropped):
        return UNSEEN  # one cell of a table is no table, and one column of a frame no frame
    are_columns_sure = all(own is None or own.is_fixed or own.size is not Size.ANY for own in others)
    if holder.shape == "frame" and are_columns_sure:
        return sized(seen, sizes[0])
    if others and (rows or holder).may_be_one and (seen.shape == "matrix" or holder.named != seen.named):
        return UNSEEN  # a single row is dropped, and its elements take the names of the columns
    if Size.ANY not in sizes and (holder.size is not Size.ANY or not others):
        return sized(seen, Size.ONE if set(sizes) == {Size.ONE} else Size.SEVERAL)
    is_plain_line = holder.shape == "matrix" and Size.ONE in sizes and not holder.named
    return sized(seen, Size.ANY) if not others or is_plain_line else UNSEEN


def of_subscript(seen: Facts, holder: Facts, indices: Sequence[Facts | None], varies: Varies) -> Facts:
    """For `[`, where None is a subscript that is left out."""
    by_rows = len(indices) > 1 or holder.shape != "frame"
    rows, others = (indices[0], indices[1:]) if indices and by_rows else (None, indices)
    if (facts := _subscript_size(seen, holder, rows, others)) is UNSEEN:
        return facts
    varies = Varies.WITH_DATA if facts.size is Size.ANY else varies
    # A subscript beyond the end gives NA, and the end may move with the data.
    has_end = holder.dims is not None or holder.varies < Varies.WITH_DATA
    is_inside = rows is None or rows.is_logical or (has_end and rows.varies < Varies.WITH_DATA)
    is_inside = is_inside and all(own is None or own.complete for own in indices)
    is_atomic = holder.shape in ("vector", "matrix")
    facts = facts.but(
        varies=varies,
        complete=seen.complete and holder.complete and is_inside,
        least=holder.least if is_atomic and is_inside else -inf,
        most=inf,
        keeps_kind=holder.keeps_kind or varies < Varies.WITH_DATA,
        is_int=seen.is_int and holder.is_int and is_inside,
        stays_array=holder.shape == "frame" and rows is None,
    )
    if varies < Varies.WITH_DATA:
        return facts
    picks_columns = any(own is not None and own.varies is Varies.WITH_DATA for own in others)
    return facts.but(
        labels_vary=holder.labels_vary or picks_columns,
        nonzero=holder.nonzero,
        reach=max(seen.reach, holder.reach),
        doubles=holder.doubles,
    )


def element_of(values: Facts) -> Facts:
    """What a loop or `sapply` takes from a vector."""
    if values.shape not in ("vector", "factor", "matrix"):
        return Facts(varies=values.varies, unseen=values.unseen)
    kind = "character" if values.shape == "factor" else values.kind
    return values.but(shape="vector", kind=kind, named=False, size=Size.ONE, dims=(1,), stays_array=False)


def column_of(frame: Facts, name: str) -> Facts:
    if frame.shape != "frame" or name not in frame.names:
        return UNSEEN
    column = describe(frame.example.column(name))
    return column if frame.is_fixed else of_part(column, frame, name, frame.varies)
