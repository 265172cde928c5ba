"""R's default methods, for a model or a test that a script has put together as a list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from rformula.api import confint_default
from rformula.base.errors import Unsupported
from rformula.evaluation.builtins.indexing import member
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.classical.htest import ConfidenceInterval, HTest, Quantity, named_numbers
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.scripts.calling import called, r_function
from rformula.scripts.closures import user_method
from rformula.scripts.commands.language.classes import class_of
from rformula.scripts.dispatch import Generic, own_classes
from rformula.scripts.registry import COMMANDS, Command, method
from rformula.syntax.tree import Call, Symbol
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.results import RESULT_FORMS, as_result
from rformula.values.scalars import Named
from rformula.values.vectors import Frame, Value, Vector


def _usual_method(generic: str, scope: Environment, supplied: Sequence[Supplied]) -> Value:
    function = r_function(generic)
    assert isinstance(function, Generic)
    return function.default.apply(supplied, scope)


def _is_own_model(x: Vector) -> bool:
    """One that inherits from `lm` would get R's methods for that class, and not the default ones."""
    return x.kind == "list" and not isinstance(x, Frame) and "lm" not in x.classes


def _register_field(generic: str) -> None:
    @method(generic, Vector)
    def read(scope: Environment, arguments: Promises) -> Value:
        if _is_own_model(x := arguments[0].value) and generic in (x.names or ()):
            return member(x, Symbol(generic))
        return _usual_method(generic, scope, arguments)


for _generic in ("deviance", "df.residual", "nobs", "terms", "weights"):
    _register_field(_generic)


def _as_likelihood(argument: Supplied, scope: Environment) -> Supplied:
    if not user_method("logLik", own_classes(argument.value), scope):
        return argument
    return Supplied.of(argument.name, as_result(called("logLik", scope, argument.value)), argument.node)


def _register_criterion(generic: str) -> None:
    @method(generic, Vector)
    def criterion(scope: Environment, arguments: Promises) -> Value:
        return _usual_method(generic, scope, [_as_likelihood(argument, scope) for argument in arguments])


_register_criterion("AIC")
_register_criterion("BIC")


@method("confint", Vector)
def _wald_intervals(scope: Environment, object: Vector, parm: Value = None, level: float = 0.95) -> Value:
    if not _is_own_model(object):
        raise Unsupported(f"confint() of an object of class '{class_of(object)[0]}' is not supported")
    estimates, errors = called("coef", scope, object), np.sqrt(called("vcov", scope, object).array.diagonal())
    limits = estimates.data[:, None] + errors[:, None] * ndtri(tail_probabilities(level))
    names = estimates.names or ()
    return interval_table(dict(zip(names, limits)), chosen_parameters(parm, names), level)


class _DefaultIntervals(Command):
    """The public function, but that it also takes a model with a `vcov` method of the script's own."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        model = supplied[0].value if supplied else None
        if isinstance(model, Vector) and user_method("vcov", model.classes, scope):
            return Command(self.name, _wald_intervals).apply(supplied, scope, call)
        return super().apply(supplied, scope, call, *more)


COMMANDS["confint_default"] = _DefaultIntervals("confint.default", confint_default)


def _quantity(x: Vector | None) -> Quantity | None:
    if x is None:
        return None
    numbers, names = as_numbers(x), x.names or [""] * len(x)
    return Named(numbers[0], names[0]) if len(x) == 1 else named_numbers(numbers, names)


def _as_test(x: Vector) -> HTest:
    """A list of class "htest" prints as a test does."""
    fields = x.by_name()
    words = {
        name: " ".join(as_texts(fields[name]))
        for name in ("method", "data.name", "alternative")
        if fields.get(name)
    }
    p_value, interval = fields.get("p.value"), fields.get("conf.int")
    if interval is not None:
        level = interval.attributes["conf.level"].data[0]
        interval = ConfidenceInterval(interval.data[0], interval.data[1], level)
    return HTest(
        statistic=_quantity(fields.get("statistic")),
        parameter=_quantity(fields.get("parameter")),
        p_value=p_value and p_value.data[0],
        estimate=_quantity(fields.get("estimate")),
        null_value=_quantity(fields.get("null.value")),
        alternative=words.get("alternative"),
        method=words.get("method", ""),
        data_name=words.get("data.name", ""),
        conf_int=interval,
    )


RESULT_FORMS["htest"] = _as_test
