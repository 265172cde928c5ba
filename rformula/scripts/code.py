"""Code as a value, and values as code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import repeat

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula, Language
from rformula.evaluation.builtins.combining import list_
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import Held, value_of
from rformula.evaluation.functions import Dot
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.closures import Closure
from rformula.syntax.tree import Argument, Call, Constant, Lambda, Node, Symbol
from rformula.values.code import tree_of
from rformula.values.coercion import as_kind, type_name
from rformula.values.vectors import Value, Vector, texts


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


@dataclass(frozen=True, eq=False, repr=False)
class _Arguments(Language):
    """A call whose function has a name as an argument would, as in `match.call()[-1]`."""

    first_name: str


def quoted(node: Node | None) -> Value:
    """What `quote` gives. A constant stands for itself."""
    if isinstance(node, Constant | Held):
        return value_of(node, Environment())
    if node is None or isinstance(node, Symbol):
        return Name(node or Symbol(""))
    return Language(node)


def parts_of(code: Language) -> list[Argument]:
    """The elements of a call, with the function first, or of an expression vector."""
    if not isinstance(tree := code.tree, Call):
        return [Argument(None, tree)]
    if isinstance(code, Expression):
        return list(tree.arguments)
    head = Argument(code.first_name if isinstance(code, _Arguments) else None, tree.function)
    return [head, *tree.arguments]


def as_items(code: Language) -> Vector:
    return list_([Dot(name, quoted(node), node) for name, node in parts_of(code)])


def arguments_from(items: Vector) -> tuple[Argument, ...]:
    """The symbol with no name stands for an argument that is left out."""
    nodes = (embedded(item) for item in as_kind(items, "list"))
    given = (None if isinstance(node, Symbol) and not node.name else node for node in nodes)
    return tuple(Argument(name or None, node) for name, node in zip(items.names or repeat(None), given))


def from_items(items: Vector, like: Language | None = None) -> Language:
    """The call with these elements, or the formula or expression vector if that is what `like` is."""
    parts = arguments_from(items)
    if isinstance(like, Expression):
        return Expression.of(parts)
    if not parts or parts[0].value is None:
        raise RFormulaError("invalid argument list")
    tree = Call(parts[0].value, parts[1:])
    if parts[0].name:
        return _Arguments(tree, parts[0].name)
    return Formula(tree, like.scope) if isinstance(like, Formula) and tree.name == "~" else Language(tree)


def written(argument: Supplied) -> Node | None:
    """An argument's expression. One that was handed over as a value is spelt out."""
    return argument.node or (None if argument.value is EMPTY else embedded(argument.value))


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


def embedded(value: Value) -> Node:
    """The value as a part of a call. One that no code would make, such as a fit, is held as it is."""
    try:
        return tree_of(value)
    except RFormulaError:
        return Held(f"<{type_name(value)}>", held=value)


@tree_of.register
def _definition(function: Closure) -> Node:
    return function.definition
