"""Porting a script: read it, watch it run, analyse it, write it as Python, and prove that."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from rformula.porting.analysis.flow import Analysis
from rformula.porting.analysis.functions import source_of
from rformula.porting.proving.comparison import run_port
from rformula.porting.proving.proof import Port, mended
from rformula.porting.reading.inline_data import reads_script
from rformula.porting.reading.scanning import LOOPS, calls_in, parts
from rformula.porting.reading.script import parsed
from rformula.porting.tracing.facts import Varies
from rformula.porting.tracing.sandbox import sandbox
from rformula.porting.tracing.trace import Trace, traced
from rformula.porting.writing.module import Care, written
from rformula.syntax.tree import Node


def translate(
    code: str,
    variables: Mapping[str, Any],
    folder: Path,
    is_document: bool = False,
    name: str = "<code>",
    saved: str | None = None,
) -> Port:
    """`variables` are those that the code takes as given, and `saved` is what real R printed for it."""
    script = parsed(code, is_document, name)
    trace = _trace(script.statements, variables, folder)
    reached = [own for own in script.statements if own not in trace.failures]
    with sandbox(folder) as session, session.active():  # R's library is open only while a session runs
        analysis = Analysis(reached, trace, variables)
    outcome_of = cache(lambda python: run_port(python, variables, folder))

    def attempt(care: dict[Node, Care]) -> Port:
        module = written(script, analysis, variables, care)
        return Port(script.statements, trace, care, module, outcome_of(module.python))

    return mended(attempt({}), attempt, saved)


def _trace(statements: list[Node], variables: Mapping[str, Any], folder: Path) -> Trace:
    """A statement that fails half way may have drawn numbers or written a file, as the port will not.

    The script is then traced again without it.
    """
    unreadable = {
        own: "it reads from the console"
        for own in statements
        if any(map(reads_script, parts(own, into_functions=False)))
    }
    trace = traced(statements, variables, folder, unreadable)
    functions = {name for names in trace.bound.values() for name in names} | set(LOOPS)
    called = {name for statement in trace.failures for name in calls_in(statement)}
    if any(name in functions or source_of(name) is Varies.BY_CHANCE for name in called):
        return traced(statements, variables, folder, trace.failures)
    return trace
