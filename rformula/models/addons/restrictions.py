"""Linear restrictions on coefficients, read from equations and written as car writes them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class Restrictions(NamedTuple):
    matrix: Floats
    rhs: Floats
    equations: list[str]


def restrictions(hypothesis: Any, rhs: Any, names: Sequence[str]) -> Restrictions:
    """From equations, a matrix or one row."""
    given = as_vector(_as_array(hypothesis), "hypothesis.matrix")
    if given.kind == "character":
        equations = np.array([_equation(text, names) for text in given.data])
        matrix, right = equations[:, :-1], -equations[:, -1]
    else:
        matrix = as_numbers(given).reshape(given.dim or (1, -1), order="F")
        right = np.zeros(len(matrix))
    if rhs is not None:
        right = as_numbers(as_vector(rhs, "rhs"))
    if matrix.shape[1] != len(names) or len(right) not in (1, len(matrix)) or not len(matrix):
        hint = f"Each restriction needs {len(names)} multipliers, one for each coefficient, and one 'rhs'."
        raise RFormulaError("non-conformable arguments", hint=hint)
    right = np.broadcast_to(right + 0.0, len(matrix))
    row_names = given.dimnames(0) if given.dim else None
    texts = given.data.tolist() if given.kind == "character" else row_names or [""] * len(matrix)
    return Restrictions(matrix, right, [_equation_text(*own, names) for own in zip(matrix, right, texts)])


def _as_array(value: Any) -> Any:
    is_nested = isinstance(value, list | tuple) and len(value) and np.ndim(value[0])
    return np.asarray(value, float) if is_nested or isinstance(value, pd.DataFrame) else value


def _equation(text: str, names: Sequence[str]) -> Floats:
    """The multipliers, and last the constant, of the left side less the right.

    This is not R's syntax: names such as `factor(cyl)6` stand unquoted, and spaces count for nothing.
    """
    places = {"".join(name.split()): place for place, name in enumerate(names)}
    known = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    term = re.compile(rf"(=?)([-+]*)(?:(?:({_NUMBER})\*?)?({known})|({_NUMBER}))(?=[-+=]|$)")
    compact, row = "".join(text.split()), np.zeros(len(names) + 1)
    position, side, ill_formed = 0, 1, f'The hypothesis "{text}" is not well formed'
    if compact.count("=") > 1 and not any("=" in name for name in names):
        raise RFormulaError(f"{ill_formed}: contains more than one = sign.")
    while position < len(compact) or not position:
        found = term.match(compact, position)
        if not found or (found[1] and (side < 0 or not position)):
            word = re.split("[-+=*]", compact[position:].lstrip("-+="))[0]
            hint = suggestion(word, names) or f"The coefficients are {', '.join(names)}."
            raise RFormulaError(f"{ill_formed}: contains bad coefficient/variable names.", hint=hint)
        equals, signs, multiplier, name, constant = found.groups()
        side, position = -1 if equals else side, found.end()
        row[places[name] if name else -1] += (
            side * (-1) ** signs.count("-") * float(multiplier or constant or 1)
        )
    return row


def left_side(multipliers: Floats, names: Sequence[str]) -> str:
    terms = (_term(value, name) for value, name in zip(multipliers.tolist(), names) if value)
    return "".join(terms).strip().removeprefix("+ ")


def _equation_text(multipliers: Floats, value: float, written: str, names: Sequence[str]) -> str:
    """An equation stays as `written` if one of its names holds an operator."""
    if any(re.search("[-+*/]", name) for name, used in zip(names, multipliers) if used):
        return re.sub(" *= *", " = ", written)
    return f"{left_side(multipliers, names)} = {_spaced(value)}"


def _term(multiplier: float, name: str) -> str:
    sign = "  + " if multiplier > 0 else " - "
    if abs(multiplier) == 1:
        return sign + name.removeprefix("`")  # car loses it along with the 1
    # car doubles the bracket of a name that follows a number.
    return f"{sign}{_spaced(abs(multiplier))} {'(' * name.startswith('(')}{name}"


def _spaced(number: float) -> str:
    """car spaces out every sign, even that of an exponent."""
    return format_number(number, 15).replace("-", " - ").replace("+", " + ").strip()
