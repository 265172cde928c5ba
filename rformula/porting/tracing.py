"""Watching a script run, to learn what kind of value each expression has."""

from __future__ import annotations

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import is_true_nan
from rformula.base.result import Result
from rformula.evaluation.evaluator import observing
from rformula.evaluation.functions import Function
from rformula.porting.sandbox import sandbox
from rformula.scripts.commands.assignment import variable_of
from rformula.scripts.entry import into_r
from rformula.scripts.running import run_statement
from rformula.syntax.tree import Call, Node, walk
from rformula.values.vectors import Factor, Frame, Value, Vector

ASSIGNMENTS = ("<-", "=", "<<-")


class Seen(NamedTuple):
    """What held for every value that an expression had."""

    shape: str = "other"  # vector, factor, matrix, frame, list, result, function, null or other
    kind: str | None = None
    named: bool = False
    length: int | None = None  # None where it varied
    shortest: int = 0
    has_na: bool = True
    has_nan: bool = False
    least: float = -np.inf  # of whole numbers; minus infinity for any others
    visible: bool = True
    example: Any = None
    descends: bool = True

    @property
    def is_single(self) -> bool:
        return self.shape == "vector" and self.length == 1

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "double")

    def merge(self, other: Seen) -> Seen:
        if (self.shape, self.named) != (other.shape, other.named) or (
            type(self.example) is not type(other.example) and self.shape == "result"
        ):
            return Seen(visible=self.visible or other.visible)
        kind = (
            self.kind if self.kind == other.kind else "double" if self.is_number and other.is_number else None
        )
        return Seen(
            self.shape if kind or not self.kind else "other",
            kind,
            self.named,
            self.length if self.length == other.length else None,
            min(self.shortest, other.shortest),
            self.has_na or other.has_na,
            self.has_nan or other.has_nan,
            min(self.least, other.least),
            self.visible or other.visible,
            other.example,
            self.descends or other.descends,
        )


def _shape(value: Value) -> str:
    if getattr(value, "origin", None) is not None:
        return "result"
    if not isinstance(value, Vector):
        known = {Result: "result", Function: "function", type(None): "null"}
        return next((shape for kind, shape in known.items() if isinstance(value, kind)), "other")
    if isinstance(value, Frame | Factor):
        return "frame" if isinstance(value, Frame) else "factor"
    if value.classes or (value.dim and (len(value.dim) != 2 or value.kind == "list")):
        return "other"
    return "matrix" if value.dim else "list" if value.kind == "list" else "vector"


def describe(value: Value, visible: bool) -> Seen:
    shape = _shape(value)
    if shape not in ("vector", "factor", "matrix"):
        named = shape == "list" and "names" in value.attributes
        return Seen(
            shape,
            named=named,
            visible=visible,
            example=value if getattr(value, "origin", None) is None else value.origin,
        )
    has_na, least = bool(value.missing().any()), -np.inf
    if value.holds_numbers and len(value) and not has_na and not (value.data % 1).any():
        least = value.data.min()
    has_nan = has_na and value.kind == "double" and bool(is_true_nan(value.data).any())
    descends = bool(least > -np.inf and value.data[0] > value.data[-1])
    named = "names" in value.attributes or "dimnames" in value.attributes
    return Seen(
        shape, value.kind, named, len(value), len(value), has_na, has_nan, least, visible, value, descends
    )


def assigned_in(tree: Node) -> Iterator[tuple[str, Call]]:
    """The variables that a statement binds where it stands, each with the call that binds it."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, Call):
            if node.name in (*ASSIGNMENTS, "for") and len(node.operands) > 1:
                try:
                    yield variable_of(node.operands[0]), node
                except RFormulaError:
                    continue
            if node.name not in ("with", "within", "local", "quote", "expression"):
                pending += reversed(node.operands)


def read_in(tree: Node) -> set[str]:
    """The names that a statement reads, as variables or as functions."""
    if isinstance(tree, Call) and tree.name in ASSIGNMENTS and not isinstance(tree.operands[0], Call):
        return read_in(tree.operands[1])
    members = {
        id(node.operands[1]) for node in walk(tree) if isinstance(node, Call) and node.name in ("$", "@")
    }
    return {name for node in walk(tree) if id(node) not in members and (name := getattr(node, "name", None))}


@dataclass
class Trace:
    seen: dict[Node, Seen] = field(default_factory=dict)
    printed: dict[Node, str] = field(default_factory=dict)  # by each top-level statement
    failures: dict[Node, str] = field(default_factory=dict)

    def note(self, node: Node, seen: Seen) -> None:
        self.seen[node] = self.seen[node].merge(seen) if node in self.seen else seen


def traced(statements: Sequence[Node], variables: Mapping[str, Any], folder: Path) -> Trace:
    """A statement that fails is set aside, with every later one that needs what it would have made."""
    trace, lost = Trace(), set[str]()
    with sandbox(folder) as session:
        session.workspace.variables.update(into_r(dict(variables)))
        with observing(lambda node, value: trace.note(node, describe(value, session.is_visible(value)))):
            for statement in statements:
                made = {name for name, _ in assigned_in(statement)}
                if needed := sorted(lost & read_in(statement)):
                    trace.failures[statement] = f"needs {', '.join(needed)}"
                else:
                    try:
                        with redirect_stdout(io.StringIO()) as printed:
                            run_statement(statement, session.workspace)
                        trace.printed[statement] = printed.getvalue()
                    except RFormulaError as error:
                        trace.failures[statement] = error.message.partition("\n")[0]
                    except SystemExit:  # the script calls quit()
                        trace.printed[statement] = printed.getvalue()
                        break
                lost = lost | made if statement in trace.failures else lost - made
    return trace
