"""R's modelling functions take abbreviated arguments, and let through `...` any that they have no use for.

A script written for R may lean on either. So here such an argument draws a warning, where Python refuses it.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from rformula import api
from rformula.base.errors import warn
from rformula.base.keywords import keywords_of
from rformula.base.names import python_name
from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Builtin
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.scripts.public import Public
from rformula.scripts.registry import COMMANDS, Command
from rformula.syntax.tree import Call, Node
from rformula.values.results import as_result
from rformula.values.vectors import Value

_FITTERS = ("lm", "aov")
_TESTS = tuple(f"{name}_test" for name in ("t", "var", "wilcox", "cor", "kruskal", "bartlett", "fligner"))
_OF_FITS = (
    "summary", "anova", "predict", "confint", "vcov", "logLik", "coef", "coefficients", "residuals", "resid",
    "fitted", "deviance", "step", "stepAIC", "drop1", "add1", "extractAIC", "TukeyHSD", "model_tables",
)  # fmt: skip
# R's methods do use these, so to pass over one would give another answer.
_UNSUPPORTED = {
    "Sigma", "T", "M", "X", "idata", "keep_zero_df", "x", "use_start", "verbose", "tol_root", "digits_rank",
}  # fmt: skip


def _renamed(argument: Supplied, name: str) -> Supplied:
    renamed = copy(argument)
    renamed.name = name
    return renamed


class _Lenient(Command):
    def __init__(self, strict: Builtin) -> None:
        super().__init__(strict.name, strict.body)
        self._strict = strict

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        if not any(item.name for item in supplied) or (known := self._known(supplied)) is None:
            return self._strict.apply(supplied, scope, call, *more)
        heeded: list[Supplied] = []
        surplus: dict[str, Node] = {}
        for item in supplied:
            name = python_name(item.name or "")
            matches = [own for own in known if name and own.startswith(name)]
            if name and not matches and name not in _UNSUPPORTED:
                warn(f"extra argument ‘{item.name}’ will be disregarded")
                surplus |= {name: item.node} if item.node else {}
            else:
                heeded.append(_renamed(item, matches[0]) if len(matches) == 1 else item)
        value = self._strict.apply(heeded, scope, call, *more)
        if surplus and self.name in _FITTERS and isinstance(value, Fit):  # they still show in its call
            return replace(value, setup=replace(value.setup, written={**value.setup.written, **surplus}))
        return value

    def _known(self, supplied: Sequence[Supplied]) -> set[str] | None:
        """The function's own arguments and those of the method for its first, if that is a result of ours."""
        if self.name in _FITTERS or self.name in _TESTS:
            return set(self.formals)
        first = next((item for item in supplied if item.name in (None, self.formals[0])), None)
        if first is None or not isinstance(subject := as_result(first.value), Result):
            return None
        method = getattr(type(subject), self.name, None)
        keywords = keywords_of(method) if callable(method) else None
        if keywords is None and "..." in self.formals:
            return None
        return {*self.formals, *(keywords or ())}


for _name in (*_FITTERS, *_TESTS, *_OF_FITS):
    _strict = COMMANDS.pop(_name, None) or BUILTINS.get(_name) or Public(_name, getattr(api, _name))
    COMMANDS[_name] = _Lenient(_strict)
