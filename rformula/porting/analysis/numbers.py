"""What holds for the numbers that a call gives on any data: their bounds, their type, and NaN.

NumPy's arithmetic is R's only within these. The NaN that it makes looks like a missing value, and its
integers stay integers where R's become doubles.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from rformula.porting.analysis import functions
from rformula.porting.tracing.facts import Doubles, Facts, Reach, Size, Varies

_UNBOUNDED = -inf, inf


def with_numbers(name: str, facts: Facts, inputs: Sequence[Facts]) -> Facts:
    """`facts` hold what the trace saw, which is trusted as far as mere chance goes."""
    least, most = _bounds(name, inputs) if inputs else _UNBOUNDED
    facts = facts.but(least=least, most=most)
    if facts.varies is not Varies.WITH_DATA:
        return facts
    return facts.but(
        nonzero=least >= 1 or _keeps_nonzero(name, inputs),
        reach=max(facts.reach, _reach(name, facts, inputs)),
        doubles=_doubles(name, facts, inputs),
    )


def _bounds(name: str, inputs: Sequence[Facts]) -> tuple[float, float]:
    first = inputs[0]
    if name in ("length", "nrow", "NROW") and first.shape in ("vector", "factor", "frame", "matrix", "list"):
        return 1 if first.may_be_one else {Size.ONE: 1, Size.SEVERAL: 2, Size.ANY: 0}[first.size], inf
    if name in functions.COUNTS or name in functions.POSITIONS:
        return int(name in functions.POSITIONS or name == "ncol"), inf
    if name == "sample" and first.least >= 1:
        return 1, first.most
    if len(inputs) != 2 or min(own.least for own in inputs) == -inf:
        return _UNBOUNDED
    x, y = inputs
    bounds = {
        "+": (x.least + y.least, x.most + y.most),
        "-": (x.least - y.most, x.most - y.least),
        "*": (x.least * y.least, inf) if min(x.least, y.least) >= 0 else _UNBOUNDED,
        ":": (min(x.least, y.least), max(x.most, y.most)),
    }
    return bounds.get(name, _UNBOUNDED)


def _keeps_nonzero(name: str, inputs: Sequence[Facts]) -> bool:
    is_scaling = name in ("*", "/", "sqrt", "abs") or (name == "-" and len(inputs) == 1)
    return is_scaling and all(own.nonzero and own.reach < Reach.INFINITE for own in inputs)


def _reach(name: str, facts: Facts, inputs: Sequence[Facts]) -> Reach:
    is_whole = name in functions.COUNTS or name in functions.POSITIONS
    has_no_numbers = facts.shape in ("result", "factor") or facts.is_text or facts.is_logical
    if is_whole or has_no_numbers or functions.reads_file(name):
        return Reach.FINITE
    given = max((own.reach for own in inputs), default=Reach.FINITE)
    if name in functions.KEEPING_FINITE or is_defined(name, inputs):
        return given
    if name in functions.FINITE_UNLESS_EMPTY and inputs and inputs[0].size is not Size.ANY:
        return given
    is_fixed_quantile = name in functions.PROBABILITIES and bool(inputs) and inputs[0].is_fixed
    return max(given, Reach.NAN) if name in functions.MAKING_NAN or is_fixed_quantile else Reach.INFINITE


def is_defined(name: str, inputs: Sequence[Facts]) -> bool:
    """For a function that has no finite value at some finite numbers: whether its arguments avoid them."""
    match name, inputs:
        case "/" | "%%" | "%/%", [_, divisor]:
            return divisor.nonzero
        case "^", [_, power]:
            return power.least >= 0 and power.most < inf
        case "sqrt" | "log1p", [x]:
            return x.least >= 0
        case "log" | "log2" | "log10", [x]:
            return x.least >= 1
    return False


def may_make_nan(name: str, inputs: Sequence[Facts]) -> bool:
    """Whether an operator or an elementwise function may make NaN of numbers, as `Inf - Inf` does."""
    infinite = [own.reach is Reach.INFINITE for own in inputs]
    if name in ("+", "-"):
        return sum(infinite) == 2
    if name == "*":
        return any(is_infinite and not other.nonzero for is_infinite, other in zip(infinite, inputs[::-1]))
    if name == "%*%":
        return any(infinite)
    if name == "abs":
        return False
    if name in ("exp", "floor", "ceiling", "sin", "cos", "tan", "atan", "tanh"):
        return inputs[0].reach > Reach.FINITE  # nor need NumPy's functions pass on R's NaN as it came
    if name == "/":
        return all(infinite) or not is_defined(name, inputs)
    return (name != "^" and any(infinite)) or not is_defined(name, inputs)


def _doubles(name: str, facts: Facts, inputs: Sequence[Facts]) -> Doubles:
    if facts.kind != "double":
        return Doubles.UNSURE
    if name in functions.MAKING_DOUBLES:
        return Doubles.IN_BOTH
    surest = max((own.doubles for own in inputs), default=Doubles.UNSURE)
    if name in functions.ARITHMETIC and surest is Doubles.IN_R and not may_stay_int(inputs):
        return Doubles.IN_BOTH  # the port makes a float of that side
    if name in functions.ARITHMETIC:
        return surest
    if name in ("c", "cbind", "rbind") and surest > Doubles.UNSURE:
        return surest if facts.is_single else Doubles.IN_BOTH
    follows_first = name in ("abs", "round", "signif", "sum", "min", "max", "median", "rep", "rev", "matrix")
    return inputs[0].doubles if follows_first and inputs else Doubles.UNSURE


def may_stay_int(sides: Sequence[Facts]) -> bool:
    """Whether arithmetic is on counts and other single whole numbers, which Python may keep as ints."""
    return all(own.is_single and (own.is_int or own.doubles is Doubles.IN_R) for own in sides)


def is_int_arithmetic(name: str, inputs: Sequence[Facts]) -> bool:
    return name in ("+", "-", "*") and all(own.is_int and own.is_single and not own.named for own in inputs)


def ascends(first: Facts, last: Facts) -> bool:
    """R counts `1:0` downwards, where Python's range is empty."""
    return first.least > -inf and last.least >= first.most
