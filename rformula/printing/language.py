"""Calls, formulas and terms."""

from __future__ import annotations

from rformula.base.result import printed_lines
from rformula.design.formulas import Language
from rformula.design.terms import Terms
from rformula.printing.values import value_lines
from rformula.syntax.deparser import deparse_lines


@printed_lines.register
def language_lines(language: Language) -> list[str]:
    return deparse_lines(language.tree)


def call_lines(language: Language) -> list[str]:
    return ["", "Call:", *deparse_lines(language.tree), ""]


@printed_lines.register
def _terms_lines(terms: Terms) -> list[str]:
    lines = deparse_lines(terms.tree)
    for name, value in terms.attributes().items():
        if name != "class":
            title = f'attr(,"{name}")'
            body = ["<environment: R_GlobalEnv>"] if name == ".Environment" else value_lines(value)
            lines += [title, *(title + line if line.startswith("$") else line for line in body)]
    return lines
