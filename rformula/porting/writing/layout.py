"""Laying out a module as Python's formatters and linters expect: imports, blank lines and long lines."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Collection, Mapping
from itertools import groupby, islice

WIDTH = 88
_MODULES = {"np": "import numpy as np", "pd": "import pandas as pd", "rformula": "import rformula"}


def import_lines(
    imports: Mapping[str, set[str]], used: Collection[str], quoted: Collection[str]
) -> list[str]:
    """Only what the finished code uses. A data set that only a string of R names looks unused."""
    lines = ["from copy import copy", ""] * ("copy" in imports and "copy" in used)
    lines += [line for alias, line in _MODULES.items() if alias in used]
    for module in ("rformula", "rformula.datasets"):
        unseen = {
            own for own in imports.get(module, ()) if own not in used and own in quoted and "." in module
        }
        names = sorted(unseen.union(own for own in imports.get(module, ()) if own in used), key=_import_order)
        notes = ["  # noqa: F401" * (name in unseen) for name in names]
        line = f"from {module} import {', '.join(names)}{max(notes, default='')}"
        if len(line) > WIDTH:
            lines += [
                f"from {module} import (",
                *(f"    {name},{note}" for name, note in zip(names, notes)),
                ")",
            ]
        elif names:
            lines.append(line)
    return lines


def _import_order(name: str) -> tuple[int, list[str], str]:
    """Constants, classes and the rest, with numbers in their natural order."""
    rank = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    return (
        rank,
        [own.zfill(9) if own.isdigit() else own for own in re.split(r"(\d+)|(?=\D)", name.lower()) if own],
        name,
    )


def spaced(lines: list[str]) -> list[str]:
    """Two blank lines around a function at the top level and its comments, and no more than one elsewhere."""
    result: list[str] = []
    in_function = False
    for place, line in enumerate(lines):
        if not line:
            result += [""] * bool(result and result[-1])
            continue
        is_top = not line.startswith((" ", ")"))
        following = (
            next((own for own in islice(lines, place, None) if not own.startswith("#")), "") if is_top else ""
        )
        opens = following.startswith("def ") and not (result and result[-1].startswith("#"))
        if result and is_top and (opens or in_function):
            result += [""] * (2 if result[-1] else 1)
        in_function = line.startswith("def ") if is_top else in_function
        result.append(line)
    return result


def without_bare_marks(lines: list[str]) -> list[str]:
    """A `#` with no comment beside it is only a blank line."""
    runs = (list(run) for _, run in groupby(lines, key=lambda line: line.lstrip().startswith("#")))
    return [line for run in runs for line in ([""] if {own.strip() for own in run} == {"#"} else run)]


def wrapped(line: str) -> list[str]:
    """A long line, broken inside its last brackets."""
    if len(line) <= WIDTH or "\n" in line or line.lstrip().startswith("#"):
        return [line]
    indent = line[: len(line) - len(line.lstrip())]
    groups, end = _bracketed(line)
    if end <= WIDTH or not groups:
        return [line]
    opening, *commas, closing = max(groups, key=lambda group: group[-1] - group[0])
    head, tail, inner = line[: opening + 1], indent + line[closing:], indent + "    "
    if len(inner) + closing - opening - 1 <= WIDTH or not commas:
        return [head, *wrapped(inner + line[opening + 1 : closing]), tail]
    items = [
        line[start + 1 : stop].strip() + "," for start, stop in zip([opening, *commas], [*commas, closing])
    ]
    if len(items) > 8 and max(map(len, items)) < 20:  # a column of data reads better filled
        rows = [inner + items[0]]
        for item in items[1:]:
            rows[-1:] = (
                [f"{rows[-1]} {item}"] if len(rows[-1]) + len(item) < WIDTH else [rows[-1], inner + item]
            )
        return [head, *rows, tail]
    return [head, *(part for item in items for part in wrapped(inner + item)), tail]


def _bracketed(line: str) -> tuple[list[list[int]], int]:
    """The columns of the outermost brackets, each pair with its commas, and where the code ends."""
    groups: list[list[int]] = []
    depth, end, in_lambda = 0, len(line), False
    for token in tokenize.generate_tokens(io.StringIO(line).readline):
        text, column = token.string, token.start[1]
        if token.type == tokenize.COMMENT:
            end = column - 2
        elif token.type == tokenize.OP and text in "([{":
            groups += [[column]] * (depth == 0)
            depth += 1
        elif token.type == tokenize.OP and text in ")]}":
            depth -= 1
            groups[-1] += [column] * (depth == 0)
        elif depth == 1 and text in ("lambda", ":", ","):
            groups[-1] += [column] * (text == "," and not in_lambda)
            in_lambda = text == "lambda" or (in_lambda and text == ",")
    return [group for group in groups if group[-1] - group[0] > 20], end


def names_read(tree: ast.AST) -> set[str]:
    return {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
