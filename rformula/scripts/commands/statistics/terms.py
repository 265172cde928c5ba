"""Changing a model's terms: without its response, or with only some of them."""

from __future__ import annotations

from dataclasses import replace

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula, reformulate, two_sided
from rformula.design.terms import Terms, terms_of
from rformula.evaluation.builtins.indexing import positions
from rformula.scripts.registry import command, method
from rformula.values.vectors import Value, Vector, texts


def _checked_terms(value: Value) -> Terms:
    if not isinstance(value, Terms):
        raise RFormulaError("'termobj' must be a object of class \"terms\"")
    return value


@command
def delete_response(termobj: Value) -> Terms:
    return _checked_terms(termobj).without_response()


def _with_terms(terms: Terms, labels: list[str], keep_response: bool) -> Terms:
    labels = [*labels, *(terms.variable_labels[position] for position in terms.offsets)]
    right = reformulate(texts(labels), intercept=terms.intercept).right  # type: ignore[arg-type]
    fewer = terms_of(Formula(two_sided(terms.left if keep_response else None, right)))
    classes = {name: terms.classes[name] for name in fewer.variable_names if name in terms.classes}
    return replace(fewer, scope=terms.scope, classes=classes, bases=terms.bases)


@method("[", "terms")
def chosen_terms(termobj: Value, i: Vector) -> Terms:
    labels = termobj.term_labels
    return _with_terms(termobj, [labels[position] for position in positions(i, len(labels))], True)


@command
def drop_terms(termobj: Value, dropx: Vector | None = None, keep_response: bool = False) -> Terms:
    labels = _checked_terms(termobj).term_labels
    dropped = () if dropx is None else positions(dropx, len(labels))
    return _with_terms(termobj, [label for i, label in enumerate(labels) if i not in dropped], keep_response)
