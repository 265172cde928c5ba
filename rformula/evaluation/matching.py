"""R's argument matching: by exact name, then by the start of a name, then by position."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rformula.base.errors import RFormulaError, Unsupported, suggestion
from rformula.base.names import dotted_name
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Node, Symbol
from rformula.values.vectors import Value

DOTS = "..."
# The value of an argument that was left out, as the first is in `m[, 1]`.
EMPTY: Any = type("Empty", (), {"__repr__": lambda _: "EMPTY"})()


class Supplied:
    """An argument as it was given: R's promise, evaluated when its value is first needed."""

    __slots__ = ("_evaluate", "_value", "name", "node", "scope")

    def __init__(
        self, name: str | None, node: Node | None, scope: Any, evaluate: Callable[[Node, Any], Value] | None
    ) -> None:
        self.name = name
        self.node = node
        self.scope = scope
        self._evaluate = evaluate
        self._value = EMPTY

    @classmethod
    def of(cls, name: str | None, value: Value, node: Node | None = None) -> Supplied:
        supplied = cls(name, node, None, None)
        supplied._value = value
        return supplied

    def settle(self, value: Value) -> None:
        """Give the argument the value that its code is known to have."""
        self._value, self._evaluate = value, None

    @property
    def is_empty(self) -> bool:
        return self.node is None and self._value is EMPTY

    @property
    def value(self) -> Value:
        if self._evaluate is not None and self.node is not None:
            self._value = self._evaluate(self.node, self.scope)
            self._evaluate = None
        return self._value


def relayed_names(supplied: Sequence[Supplied], call: Call | None) -> dict[Supplied, Node]:
    """`match.call` writes `..1`, `..2` for the code that reached a call through the caller's `...`."""
    given = [argument for _, argument in call.arguments] if call else []
    start = next((i for i, node in enumerate(given) if type(node) is Symbol and node.name == DOTS), None)
    if start is None:
        return {}
    relayed = enumerate(supplied[start : start + len(supplied) - len(given) + 1], 1)
    return {item: Symbol(f"..{number}") for number, item in relayed if isinstance(item.node, Symbol | Call)}


def match_arguments(
    formals: Sequence[str], supplied: Sequence[Supplied], spell: Callable[[str], str] = str
) -> tuple[dict[str, Supplied], list[Supplied]]:
    """The argument for each formal that got one, and those left for `...`."""
    leading = formals[: formals.index(DOTS)] if DOTS in formals else formals
    for item in supplied:
        if item.name or (item.node is None and item.is_empty):
            break
    else:  # most calls name nothing and leave nothing out
        if len(supplied) <= len(leading) or leading is not formals:
            return dict(zip(leading, supplied)), list(supplied[len(leading) :])
    matched: dict[str, Supplied] = {}
    rest = list(supplied)
    if any(item.name for item in supplied):
        rest = [item for item in rest if not _claim(item, formals, matched, spell, exact=True)]
        open_formals = [name for name in leading if name not in matched]
        rest = [item for item in rest if not _claim(item, open_formals, matched, spell, exact=False)]
    free = (name for name in leading if name not in matched)
    extra = []
    for item in rest:
        if item.name is None and (formal := next(free, None)):
            matched[formal] = item
        else:
            extra.append(item)
    if extra and DOTS not in formals:
        raise unused(extra, formals)
    return {name: item for name, item in matched.items() if not item.is_empty}, extra


def _claim(
    item: Supplied,
    formals: Sequence[str],
    matched: dict[str, Supplied],
    spell: Callable[[str], str],
    exact: bool,
) -> bool:
    if not item.name:
        return False
    given = spell(item.name)
    given = given if given in formals else given.removesuffix("_")  # R's `vcov.` and `call.`
    candidates = [given] * (given in formals) if exact else [own for own in formals if own.startswith(given)]
    if len(candidates) > 1:
        raise RFormulaError(f"argument '{item.name}' matches multiple formal arguments")
    if candidates and candidates[0] in matched:
        raise RFormulaError(f'formal argument "{item.name}" matched by multiple actual arguments')
    matched.update(dict.fromkeys(candidates, item))
    return bool(candidates)


def unused(extra: Sequence[Supplied], formals: Sequence[str] = ()) -> RFormulaError:
    written = [
        (f"{item.name} = " if item.name else "") + (deparse(item.node) if item.node else "") for item in extra
    ]
    hint = suggestion(extra[0].name or "", [dotted_name(name) for name in formals])
    return Unsupported(f"unused argument{'s' * (len(extra) > 1)} ({', '.join(written)})", hint=hint)
