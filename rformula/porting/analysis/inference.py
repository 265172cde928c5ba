"""The facts of a call of one of R's functions: from the trace where it shows them, and then by the rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.porting.analysis import functions, rules
from rformula.porting.analysis.numbers import is_int_arithmetic
from rformula.porting.reading.scanning import text_of
from rformula.porting.tracing.facts import UNSEEN, Doubles, Facts, Reach, Size, Varies, describe
from rformula.scripts.crossing import for_r
from rformula.syntax.tree import Call, Constant, Node

# The `x` of `curve`, which is only drawn.
ABSCISSAE = Facts(
    shape="vector", kind="double", size=Size.SEVERAL, dims=(101,), varies=Varies.BY_CHANCE, complete=True,
    keeps_kind=True, reach=Reach.FINITE, doubles=Doubles.IN_BOTH,
)  # fmt: skip


def of_library_call(node: Call, name: str, seen: Facts | None, inputs: list[Facts], varies: Varies) -> Facts:
    if seen is None or (seen.shape != "result" and any(own.unseen for own in inputs)):
        is_part = name in ("$", "[[", "[")
        seen = _expected_part(node, inputs) if is_part else _expected_value(name, inputs)
        varies = Varies.WITH_DATA
        if seen.unseen:
            return seen
    if varies is Varies.WITH_DATA and _may_change_shape(name, inputs):
        return UNSEEN
    facts = seen if varies is Varies.NEVER else _by_rule(node, name, seen, inputs, varies)
    is_int = facts.is_single and seen.least > -inf and is_int_arithmetic(name, inputs)
    return facts.but(is_int=True) if is_int else facts


def _may_change_shape(name: str, inputs: list[Facts]) -> bool:
    """Whether other data could give text for numbers, say, or a list for a matrix."""
    if name in ("try", "tryCatch"):
        return True
    if name in ("na.omit", "na.exclude") and inputs:
        return inputs[0].shape in ("vector", "matrix", "factor")  # the gaps become an attribute
    if name == "ifelse" and len(inputs) == 3:
        _, yes, no = inputs
        return yes.is_text != no.is_text
    place = functions.SIMPLIFYING.get(name)  # there, the function that is applied has made way for its value
    return place is not None and place < len(inputs) and inputs[place].dims is None


def _by_rule(node: Call, name: str, seen: Facts, inputs: list[Facts], varies: Varies) -> Facts:
    if name == "$" or (name == "[[" and inputs[0].shape not in ("vector", "factor", "matrix")):
        return rules.of_part(seen, inputs[0], text_of(node.operands[-1]), varies)
    if name in ("[", "[["):
        given = iter(inputs[1:])
        indices = [(label, next(given) if value else None) for label, value in node.arguments[1:]]
        return rules.of_subscript(seen, inputs[0], [own for label, own in indices if label is None], varies)
    return rules.of_call(name, seen, inputs, [label for label, value in node.arguments if value], varies)


def _expected_part(node: Call, inputs: list[Facts]) -> Facts:
    """Stands in for the trace, for a subscript that was never run."""
    holder, subscripts = inputs[0], [value for _, value in node.arguments[1:]]
    if node.name == "$" or (node.name == "[[" and isinstance(subscripts[-1], Constant)):
        return rules.column_of(holder, text_of(subscripts[-1]))
    if node.name == "[" and holder.shape == "frame" and subscripts[1:] == [None] and len(holder.names) > 1:
        return holder
    if node.name == "[" and len(subscripts) == 2 and isinstance(subscripts[1], Constant):
        return rules.column_of(holder, text_of(subscripts[1])).but(
            size=Size.ONE if inputs[1].is_single else Size.ANY
        )
    if node.name == "[" and holder.shape in ("vector", "factor") and len(inputs) == len(node.arguments) == 2:
        return holder.but(size=inputs[1].size)
    return UNSEEN


def _expected_value(name: str, inputs: Sequence[Facts]) -> Facts:
    """Stands in for the trace, for a call that was never run."""
    single = Facts(shape="vector", size=Size.ONE, dims=(1,), complete=True, reach=Reach.FINITE)
    are_vectors = bool(inputs) and all(own.shape == "vector" for own in inputs)
    if name in functions.TESTS:
        return single.but(kind="logical")
    if name == "length" or (name in ("nrow", "ncol") and inputs and inputs[0].shape in ("frame", "matrix")):
        return single.but(kind="integer", is_int=True)
    if name in functions.AVERAGES and are_vectors and inputs[0].is_number:
        return single.but(kind="double")
    if name in ("na.omit", "subset") and inputs and inputs[0].shape == "frame" and len(inputs) < 3:
        return inputs[0].but(complete=True)
    if not are_vectors:
        return UNSEEN
    sizes = {own.size for own in inputs}
    size = next(own for own in (Size.ANY, Size.SEVERAL, Size.ONE) if own in sizes)
    vector = rules.sized(single.but(size=size, named=any(own.named for own in inputs)), size)
    are_numbers = all(own.is_number for own in inputs)
    if name == ":" and are_numbers:
        return single.but(kind="integer", size=Size.SEVERAL, dims=None, is_int=True)
    if name in functions.COMPARISONS or name in functions.LOGIC or name == "is.na":
        return vector.but(kind="logical")
    if name in ("paste", "paste0"):
        return vector.but(kind="character", named=False)
    is_calculation = name in functions.ARITHMETIC or name in functions.MATHS
    return vector.but(kind="double") if are_numbers and is_calculation else UNSEEN


def after_replacing(
    step: Call, known: Mapping[Node, Facts], value: Facts, seen: Facts | None, has_grown: bool
) -> Facts:
    """What the `x` of `x[i] <- value` becomes."""
    before = known[step.operands[0]]
    indices = [known.get(own, describe(None)) for own in step.operands[1:]]
    varies = max(own.varies for own in (before, value, *indices))
    if seen is None or before.unseen or value.unseen:  # it was set in place, or never run
        part = known[step] if before.shape == "frame" else before
        is_alike = part.kind == value.kind or (part.is_number and value.is_number)
        if step.name not in ("[", "[[", "$") or not is_alike or value.shape not in ("vector", "factor"):
            return _with_other_part(step, before, value).varying(varies)
        seen = before.but(kind="double") if before.is_number and before.kind != value.kind else before
    elif varies is Varies.NEVER:
        return seen
    keeps_size = not has_grown and before.shape == seen.shape
    is_open = any(own.varies is Varies.WITH_DATA and not own.is_logical for own in indices)
    may_grow = step.name in ("[", "[[") and is_open
    if not keeps_size or may_grow or before.dims is None:
        keeps_rows = not may_grow and (keeps_size or (before.shape == "frame" and step.name != "["))
        seen = rules.sized(seen, before.size if keeps_rows or before.is_several else Size.ANY)
    is_renaming = step.name in ("names", "rownames", "colnames", "dimnames")
    has_no_gap = not may_grow and (keeps_size or seen.shape == "frame")
    return seen.but(
        varies=varies,
        complete=before.complete and value.complete and has_no_gap,
        least=-inf,
        most=inf,
        labels_vary=before.labels_vary or (is_renaming and value.varies is Varies.WITH_DATA),
        nonzero=False,
        reach=max(before.reach, value.reach),
        doubles=Doubles.IN_BOTH if before.doubles is Doubles.IN_BOTH else Doubles.UNSURE,
        is_int=False,
        stays_array=before.stays_array and before.is_number,
        keeps_kind=before.keeps_kind and (before.kind == "double" == seen.kind or value.keeps_kind),
    )


def _with_other_part(step: Call, before: Facts, value: Facts) -> Facts:
    """With no trace to tell, only a frame that gains a column is sure to stay what it was."""
    if before.shape == "frame" and step.name == "$" and text_of(step.operands[1]) not in before.names:
        return before.but(complete=False, reach=max(before.reach, value.reach))
    return UNSEEN


def of_applied(name: str, varies: Varies) -> Facts:
    """What one of R's functions gives each time that `sapply` calls it."""
    return Facts(varies=varies, dims=(1,) if name in functions.AVERAGES | functions.COUNTS else None)


def of_constant(node: Constant, may_be_int: bool) -> Facts:
    facts = describe(value_of(node, Environment()))
    if not (facts.is_number and facts.complete):
        return facts
    if facts.kind == "integer" or (may_be_int and _prints_as_int(facts)):
        return facts.but(is_int=True)
    return facts.but(doubles=Doubles.IN_BOTH)


def _prints_as_int(number: Facts) -> bool:
    """R prints the double 100000 as 1e+05 and we print an int in full, so such a one stays a float."""
    if number.least == -inf:
        return False
    scientific = np.format_float_scientific(number.least, trim="-", exp_digits=2)
    return len(f"{number.least:.0f}") <= len(scientific)


def of_given(value: Any) -> Facts:
    """A variable of the caller's is data. A list does not compute as a vector does, and promises nothing."""
    if not isinstance(value, pd.DataFrame | pd.Series | np.ndarray | Result | Real | str):
        return UNSEEN
    seen = describe(for_r(value))
    shaped = Facts(
        shape=seen.shape,
        kind=seen.kind,
        named=seen.named,
        size=seen.size,
        reach=seen.reach,
        stays_array=True,
        example=seen.example,
    )
    return rules.sized(shaped, seen.size)
