"""Laying out a module as Python's formatters and linters expect: imports, blank lines and long lines."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Collection, Mapping
from itertools import groupby, islice

WIDTH = 88
_SHORT = 20  # characters. Nothing is gained by breaking so little
_FEW_ITEMS = 8
_MODULES = {"np": "import numpy as np", "pd": "import pandas as pd", "rformula": "import rformula"}


def import_lines(
    imports: Mapping[str, set[str]], used: Collection[str], quoted: Collection[str]
) -> list[str]:
    """Only what the finished code uses. A data set that only a string of R names looks unused."""
    lines = ["from copy import copy", ""] if "copy" in imports and "copy" in used else []
    lines += [line for alias, line in _MODULES.items() if alias in used]
    lines += _from_import("rformula", imports.get("rformula", set()).intersection(used), set())
    data_sets = imports.get("rformula.datasets", set())
    unseen = data_sets.intersection(quoted).difference(used)
    return lines + _from_import("rformula.datasets", data_sets.intersection(used), unseen)


def _from_import(module: str, used: set[str], unseen: set[str]) -> list[str]:
    names, note = sorted(used | unseen, key=_import_order), "  # noqa: F401"
    line = f"from {module} import {', '.join(names)}{note if unseen else ''}"
    if len(line) <= WIDTH:
        return [line] if names else []
    return [f"from {module} import (", *(f"    {own},{note if own in unseen else ''}" for own in names), ")"]


def _import_order(name: str) -> tuple[bool, bool, str, str]:
    """Constants, classes and the rest, with numbers in their natural order."""
    is_constant = name.isupper() and len(name) > 1
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(9), name.lower())
    return not is_constant, not name[0].isupper(), padded, name


def spaced(lines: list[str]) -> list[str]:
    """Two blank lines around a function at the top level and its comments, and no more than one elsewhere."""
    result: list[str] = []
    in_function = False
    for place, line in enumerate(lines):
        last = result[-1] if result else ""
        if not line and not last:
            continue
        if line and not line.startswith((" ", ")")):
            code = next((own for own in islice(lines, place, None) if not own.startswith("#")), "")
            opens = code.startswith("def ") and not last.startswith("#")
            if result and (opens or in_function):
                result += ["", ""] if last else [""]
            in_function = line.startswith("def ")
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
    if len(items) > _FEW_ITEMS and max(map(len, items)) < _SHORT:  # a column of data reads better filled
        rows = [inner + items[0]]
        for item in items[1:]:
            if len(rows[-1]) + len(item) < WIDTH:
                rows[-1] += f" {item}"
            else:
                rows.append(inner + item)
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
            if depth == 0:
                groups.append([column])
            depth += 1
        elif token.type == tokenize.OP and text in ")]}":
            depth -= 1
            if depth == 0:
                groups[-1].append(column)
        elif depth == 1 and text in ("lambda", ":", ","):
            if text == "," and not in_lambda:
                groups[-1].append(column)
            in_lambda = text == "lambda" or (in_lambda and text == ",")
    return [group for group in groups if group[-1] - group[0] > _SHORT], end


def names_read(tree: ast.AST) -> set[str]:
    return {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
