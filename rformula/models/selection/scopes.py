"""Which terms may leave or join a model, so that every interaction keeps its margins."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError, suggestion
from rformula.design.formulas import Formula, as_formula, is_formula
from rformula.design.terms import Terms, terms_of, updated
from rformula.syntax.parser import parse
from rformula.syntax.tree import Call, tree_bytes
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector

Term = frozenset[str]  # its variables, which are the same however it is written
TermLabels = Mapping[Term, str]


def labels_of(terms: Terms) -> TermLabels:
    names = terms.variable_labels
    return {
        frozenset([names[i] for i in term]): label for term, label in zip(terms.members, terms.term_labels)
    }


def changed(terms: Terms, change: str) -> Terms:
    """The terms after a change such as "- x" or "+ a:b + c"."""
    return _changed(terms.tree, change)


def extended(terms: Terms, labels: Iterable[str]) -> Terms:
    return changed(terms, "+ " + " + ".join(labels))


@bounded_cache(256, lambda terms, tree, change: terms.footprint + tree_bytes(tree))
def _changed(tree: Call, change: str) -> Terms:
    return terms_of(updated(Formula(tree), as_formula(f"~ . {change}")))


def scope_terms(terms: Terms, scope: Any) -> TermLabels:
    """The terms of a formula or a fit, in which a dot stands for the model's own."""
    return labels_of(terms_of(updated(terms, as_formula(scope))))


def given_labels(scope: Any) -> list[str] | None:
    """The labels that a scope lists, or None if it is a formula or a fit."""
    if is_formula(scope) or hasattr(scope, "terms"):
        return None
    labels = as_vector(scope, "scope")
    if len(labels) and labels.kind != "character":
        raise RFormulaError("invalid formula", hint="'scope' must be a formula or the labels of terms.")
    return None if len(labels) == 1 and is_formula(labels.data[0]) else labels.data.tolist()


def term_of(label: str) -> Term:
    terms = labels_of(terms_of(as_formula(f"~ {label}")))
    if len(terms) != 1:
        raise RFormulaError(f"'{label}' is not a single term", span=parse(label).span, hint="Give a formula.")
    return next(iter(terms))


def bounds(terms: Terms, scope: Any) -> tuple[TermLabels, TermLabels | None]:
    """The lower and upper models of a search."""
    if scope is None:
        return {}, labels_of(terms)
    if isinstance(scope, Vector) and scope.kind == "list":
        scope = dict(zip(scope.names or ("",), scope.data))
    if not isinstance(scope, Mapping):
        return {}, scope_terms(terms, scope)
    for name in scope:
        if name not in ("lower", "upper"):
            hint = suggestion(str(name), ("lower", "upper")) or "It takes 'lower' and 'upper'."
            raise RFormulaError(f"invalid component '{name}' in 'scope'", hint=hint)
    given = {name: scope_terms(terms, bound) for name, bound in scope.items() if bound is not None}
    return given.get("lower", {}), given.get("upper")


def droppable(present: TermLabels, lower: TermLabels) -> TermLabels:
    if lacking := [label for term, label in lower.items() if term not in present]:
        raise not_included("lower", lacking)
    free = [term for term in present if term not in lower]
    interactions = [term for term in free if len(term) > 1]
    return {term: present[term] for term in free if not any(term < other for other in interactions)}


def addable(present: TermLabels, upper: TermLabels) -> TermLabels:
    absent = [term for term in upper if term not in present]
    return {
        term: upper[term] for term in absent if len(term) == 1 or not any(other < term for other in absent)
    }


def outside(present: TermLabels, upper: TermLabels) -> list[str]:
    return [label for term, label in present.items() if term not in upper] if upper else []


def not_included(bound: str, labels: Sequence[str], hint: str | None = None) -> RFormulaError:
    listed = ", ".join(f"‘{label}’" for label in labels)
    return RFormulaError(
        f"{bound} scope has term{'s' * (len(labels) > 1)} {listed} not included in model", hint=hint
    )
