"""Code as a value, and values as code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import is_true_nan
from rformula.design.formulas import Formula, Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Builtin
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.closures import Closure
from rformula.syntax.tree import Argument, Call, Constant, Data, Lambda, Node, Symbol, call
from rformula.values.coercion import type_name
from rformula.values.labels import is_automatic, label_texts
from rformula.values.vectors import Factor, Frame, Value, Vector, integers, r_list, texts

_EMPTY_VECTORS = {"double": "numeric"}


@dataclass(frozen=True, eq=False, repr=False)
class Name(Language):
    tree: Symbol

    r_type = "symbol"
    r_class = ("name",)


@dataclass(frozen=True, eq=False, repr=False)
class Expression(Language):
    """R's vector of expressions, held as the call to `expression` that prints it."""

    tree: Call

    r_type = "expression"
    r_class = ("expression",)

    def as_texts(self) -> Vector:
        return texts(super().as_texts().data[1:])

    @classmethod
    def of(cls, parts: Iterable[Argument]) -> Expression:
        return cls(Call(Symbol("expression"), tuple(parts)))


def quoted(node: Node | None) -> Value:
    """What `quote` gives. A constant stands for itself."""
    if isinstance(node, Constant):
        return value_of(node, Environment())
    if node is None or isinstance(node, Symbol):
        return Name(node or Symbol(""))
    return Language(node)


def parts_of(code: Language) -> list[Argument]:
    """The elements of a call, with the function first, or of an expression vector."""
    if not isinstance(tree := code.tree, Call):
        return [Argument(None, tree)]
    return [*([] if isinstance(code, Expression) else [Argument(None, tree.function)]), *tree.arguments]


def as_items(code: Language) -> Vector:
    parts = parts_of(code)
    names = [part.name or "" for part in parts]
    return r_list((quoted(part.value) for part in parts), names if any(names) else None)


def from_items(items: Vector, like: Language | None = None) -> Language:
    """The call with these elements, or the formula or expression vector if that is what `like` is."""
    parts = _arguments(items.names, map(tree_of, items.data))
    if isinstance(like, Expression):
        return Expression.of(parts)
    if not parts or parts[0].value is None:
        raise RFormulaError("invalid argument list")
    tree = Call(parts[0].value, parts[1:])
    return Formula(tree, like.scope) if isinstance(like, Formula) and tree.name == "~" else Language(tree)


def written(argument: Supplied) -> Node | None:
    """An argument's expression. One that was handed over as a value is spelt out."""
    return argument.node or (None if argument.value is EMPTY else tree_of(argument.value))


def rewritten(node: Node, change: Callable[[Node], Sequence[Argument] | None]) -> Node:
    """The tree with each part replaced by what `change` gives for it, if anything. It may give several."""

    def arguments(old: Iterable[Argument]) -> tuple[Argument, ...]:
        new: list[Argument] = []
        for name, value in old:
            if value is None or (parts := change(value)) is None:
                new.append(Argument(name, value and inside(value)))
            else:
                new += [Argument(name or part.name, part.value) for part in parts]
        return tuple(new)

    def inside(part: Node) -> Node:
        if isinstance(part, Call):
            return Call(rewritten(part.function, change), arguments(part.arguments), part.span)
        if isinstance(part, Lambda):
            return Lambda(arguments(part.parameters), rewritten(part.body, change), part.span)
        return part

    whole = arguments([Argument(None, node)])
    return (whole[0].value if whole else None) or Constant(None, "NULL")


def tree_of(value: Value) -> Node:
    """Code that makes the value, as `deparse` writes it."""
    if value is None:
        return Constant(None, "NULL")
    if isinstance(value, Language):
        return value.tree
    if isinstance(value, Closure):
        return value.definition
    if isinstance(value, Builtin):
        return Symbol(value.name)
    if not isinstance(value, Vector):
        raise RFormulaError(f"cannot write an object of type '{type_name(value)}' as code")
    attributes = _attributes(value)
    bare = _elements(value)
    if not attributes:
        return bare
    return Data(
        Symbol("structure"),
        (Argument(None, bare), *_arguments(attributes, map(tree_of, attributes.values()))),
    )


def _arguments(names: Iterable[str] | None, nodes: Iterable[Node]) -> tuple[Argument, ...]:
    labels = iter(names or ())
    return tuple(Argument(next(labels, None) or None, node) for node in nodes)


def _attributes(x: Vector) -> dict[str, Value]:
    found: dict[str, Value] = {}
    if x.dim:
        found["dim"] = integers(x.dim)
    if "dimnames" in x.attributes:
        sides = (x.dimnames(axis) for axis in range(len(x.dim or ())))
        titles = x.attributes.get("dimnames_names")
        found["dimnames"] = r_list((None if side is None else texts(side) for side in sides), titles)
    if isinstance(x, Factor):
        found["levels"] = texts(x.level_texts)
    found |= {name: value for name, value in x.other_attributes().items() if not isinstance(value, tuple)}
    if x.classes:
        found["class"] = texts(x.classes)
    if isinstance(x, Frame):
        automatic = is_automatic(x.index)
        found["row.names"] = integers([np.nan, -x.row_count]) if automatic else texts(label_texts(x.index))
    return found


def _elements(x: Vector) -> Node:
    if x.kind == "list":
        return Call(Symbol("list"), _arguments(x.names, map(tree_of, x.data)))
    if not len(x):
        return call(_EMPTY_VECTORS.get(x.kind, x.kind), Constant(0.0, "double"))
    if x.kind == "integer" and len(x) > 1 and not x.names and (np.diff(x.data) == 1).all():
        return call(":", *(Constant(float(x.data[end]), "double") for end in (0, -1)))
    missing = x.missing() & ~is_true_nan(np.ascontiguousarray(x.data)) if x.kind == "double" else x.missing()
    gap = Constant(None, x.kind if missing.all() else "logical")
    nodes = [gap if absent else Constant(item, x.kind) for item, absent in zip(x.data.tolist(), missing)]
    return nodes[0] if len(x) == 1 and not x.names else Data(Symbol("c"), _arguments(x.names, nodes))
