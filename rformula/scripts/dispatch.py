"""S3: finding the method that a script has defined for a class."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Builtin
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import Dispatch, user_method
from rformula.scripts.registry import METHODS
from rformula.syntax.tree import Call
from rformula.values.vectors import Value, Vector

OPERATORS = frozenset(("+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "&", "|", "!"))
GENERICS = OPERATORS | frozenset(
    """[ [[ $ [<- [[<- $<- AIC anova as.character as.data.frame as.list as.numeric as.table c cbind
    coef coefficients confint deviance diff dim fitted fitted.values format head length lines logLik
    mean median merge names nobs plot points predict print quantile range resid residuals rev seq
    solve sort str summary t tail terms toString unique update vcov""".split()  # noqa: SIM905
)


def _own_classes(value: Value) -> tuple[str, ...]:
    return value.r_class if isinstance(value, Result) else getattr(value, "classes", ())


def _is_of_type(value: Value, kind: type) -> bool:
    """A method for any vector is not for one that stands for a result."""
    return isinstance(value, kind) and not (kind is Vector and value.origin is not None)


def call_method(
    generic: str, classes: Sequence[str], supplied: Sequence[Supplied], scope: Environment, call: Call | None
) -> Callable[[], Value] | None:
    """The call of the script's method for the first of the classes that has one."""
    for position, kind in enumerate(classes):
        method = user_method(generic, [kind], scope)
        if method := method or (user_method("Ops", [kind], scope) if generic in OPERATORS else None):
            found, dispatch = method, Dispatch(generic, classes[position + 1 :])
            return lambda: found.apply(supplied, scope, call, dispatch)
    return None


class Generic(Builtin):
    """One of our functions that gives way to a script's method, as `print` does to `print.money`."""

    def __init__(self, name: str, default: Builtin) -> None:
        super().__init__(name, default.body, default.rowwise)
        self.default = default
        self._deciding = 2 if name in OPERATORS else 1
        self._methods = METHODS[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.default.__reduce__()

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        for argument in supplied[: self._deciding]:
            value = argument.value
            if argument.name and len(supplied) > 1 and self.formals[0] not in (argument.name, "..."):
                break
            if type(value) is Vector and not value.attributes:
                continue
            classes = _own_classes(value)
            if method := call_method(self.name, classes, supplied, scope, call):
                return method()
            for kind, own in self._methods.items():
                if kind in classes if isinstance(kind, str) else _is_of_type(value, kind):
                    return own.apply(supplied, scope, call)
        return self.default.apply(supplied, scope, call, *more)
