"""Porting a script: watch it run, write it as Python, run that, and stay closer to R wherever they differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.porting.analysis import Analysis
from rformula.porting.documents import as_script
from rformula.porting.facts import Varies
from rformula.porting.inline_data import reads_script, with_data_as_text
from rformula.porting.modules import Care, Module, Script, written
from rformula.porting.proof import Outcome, Piece, first_difference, run_port, whole_text
from rformula.porting.rules import source_of
from rformula.porting.sandbox import sandbox
from rformula.porting.scanning import LOOPS, calls_in, line_of, parts, read_in
from rformula.porting.tracing import Trace, traced
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Node

_MOST_RETRIES = 24


@dataclass(frozen=True)
class Port:
    statements: list[Node]
    trace: Trace
    module: Module
    expected: list[Piece]  # what the script prints in the runner
    outcome: Outcome  # and what the port does
    care: dict[Node, Care]

    def first_fault(self) -> int | None:
        """The place of the first statement whose Python does not do as it does."""
        by_place = [
            Piece(self.trace.printed.get(own, ""), place) for place, own in enumerate(self.statements)
        ]
        difference, error = first_difference(by_place, self.outcome.printed), self.outcome.error
        wanted, got = difference[1:] if difference else (None, None)
        places = [wanted.origin] if wanted and wanted.origin is not None else []
        in_python = (self.module.statement_at(own.origin or 0) for own in (got, error) if own)
        places += [self.statements.index(own) for own in in_python if own]
        return min(places, default=0) if difference or error else None


def _script(code: str, is_document: bool, name: str) -> Script:
    source, marks = code.replace("\r\n", "\n").replace("\r", "\n"), None
    if is_document:
        source, marks = as_script(source)
    try:
        source = source if is_document else with_data_as_text(source)
        return Script(source, parse_program(source), marks)
    except RFormulaError as error:
        error.place = error.span and f"{name}:{source.count(chr(10), 0, error.span.start) + 1}"
        raise


def _trace(statements: list[Node], variables: Mapping[str, Any], folder: Path) -> Trace:
    """A statement that fails half way may have drawn numbers or written a file, as the port will not."""
    unreadable = {
        own: "it reads from the console" for own in statements if any(map(reads_script, parts(own, False)))
    }
    trace = traced(statements, variables, folder, unreadable)
    functions = {name for names in trace.bound.values() for name in names} | set(LOOPS)
    called = {name for statement in trace.failures for name in calls_in(statement)}
    if any(name in functions or source_of(name) is Varies.BY_CHANCE for name in called):
        return traced(statements, variables, folder, trace.failures)
    return trace


def translate(
    code: str,
    variables: Mapping[str, Any],
    folder: Path,
    is_document: bool = False,
    name: str = "<code>",
    saved: str | None = None,
) -> Port:
    """`saved` is what real R printed. A port that prints that is right, whatever the runner prints."""
    script = _script(code, is_document, name)
    trace = _trace(script.statements, variables, folder)
    reached = [own for own in script.statements if own not in trace.failures]
    expected = [Piece(text, line_of(own)) for own, text in trace.printed.items()]
    with sandbox(folder) as session, session.active():  # R's library is open only while a session runs
        analysis = Analysis(reached, trace, variables)

    def attempt(care: dict[Node, Care], earlier: Port | None = None) -> Port:
        module = written(script, analysis, variables, care)
        is_same = earlier is not None and earlier.module.python == module.python
        outcome = earlier.outcome if earlier and is_same else run_port(module.python, variables, folder)
        return Port(script.statements, trace, module, expected, outcome, care)

    port, retries = attempt({}), iter(range(_MOST_RETRIES))
    while (fault := port.first_fault()) is not None and (
        port.outcome.error or whole_text(port.outcome.printed) != saved
    ):
        trials = (attempt(care, port) for care, _ in zip(_remedies(port, fault), retries))
        better = next((own for own in trials if (place := own.first_fault()) is None or place > fault), None)
        if better is None:
            break
        port = better
    return port


def _remedies(port: Port, fault: int) -> Iterator[dict[Node, Care]]:
    """Ways to stay closer to R, the least first: in the statement itself, and in those that it depends on."""
    statement = port.statements[fault]
    sources, needed = [], read_in(statement)
    for earlier in reversed(port.statements[:fault]):
        if needed.intersection(bound := port.trace.bound.get(earlier, ())):
            sources.append(earlier)
            needed = needed.difference(bound) | read_in(earlier)
    if any(name.startswith("Sys.") or name.endswith(".time") for name in needed):
        return  # no two runs print the same time
    for care in (Care.R_FUNCTIONS, Care.R_CODE):
        groups = [[statement], *([own] for own in sources[:2]), [statement, *sources]]
        for group in groups[: 1 if not sources else None]:
            yield port.care | {own: max(care, port.care.get(own, care)) for own in group}
