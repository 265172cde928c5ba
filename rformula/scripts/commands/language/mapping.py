"""Calling a function on each element of a vector or a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.design.formulas import Language
from rformula.evaluation.builtins.combining import bare_data, unlist
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.builtins.sides import Side, shaped, sides_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import DOTS, Supplied
from rformula.scripts.calling import applied, called
from rformula.scripts.registry import command
from rformula.syntax.parser import parse
from rformula.syntax.tree import Constant, Node, Symbol, call
from rformula.values.coercion import as_texts, type_name
from rformula.values.labels import NA_NAME, Labels
from rformula.values.results import as_data, field_names, has_fields
from rformula.values.vectors import KINDS, Value, Vector, logicals, objects, r_list, size_of, texts

_ITEM = parse("X[[i]]")


def as_sequence(x: Value, scope: Environment) -> Vector:
    """Whatever is not a vector, such as a fit or a call, is walked as the list that it converts to."""
    if x is None:
        return r_list([])
    return x if isinstance(x, Vector) else called("as.list", scope, x)


def items_of(x: Vector) -> Sequence[Value]:
    """`x[[1]]`, `x[[2]]` and so on."""
    if x.kind == "list":
        return x.data.tolist()
    if not x.classes:
        return [Vector(x.kind, row) for row in x.data[:, None]]
    unnamed = x.with_attributes({"names": None})
    return [unnamed.take(position) for position in np.arange(len(x))[:, None]]


def _settled(name: str | None, written: Node, scope: Environment, value: Value) -> Supplied:
    """An argument whose value is at hand, with code that would give it in `scope`."""
    argument = Supplied(name, written, scope, None)
    argument.settle(value)
    return argument


def _results(
    function: Function,
    items: Iterable[Value],
    dots: Promises,
    scope: Environment,
    written: Node,
    **whole: Value,
) -> Iterator[Value]:
    loop = Environment({**whole, "FUN": function, DOTS: dots}, scope)
    shown = call("FUN", written, Symbol(DOTS))
    for number, item in enumerate(items, 1):
        loop.variables["i"] = Vector("integer", np.array([float(number)]))
        yield applied(function, [_settled(None, written, loop, item), *dots], loop, shown)


def called_on_each(
    function: Function,
    items: Iterable[Value],
    dots: Promises,
    scope: Environment,
    written: Node = _ITEM,
    **whole: Value,
) -> list[Value]:
    """The function sees its argument as `written`, which a test then shows as the name of its data."""
    return list(_results(function, items, dots, scope, written, **whole))


def _is_record(value: Value) -> bool:
    return has_fields(value) and not isinstance(value, Language)


def _arranged(cells: Vector, first: Vector, names: Labels | None, count: int, higher: bool) -> Vector:
    """Results of one shape, side by side."""
    own = sides_of(first) if higher and first.dim else [Side(len(first), element_labels(first))]
    return shaped(cells, [*(side._replace(title=None) for side in own), Side(count, names)])


def simplified(results: Vector, higher: bool = False) -> Vector:
    """A vector or a matrix where the results are all of one length, and else the list itself."""
    sizes = {len(field_names(each)) if _is_record(each) else size_of(each) for each in results.data}
    if len(sizes) != 1 or sizes == {0}:
        return results
    if sizes == {1}:
        if any("POSIXlt" in getattr(each, "classes", ()) for each in results.data):  # each is many fields
            return results
        joined = unlist(results, recursive=False)
        return joined if joined.names else joined.with_attributes({"names": results.names})
    results = Vector("list", objects(map(as_data, results.data)), results.attributes)
    cells = unlist(results, recursive=False, use_names=False)
    if cells.classes:
        cells = Vector("character", as_texts(cells))
    return _arranged(cells, results.data[0], results.attributes.get("names"), len(results), higher)


@command
def simplify2array(x: Vector, higher: bool = True) -> Vector:
    return simplified(x, higher)


def simplified_as(results: Vector, simplify: Vector | None) -> Vector:
    choice = "TRUE" if simplify is None else as_texts(simplify)[0]
    return results if choice in ("FALSE", "0") else simplified(results, choice == "array")


def _result_names(x: Vector, wanted: bool = True) -> Labels | None:
    labels = element_labels(x)
    if wanted and labels is None and x.kind == "character":
        return [NA_NAME if text is None else text for text in x.data]
    return labels


@command
def lapply(scope: Environment, X: Value, FUN: Function, dots: Promises) -> Vector:
    X = as_sequence(X, scope)
    return r_list(called_on_each(FUN, items_of(X), dots, scope, X=X), element_labels(X))


@command
def sapply(
    scope: Environment,
    X: Value,
    FUN: Function,
    dots: Promises,
    simplify: Vector | None = None,
    USE_NAMES: bool = True,
) -> Vector:
    X = as_sequence(X, scope)
    results = lapply(scope, X, FUN, dots).with_attributes({"names": _result_names(X, USE_NAMES)})
    return simplified_as(results, simplify)


def _check_template(result: Value, template: Vector, number: int) -> None:
    if size_of(result) != len(template):
        raise RFormulaError(
            f"values must be length {len(template)},\n"
            f" but FUN(X[[{number}]]) result is length {size_of(result)}"
        )
    allowed = KINDS[: KINDS.index(template.kind) + 1] if template.holds_numbers else (template.kind,)
    if (kind := getattr(result, "kind", type_name(result))) not in allowed:
        raise RFormulaError(
            f"values must be type '{template.kind}',\n but FUN(X[[{number}]]) result is type '{kind}'"
        )


@command
def vapply(
    scope: Environment, X: Value, FUN: Function, FUN_VALUE: Vector, dots: Promises, USE_NAMES: bool = True
) -> Vector:
    X = as_sequence(X, scope)
    results = []
    for number, result in enumerate(_results(FUN, items_of(X), dots, scope, _ITEM, X=X), 1):
        _check_template(result, FUN_VALUE, number)
        results.append(result)
    parts = [bare_data(result, FUN_VALUE.kind) for result in results]
    cells = Vector(FUN_VALUE.kind, np.concatenate([FUN_VALUE.data[:0], *parts]))
    names = _result_names(X) if USE_NAMES else None
    if len(FUN_VALUE) == 1:
        return cells.with_attributes({"names": names})
    model = results[0] if results and not FUN_VALUE.attributes else FUN_VALUE
    model = Vector(model.kind, model.data, {**(model.attributes if USE_NAMES else {}), "dim": FUN_VALUE.dim})
    return _arranged(cells, model, names, len(results), higher=True)


def _dots_item(argument: int, place: int) -> Node:
    """`dots[[1L]][[2L]]`, which is how a function that `mapply` calls sees its arguments."""
    whole = call("[[", Symbol("dots"), Constant(argument + 1.0, "integer"))
    return call("[[", whole, Constant(place + 1.0, "integer"))


def mapped(function: Function, dots: Promises, more: Promises, use_names: bool, scope: Environment) -> Vector:
    """The results for the first elements of all `dots`, then for the second, each with `more` in full."""
    vectors = [as_sequence(dot.value, scope) for dot in dots]
    count = max(map(len, vectors)) if vectors and all(map(len, vectors)) else 0
    if count and any(count % len(vector) for vector in vectors):
        warn("longer argument not a multiple of length of shorter")
    columns = [(dot.name, items_of(vector)) for dot, vector in zip(dots, vectors)]
    loop, results = Environment({"dots": r_list(vectors)}, scope), []
    for row in range(count):
        varying = []
        for number, (name, items) in enumerate(columns):
            place = row % len(items)
            varying.append(_settled(name, _dots_item(number, place), loop, items[place]))
        results.append(applied(function, [*varying, *more], loop))
    names = _result_names(vectors[0]) if use_names and vectors else None
    if names is not None and len(names) != count:
        if not count and element_labels(vectors[0]) is not None:
            raise RFormulaError(f"'names' attribute [{len(names)}] must be the same length as the vector [0]")
        names = [*names, *[NA_NAME] * count][:count]
    return r_list(results, names)


@command
def mapply(
    scope: Environment,
    FUN: Function,
    dots: Promises,
    MoreArgs: Vector | None = None,
    SIMPLIFY: Vector | None = None,
    USE_NAMES: bool = True,
) -> Vector:
    fixed = as_sequence(MoreArgs, scope)
    more = [
        Supplied.of(name or None, value)
        for name, value in zip(fixed.names or [""] * len(fixed), items_of(fixed))
    ]
    return simplified_as(mapped(FUN, dots, more, USE_NAMES, scope), SIMPLIFY)


@command
def Map(
    scope: Environment, f: Function, dots: Promises, MoreArgs: Vector | None = None, USE_NAMES: bool = True
) -> Vector:
    return mapply(scope, f, dots, MoreArgs, logicals(False), USE_NAMES)


@command
def replicate(scope: Environment, n: int, expr: Supplied, simplify: Vector | None = None) -> Vector:
    if n < 0:
        raise RFormulaError("invalid 'length' argument")
    node = expr.node
    results = [value_of(node, Environment(parent=expr.scope)) if node else expr.value for _ in range(n)]
    return simplified_as(r_list(results), texts(["array"]) if simplify is None else simplify)
