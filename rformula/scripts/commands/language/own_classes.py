"""Objects that a script puts together itself, where our functions meet them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS
from rformula.evaluation.matching import Supplied
from rformula.models.classical.htest import ConfidenceInterval, HTest, Quantity, named_numbers
from rformula.scripts.closures import user_method
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.dispatch import own_classes
from rformula.scripts.registry import COMMANDS, Command
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.results import RESULT_FORMS
from rformula.values.scalars import Named
from rformula.values.vectors import Value, Vector


def _quantity(x: Vector | None) -> Quantity | None:
    if x is None:
        return None
    numbers, names = as_numbers(x), x.names or [""] * len(x)
    return Named(numbers[0], names[0]) if len(x) == 1 else named_numbers(numbers, names)


def _as_test(x: Vector) -> HTest:
    """A list of class "htest" prints as a test does."""
    fields = dict(zip(x.names or (), x.data))
    words = {
        name: " ".join(as_texts(fields[name]))
        for name in ("method", "data.name", "alternative")
        if fields.get(name)
    }
    interval, p_value = fields.get("conf.int"), fields.get("p.value")
    return HTest(
        statistic=_quantity(fields.get("statistic")),
        parameter=_quantity(fields.get("parameter")),
        p_value=p_value and p_value.data[0],
        estimate=_quantity(fields.get("estimate")),
        null_value=_quantity(fields.get("null.value")),
        alternative=words.get("alternative"),
        method=words.get("method", ""),
        data_name=words.get("data.name", ""),
        conf_int=interval
        and ConfidenceInterval(interval.data[0], interval.data[1], interval.attributes["conf.level"].data[0]),
    )


RESULT_FORMS["htest"] = _as_test


def _as_pasted(argument: Supplied, scope: Environment) -> Supplied:
    classes = own_classes(argument.value)
    if classes and ("condition" in classes or user_method("as.character", classes, scope)):
        return Supplied.of(argument.name, called("as.character", scope, argument.value))
    return argument


class _Paste(Command):
    """The built-in, which knows no methods, gets text from those of `as.character`."""

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        return super().apply([_as_pasted(argument, scope) for argument in supplied], scope, call, *more)


for _name in ("paste", "paste0"):
    COMMANDS[_name] = _Paste(_name, BUILTINS[_name].body)
