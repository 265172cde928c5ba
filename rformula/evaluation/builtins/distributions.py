"""The density, distribution and quantile functions, as formulas call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rformula.base.names import python_name
from rformula.evaluation.builtins.operands import matrix_if_frame
from rformula.evaluation.functions import BUILTINS, Builtin
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.numerics import distributions
from rformula.syntax.tree import Call
from rformula.values.vectors import Frame, Value, Vector

if TYPE_CHECKING:
    from rformula.evaluation.environments import Environment


class _Distribution(Builtin):
    """The result takes the attributes of the first argument of its length: a matrix stays a matrix."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        matched = match_arguments(self.formals, supplied, python_name)[0]
        given = {formal: _as_cells(matched[formal].value) for formal in self.formals if formal in matched}
        flat = [Supplied.of(formal, _flat(value)) for formal, value in given.items()]
        result = super().apply(flat, scope, call, *more)
        models = (x.attributes for x in given.values() if type(x) is Vector and len(x) == len(result))
        return Vector("double", result.data, next(models, None))


def _as_cells(value: Value) -> Value:
    return matrix_if_frame(value) if isinstance(value, Frame) else value


def _flat(value: Value) -> Value:
    """With no shape, which NumPy would broadcast where R recycles."""
    return Vector(value.kind, value.data) if type(value) is Vector and value.attributes else value


for name in distributions.__all__:
    BUILTINS[name] = _Distribution(name, getattr(distributions, name), rowwise=True)
