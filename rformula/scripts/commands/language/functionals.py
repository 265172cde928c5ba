"""Folding, searching and walking lists with a function, and making one function from another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate as running

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.evaluation.builtins.combining import unlist
from rformula.evaluation.builtins.logic import condition_holds, not_
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Builtin, Function, Promises
from rformula.evaluation.matching import DOTS, EMPTY, Supplied
from rformula.scripts.calling import applied, called, calling
from rformula.scripts.closures import Closure, match_own_arguments
from rformula.scripts.commands.language.classes import dispatch_classes
from rformula.scripts.commands.language.mapping import (
    as_sequence,
    items_of,
    lapply,
    mapped,
    simplified,
    simplified_as,
)
from rformula.scripts.registry import command
from rformula.syntax.tree import Call, Symbol, call
from rformula.values.coercion import as_kind, as_texts
from rformula.values.vectors import Frame, Value, Vector, integers, logicals, objects, r_list, size_of, texts

_NEXT_ITEM = call("[[", Symbol("x"), Symbol("i"))  # `cbind` and the like name their columns after such code


@command
def Reduce(
    scope: Environment,
    f: Function,
    x: Value,
    init: Value = EMPTY,
    right: bool = False,
    accumulate: bool = False,
    simplify: bool = True,
) -> Value:
    direction = -1 if right else 1
    items = [*([] if init is EMPTY else [init]), *items_of(as_sequence(x, scope))[::direction]]

    def combined(so_far: Value, item: Value) -> Value:
        pair = [Supplied.of(None, so_far, Symbol("init")), Supplied.of(None, item, _NEXT_ITEM)]
        return applied(f, pair[::direction], scope)

    if not items:
        return None
    if not accumulate:
        return reduce(combined, items)
    steps = r_list(list(running(items, combined))[::direction])
    return simplified(steps) if simplify and set(map(size_of, steps.data)) == {1} else steps


def _holding(f: Function, x: Vector, scope: Environment) -> np.ndarray:
    answers = unlist(lapply(scope, x, f, []), use_names=False)
    return np.flatnonzero([] if answers is None else as_kind(answers, "logical") == 1)


@command
def Filter(scope: Environment, f: Function, x: Value) -> Value:
    return called("[", scope, x, integers(_holding(f, as_sequence(x, scope), scope) + 1))


@command
def Position(scope: Environment, f: Function, x: Value, right: bool = False, nomatch: Value = EMPTY) -> Value:
    numbered = list(enumerate(items_of(as_sequence(x, scope)), 1))
    for number, item in reversed(numbered) if right else numbered:
        if condition_holds(calling(f, [], scope)(item)):
            return integers(number)
    return integers(NA) if nomatch is EMPTY else nomatch


@command
def Find(scope: Environment, f: Function, x: Value, right: bool = False, nomatch: Value = None) -> Value:
    position = Position(scope, f, x, right, None)
    return nomatch if position is None else called("[[", scope, x, position)


@command
def rapply(
    scope: Environment,
    object: Vector,
    f: Function,
    classes: Vector | None = None,
    deflt: Value = None,
    how: str = "unlist",
    *,
    dots: Promises,
) -> Value:
    how = choose(how, ("unlist", "replace", "list"), "how")
    wanted = {"ANY"} if classes is None else set(as_texts(classes))

    def visited(x: Value) -> Value:
        if not isinstance(x, Vector) or x.kind != "list":
            if wanted & {"ANY", *dispatch_classes(x)}:
                return calling(f, dots, scope)(x)
            return x if how == "replace" else deflt
        items = objects(map(visited, x.data))
        if how != "replace":
            return r_list(items, x.names)
        return x.like(x.names, items) if isinstance(x, Frame) else Vector("list", items, x.attributes)

    if object.kind != "list":
        raise RFormulaError("'object' must be a list or expression")
    return unlist(visited(object)) if how == "unlist" else visited(object)


@command
def eapply(
    scope: Environment,
    env: Value,
    FUN: Function,
    dots: Promises,
    all_names: bool = False,
    USE_NAMES: bool = True,
) -> Value:
    if not isinstance(env, Environment):
        raise RFormulaError("argument must be an environment")
    results = lapply(scope, called("as.list", scope, env, all_names=logicals(all_names)), FUN, dots)
    return results if USE_NAMES else r_list(results.data)


@command
def modifyList(scope: Environment, x: Vector, val: Vector, keep_null: bool = False) -> Value:
    if x.kind != "list" or val.kind != "list":
        raise RFormulaError(f"is.list({'val' if x.kind == 'list' else 'x'}) is not TRUE")
    for name, new in zip(val.names or (), val.data):
        old = called("[[", scope, x, index := texts([name]))
        if all(getattr(each, "kind", None) == "list" for each in (old, new)):
            new = modifyList(scope, old, new, keep_null)
        if name:
            x = called("[<-", scope, x, index, value=None if new is None and not keep_null else r_list([new]))
    return x


@dataclass(frozen=True, eq=False)
class _Negated(Function):
    function: Function

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        return not_(self.function.apply(supplied, scope, call))


@command
def Negate(f: Function) -> Function:
    return _Negated(f)


@dataclass(frozen=True, eq=False)
class _Vectorized(Function):
    function: Function
    formals: Sequence[str]
    varying: Sequence[str]
    simplify: Vector | None
    use_names: bool

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        matched, fixed = match_own_arguments(self.formals, supplied)
        named = [Supplied.of(name, matched[name].value) for name in self.formals if name in matched]
        varying = [item for item in named if item.name in self.varying]
        fixed += [item for item in named if item.name not in self.varying]
        return simplified_as(mapped(self.function, varying, fixed, self.use_names, scope), self.simplify)


@command
def Vectorize(
    FUN: Function,
    vectorize_args: Vector | None = None,
    SIMPLIFY: Vector | None = None,
    USE_NAMES: bool = True,
) -> Function:
    formals = FUN.formals if isinstance(FUN, Closure | Builtin) else ()
    varying = [name for name in formals if name != DOTS]
    if vectorize_args is not None:
        varying = as_texts(vectorize_args).tolist()
    if not set(varying) <= set(formals):
        raise RFormulaError("must specify names of formal arguments for 'vectorize'")
    return _Vectorized(FUN, formals, varying, SIMPLIFY, USE_NAMES) if varying else FUN
