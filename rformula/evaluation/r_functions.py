"""The functions that R has, whether or not we do."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from rformula.base.errors import RFormulaError, Span, Unsupported, suggestion


@cache
def _packages_by_function() -> dict[str, str]:
    text = Path(__file__).with_name("r_functions.txt").read_text(encoding="utf-8")
    sections = re.findall(r"^\[(\w+)\]([^[]*)", text, re.MULTILINE)
    return {name: package for package, names in reversed(sections) for name in names.split()}


def package_of(function: str) -> str | None:
    """The package in which R has a function, whether or not we have it."""
    return _packages_by_function().get(function)


def not_found(
    message: str, name: str, span: Span | None, hint: str | None, known: Iterable[str] = ()
) -> RFormulaError:
    """The error for a missing name. It is our lack if R has such a function, and else perhaps a slip."""
    if package := package_of(name):
        hint = hint or f"R has it in package {package}. It is not available here."
        return Unsupported(message, span=span, hint=hint)
    return RFormulaError(message, span=span, hint=hint or suggestion(name, known))
