"""S3: finding the method that a script has defined for a class."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rformula.base.result import Result
from rformula.evaluation.builtins.operands import implicit_classes
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Builtin
from rformula.evaluation.matching import DOTS, Supplied
from rformula.evaluation.primitives import GROUPS, OPERATORS
from rformula.scripts.closures import CallEnvironment, Dispatch, is_gap, user_method
from rformula.scripts.registry import METHODS, Command
from rformula.scripts.session import current_session
from rformula.syntax.tree import Call, Symbol
from rformula.values.vectors import Value, Vector, texts

# These look for a method for the implicit class of a plain value too, as `UseMethod` does.
_ORDINARY = """AIC Anova BIC TukeyHSD add1 aggregate all.equal anova aperm as.Date as.array as.data.frame
    as.list as.matrix as.table augment barplot boxplot bread by coef coefficients coeftest conditionCall
    conditionMessage confint cooks.distance cut density deviance df.residual dfbeta dfbetas diff drop1
    droplevels duplicated effects estfun extractAIC family fitted fitted.values format formula getCall glance
    hatvalues head hist image influence labels levels lines logLik mean median merge model.frame model.matrix
    na.omit nobs pairs plot points predict print qqnorm quantile relevel reorder resid residuals rev rstandard
    rstudent scale seq sigma simulate solve sort split str subset summary t t.test tail terms text tidy
    toString transform unique update vcov weighted.mean weights with within"""
_INTERNAL = """$ $<- [ [<- [[ [[<- as.character as.double as.integer as.logical as.numeric c cbind dim
    dimnames is.na length length<- levels<- names names<- rbind rep unlist"""
GENERICS = frozenset((*_ORDINARY.split(), *_INTERNAL.split(), *GROUPS))
_GAP = Supplied(None, None, None, None)


def own_classes(value: Value) -> tuple[str, ...]:
    """R's `oldClass`."""
    if isinstance(value, Result):
        return value.r_class
    return getattr(value, "classes", None) or getattr(value, "attributes", {}).get("class", ())


def script_method(
    generic: str, classes: Sequence[str], supplied: Sequence[Supplied], scope: Environment, call: Call | None
) -> Callable[[], Value] | None:
    """The script's method for the first of the classes that has one, ready to be called."""
    for position, kind in enumerate(classes):
        method = user_method(generic, [kind], scope)
        if method is None and generic in GROUPS:
            method = user_method(GROUPS[generic], [kind], scope)
        if method is None:
            continue
        # The method sees a call of itself, and the name after `$` as text.
        shown = call and Call(Symbol(f"{generic}.{kind}"), call.arguments, call.span)
        if generic in ("$", "$<-") and isinstance(name := supplied[1].node, Symbol):
            supplied = [supplied[0], Supplied.of(None, texts([name.name]), name), *supplied[2:]]
        return partial(method.apply, supplied, scope, shown, Dispatch(generic, classes[position + 1 :]))
    return None


class Generic(Builtin):
    """One of our functions that gives way to a script's method, as `print` does to `print.money`."""

    def __init__(self, name: str, default: Builtin) -> None:
        super().__init__(name, default.body, default.rowwise)
        self.default = default
        self._is_ordinary = name in _ORDINARY.split()
        self._takes_gaps = name in ("[", "[<-")
        self._methods = METHODS[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.default.__reduce__()

    def _deciding(self, supplied: Sequence[Supplied]) -> Sequence[Supplied]:
        """The arguments whose classes choose the method."""
        if len(supplied) < 2 or self.name in OPERATORS:
            return supplied
        if self.formals[0] == DOTS and (self.name in ("c", "cbind", "rbind") or not supplied[0].name):
            return supplied[:1]
        first = ("x", "object") if self.formals[0] == DOTS else self.formals[:1]
        by_name = [item for item in supplied if item.name in first]
        chosen = by_name or [item for item in supplied if not item.name]
        return [item for item in chosen[:1] if not item.is_empty]

    def _for_plain(
        self, value: Vector, supplied: Sequence[Supplied], scope: Environment, call: Call | None
    ) -> Callable[[], Value] | None:
        """Such methods are rare, so a glance at the workspace comes before the search."""
        classes, defined = implicit_classes(value), current_session().workspace.variables
        is_defined = any(f"{self.name}.{kind}" in defined for kind in classes)
        return script_method(self.name, classes, supplied, scope, call) if is_defined else None

    def _own_method(self, value: Value, classes: Sequence[str]) -> Builtin | None:
        """By class, then by type. A result prints by its own printer, and is no mere vector."""
        is_result = isinstance(value, Result) or getattr(value, "origin", None) is not None
        for kind in classes[:1] if is_result and self.name == "print" else classes:
            if kind in self._methods:
                return self._methods[kind]
        types = (kind for kind in type(value).__mro__ if not (is_result and kind is Vector))
        return next((self._methods[kind] for kind in types if kind in self._methods), None)

    def built_in_method(self, value: Value, classes: Sequence[str]) -> Builtin:
        """What `UseMethod` and `NextMethod` come to, once the script has no more methods."""
        return self._own_method(value, classes) or self.default

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        if self._takes_gaps and isinstance(scope, CallEnvironment):
            supplied = [*supplied[:1], *(_GAP if is_gap(index) else index for index in supplied[1:])]
        for argument in self._deciding(supplied):
            value = argument.value
            classes = own_classes(value)
            if not classes and type(value) is Vector:
                if self._is_ordinary and (method := self._for_plain(value, supplied, scope, call)):
                    return method()
                if not value.attributes:
                    continue
            if method := script_method(self.name, classes, supplied, scope, call):
                return method()
            if self._methods and (own := self._own_method(value, classes)):
                return own.apply(supplied, scope, call)
        # An argument may have been invisible, and may be the very value that comes back.
        session = current_session()
        session.reveal()
        value = self.default.apply(supplied, scope, call, *more)
        if not isinstance(self.default, Command):
            session.reveal()
        return value
