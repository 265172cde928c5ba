"""A whole script as a Python module."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum

from rformula.evaluation.python_variables import R_NAMES
from rformula.porting.analysis.flow import Analysis
from rformula.porting.reading.documents import CODE_CELL, PROSE_CELL, tidy_cells
from rformula.porting.reading.script import Script
from rformula.porting.writing.code import NoIdiom, string
from rformula.porting.writing.comments import Comments
from rformula.porting.writing.context import Draft
from rformula.porting.writing.layout import import_lines, names_read, spaced, without_bare_marks, wrapped
from rformula.porting.writing.lint import with_notes
from rformula.porting.writing.statements import NOT_PORTED, Use, Writer
from rformula.porting.writing.translator import Translator
from rformula.syntax.tree import Node

_CODING = re.compile(r"coding[:=]")
_MOST_PASSES = 5


class Care(IntEnum):
    """How close to R a statement stays."""

    IDIOMS = 0
    R_FUNCTIONS = 1
    R_CODE = 2


@dataclass(frozen=True)
class Module:
    python: str
    first_lines: list[tuple[int, Node]]  # where the Python of each statement starts
    failures: dict[Node, str]
    with_r_code: int  # how many statements hold an `r("...")`
    with_r_functions: int  # and how many others an `R.name`

    def statement_at(self, line: int) -> Node | None:
        return next((statement for first, statement in reversed(self.first_lines) if first <= line), None)


def written(script: Script, analysis: Analysis, given: Collection[str], care: Mapping[Node, Care]) -> Module:
    """Each pass knows what the one before it needed: which names to keep free, and what to copy."""
    draft = Draft()
    ported = [own for own in script.statements if own not in analysis.trace.failures]
    for _ in range(_MOST_PASSES):
        t = Translator(ported, analysis, given, draft)
        writer = Writer(t, Comments(script.source, script.cell_marks or {}))
        failures = dict(analysis.trace.failures)
        pieces = [_top_level(writer, own, care.get(own, Care.IDIOMS), failures) for own in script.statements]
        is_settled = t.draft.follows(draft, t.variables)
        draft = t.draft
        if is_settled:
            break
    trees = [ast.parse("\n".join(piece)) for piece in pieces]
    body = [line for piece in pieces for line in piece]
    body += writer.comments.before(len(script.source), len(script.source))
    header = _header(t, {name for tree in trees for name in names_read(tree)})
    lines = spaced(without_bare_marks(_with_header(header, body, is_document=script.cell_marks is not None)))
    python = with_notes("\n".join(part for line in lines for part in wrapped(line)).rstrip("\n") + "\n")
    owners = [statement for statement, tree in zip(script.statements, trees) for _ in tree.body]
    starts = [node.lineno for node in ast.parse(python).body]
    uses = [names_read(tree) & draft.globals_used for tree in trees]
    with_code = ["r" in own or _prompts(tree) for own, tree in zip(uses, trees)]
    return Module(
        python,
        first_lines=list(zip(starts[len(starts) - len(owners) :], owners)),
        failures=failures,
        with_r_code=sum(with_code),
        with_r_functions=sum("R" in own and not has_code for own, has_code in zip(uses, with_code)),
    )


def _prompts(tree: ast.AST) -> bool:
    return any(isinstance(own, ast.Attribute) and ast.unparse(own) == "R.prompt" for own in ast.walk(tree))


def _top_level(writer: Writer, statement: Node, care: Care, failures: dict[Node, str]) -> list[str]:
    saved = writer.comments.state
    writer.t.literally = care is Care.R_FUNCTIONS
    for as_r in (care is Care.R_CODE, True) if statement not in failures else ():
        try:
            lines = writer.statement(statement, Use.PRINTED, as_r)
            ast.parse("\n".join(lines))  # Python has limits of its own, as on the depth of brackets
        except (NoIdiom, RecursionError, SyntaxError, MemoryError):
            writer.comments.state = saved
        else:
            return lines
    return writer.not_ported(statement, failures.setdefault(statement, "it has no translation"))


def _header(t: Translator, used: set[str]) -> list[str]:
    modules = {name for name in ("np", "pd") if name not in t.draft.globals_used}
    lines = ["# ruff: noqa: F821"] if t.given & used else []  # the caller's variables look undefined
    lines += import_lines(t.imports, used - modules, t.quoted)
    if respelt := t.respelt():
        pairs = ", ".join(f"{string(own)}: {string(name)}" for own, name in respelt.items())
        lines += [
            "",
            "# The names of these variables in formulas and in printed calls.",
            f"{R_NAMES} = {{{pairs}}}",
        ]
    # The caller's variables are never changed.
    return lines + [
        line for name in sorted(t.given & t.draft.edited) for line in ("", f"{name} = {name}.copy()")
    ]


def _with_header(header: list[str], body: list[str], is_document: bool) -> list[str]:
    if is_document:
        return tidy_cells([CODE_CELL, *header, PROSE_CELL, *body])
    # The imports go below a comment that opens the script, unless it belongs to the first statement.
    count = next(
        (i for i, line in enumerate(body) if not line.startswith("#") or line.startswith(NOT_PORTED)),
        len(body),
    )
    is_apart = body[count : count + 1] in ([], [""])
    lines = [*body[:count], "", *header, "", *body[count:]] if is_apart else [*header, "", *body]
    lines = spaced(lines)
    # Python would take a comment such as `# Dummy coding: ...` in the first two lines for an encoding.
    return ["# Ported from R.", "#", *lines] if any(map(_CODING.search, lines[:2])) else lines
