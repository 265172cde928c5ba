"""The density, distribution and quantile functions, as formulas call them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from rformula.evaluation.builtins.operands import matrix_if_frame
from rformula.evaluation.functions import BUILTINS, Builtin
from rformula.evaluation.matching import Supplied
from rformula.numerics import distributions
from rformula.syntax.tree import Call
from rformula.values.vectors import Value, Vector

if TYPE_CHECKING:
    from rformula.evaluation.environments import Environment


class _Distribution(Builtin):
    """The result takes the attributes of the first argument of its length: a matrix stays a matrix."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        result = matrix_if_frame(super().apply(supplied, scope, call, *more))
        values = (argument.value for argument in supplied)
        model = next((x for x in values if type(x) is Vector and len(x) == len(result)), None)
        return Vector("double", result.data, model.attributes) if model and model.attributes else result


for name in distributions.__all__:
    BUILTINS[name] = _Distribution(name, getattr(distributions, name), rowwise=True)
