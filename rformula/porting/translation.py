"""A whole script as a Python module."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rformula import datasets
from rformula.base.errors import RFormulaError
from rformula.base.result import python_name
from rformula.evaluation.environments import R_NAMES
from rformula.porting.code import string
from rformula.porting.documents import CODE_CELL, as_script, tidy_cells
from rformula.porting.expressions import Translator
from rformula.porting.statements import Writer
from rformula.porting.tracing import Trace, traced
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Node

_CODING = re.compile(r"coding[:=]|^#!")


@dataclass(frozen=True)
class Port:
    python: str
    statements: list[Node]
    trace: Trace
    kept_as_r: int  # statements that hold an `r("...")`


def translate(
    code: str, variables: Mapping[str, Any], folder: Path, is_document: bool = False, name: str = "<code>"
) -> Port:
    source = code.replace("\r\n", "\n")
    source = as_script(source) if is_document else source
    try:
        statements = parse_program(source)
    except RFormulaError as error:
        error.place = error.span and f"{name}:{source.count(chr(10), 0, error.span.start) + 1}"
        raise
    trace = traced(statements, variables, folder)
    translator = Translator([own for own in statements if own not in trace.failures], trace, variables)
    writer = Writer(translator, source)
    pieces = [writer.top_level(statement) for statement in statements]
    body = [*(line for piece in pieces for line in piece), *writer.comments.before(len(source), len(source))]
    body = _with_lint_notes(body)
    header = _header(translator, "\n".join(body))
    if is_document:
        lines = tidy_cells([CODE_CELL, *header, "# %% [markdown]", *body])
    else:
        # The imports go below the script's opening comment, unless Python would read that as a directive.
        opening = next(
            (i for i, line in enumerate(body) if not line.startswith("#") or line.startswith("# NOT PORTED")),
            len(body),
        )
        opening *= not any(map(_CODING.search, body[:2]))
        lines = [*body[:opening], *header, *[""] * bool(header), *body[opening:]]
    python = re.sub(r"\n{3,}", "\n\n", "\n".join(lines).strip("\n")) + "\n"
    return Port(python, statements, trace, sum(map(_holds_r, pieces)))


def _holds_r(lines: list[str]) -> bool:
    calls = (node for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.Call))
    return any(getattr(node.func, "id", None) == "r" for node in calls)


def _header(t: Translator, body: str) -> list[str]:
    # A data set that only a string of R names is imported too, so that the formula finds it.
    unseen = sorted(python_name(name) for name in t.needed_imports if python_name(name) in datasets.NAMES)
    lines = t.import_lines(body)
    lines += [
        f"from rformula.datasets import {name}  # noqa: F401"
        for name in unseen
        if not any(re.search(rf"datasets import.*\b{name}\b", line) for line in lines)
    ]
    if t.given:
        lines.insert(0, "# ruff: noqa: F821")
    renamed = {own: name for name, own in t.python_names.items() if own != name and name in t.shown}
    if renamed:
        pairs = ", ".join(f"{string(own)}: {string(name)}" for own, name in renamed.items())
        lines += ["", f"{R_NAMES} = {{{pairs}}}  # as formulas and printed calls spell them"]
    return lines


def _with_lint_notes(body: list[str]) -> list[str]:
    """A function's variable that only a string of R reads looks unused, and a function may be defined twice."""
    lines, defined = list(body), set()
    for function in ast.walk(ast.parse("\n".join(body))):
        if isinstance(function, ast.FunctionDef):
            names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
            assignments = (node for node in ast.walk(function) if isinstance(node, ast.Assign))
            for node in assignments:
                if (
                    isinstance(target := node.targets[0], ast.Name)
                    and target.id not in read
                    and "noqa" not in lines[node.lineno - 1]
                ):
                    lines[node.lineno - 1] += "  # noqa: F841"
            lines[function.lineno - 1] += "  # noqa: F811" * (function.name in defined)
            defined.add(function.name)
    return lines
