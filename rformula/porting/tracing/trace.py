"""Watching a script run, to learn what kind of value each expression has."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import observing
from rformula.evaluation.functions import Function
from rformula.porting.reading.scanning import ASSIGNMENTS, assigned_in, is_call, parts
from rformula.porting.tracing.facts import Facts, describe
from rformula.porting.tracing.sandbox import sandbox
from rformula.scripts.crossing import for_r
from rformula.scripts.dispatch import OPERATORS
from rformula.scripts.library import function_named
from rformula.scripts.running import Quit, run_statement
from rformula.scripts.session import Session
from rformula.syntax.tree import Call, Node
from rformula.values.vectors import Value, Vector

_LONG = 2000  # elements. A loop that reads a longer vector at each step is not held up to look through it
_CLOSE_LOOKS = 20


@dataclass
class Trace:
    seen: dict[Node, Facts] = field(default_factory=dict)
    visible: dict[Node, bool] = field(default_factory=dict)
    # Operators that recycled a side, and the `[` of assignments that made their variable longer.
    stretched: set[Node] = field(default_factory=set)
    descending: set[Node] = field(default_factory=set)  # the ranges that counted downwards
    listed: dict[Node, list[str]] = field(default_factory=dict)  # the variables that each `ls()` found
    # These three are by top-level statement.
    printed: dict[Node, str] = field(default_factory=dict)
    bound: dict[Node, list[str]] = field(default_factory=dict)
    failures: dict[Node, str] = field(default_factory=dict)


class _Watcher:
    """The evaluator calls this with each value that it works out."""

    def __init__(self, trace: Trace, statements: Sequence[Node], session: Session) -> None:
        self._trace, self._session = trace, session
        self._looks: Counter[Node] = Counter()
        self._latest: dict[Node, tuple[int, ...] | None] = {}  # dimensions
        self._sides: dict[Node, list[Node]] = {}  # what a value should be as long as
        self._nodes: set[Node] = set()
        for node in (own for statement in statements for own in parts(statement)):
            self._nodes.add(node)
            if isinstance(node, Call) and (node.name in OPERATORS or node.name == "ifelse"):
                self._sides[node] = node.operands
            elif isinstance(node, Call) and node.name in ASSIGNMENTS and node.operands:
                target = node.operands[0]
                while isinstance(target, Call) and target.operands:
                    self._nodes.add(target.function)  # the runner reports there what the container became
                    self._sides[target.function] = target.operands[:1]
                    target = target.operands[0]

    def __call__(self, node: Node, value: Value) -> None:
        if node not in self._nodes:
            return
        trace, closely = self._trace, True
        if isinstance(value, Vector) and len(value) > _LONG:
            self._looks[node] += 1
            closely = self._looks[node] <= _CLOSE_LOOKS
        facts = describe(value, closely)
        self._latest[node] = facts.dims
        if any(self._latest.get(side, (1,)) not in ((1,), facts.dims) for side in self._sides.get(node, ())):
            trace.stretched.add(node)
        is_range = is_call(node, ":", "seq") and facts.is_number and facts.is_several
        if is_range and value.data[0] > value.data[1]:
            trace.descending.add(node)
        if isinstance(node, Call) and node.name == "ls" and not node.arguments:
            trace.listed[node] = value.data.tolist()
        trace.seen[node] = trace.seen[node].join(facts) if node in trace.seen else facts
        trace.visible[node] = trace.visible.get(node) or self._session.is_visible(value)


class _Lost(Environment):
    """The variables that failed statements would have made. To read one is to fail too."""

    def __init__(self, workspace: Environment) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: set[str] = set()
        self.needed: str | None = None  # kept here, as the script may catch the error

    def add(self, names: Sequence[str]) -> None:
        if names and self.parent is None:
            self.parent, self._workspace.parent = self._workspace.parent, self
        for name in names:
            self._workspace.variables.pop(name, None)
            self._names.add(name)

    def own(self, name: str) -> Value:
        if name not in self._names:
            return ABSENT
        self.needed = f"needs {name}"
        raise RFormulaError(self.needed)

    def own_function(self, name: str) -> Function | None:
        return self.own(name) if name in self._names and function_named(name) is None else None


def _reason(error: RFormulaError) -> str:
    """R's words for a file that is not there do not name it."""
    names_no_file = error.message == "cannot open the connection"
    return (error.hint if names_no_file and error.hint else error.message).partition("\n")[0]


def traced(
    statements: Sequence[Node],
    variables: Mapping[str, Any],
    folder: Path,
    failures: Mapping[Node, str],
) -> Trace:
    """A statement that fails is set aside, with every later one that needs what it would have made.

    `failures` are known beforehand, and are not tried.
    """
    trace, output = Trace(), io.StringIO(newline="")
    with redirect_stdout(output), sandbox(folder) as session, session.active():
        workspace = session.workspace
        workspace.variables.update({name: for_r(value) for name, value in variables.items()})
        lost = _Lost(workspace)
        with observing(_Watcher(trace, statements, session)):
            for statement in statements:
                start, known, lost.needed, has_quit = output.tell(), set(workspace.variables), None, False
                try:
                    if not (failure := failures.get(statement)):
                        run_statement(statement, workspace)
                        failure = lost.needed
                except RFormulaError as error:
                    failure = lost.needed or _reason(error)
                except Quit:
                    failure, has_quit = None, True
                made = [name for name, _ in assigned_in(statement)]
                if failure:
                    trace.failures[statement] = failure
                    lost.add(made)
                    continue
                output.seek(start)
                trace.printed[statement] = output.read()
                made += sorted(workspace.variables.keys() - known)
                trace.bound[statement] = [name for name in dict.fromkeys(made) if name in workspace.variables]
                if has_quit:
                    break
    return trace
