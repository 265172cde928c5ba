"""Which columns a formula gives for variables of given types and levels. No data is seen here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from rformula.base.caches import bounded_cache, text_bytes
from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_COLUMNS, MAX_SPARSE_COLUMNS
from rformula.design.contrasts import Coding, indicators, named_coding
from rformula.design.terms import INTERCEPT, Terms
from rformula.values.vectors import Positions, Vector

_LARGEST_DENSE_CODING = 100_000


class Numeric(NamedTuple):
    width: int = 1
    names: tuple[str, ...] | None = None


class Categorical(NamedTuple):
    levels: tuple[str, ...]
    contrasts: str | Vector  # the name of a scheme, or a matrix


class TermLayout(NamedTuple):
    """Each column of a term is a product of numeric columns, times a weight for the row's cell."""

    factors: tuple[int, ...]  # the variables whose levels make the cells, the first varying fastest
    coding: Any  # cells × weights
    products: tuple[tuple[tuple[int, int], ...], ...]  # each as (variable, column of it) pairs
    columns: Positions  # products × weights: the place of each in the design


@dataclass(frozen=True, eq=False)
class Layout:
    terms: Terms
    variables: tuple[Numeric | Categorical, ...]
    parts: tuple[TermLayout, ...]  # the intercept first, if there is one
    column_names: tuple[str, ...]
    assign: tuple[int, ...]  # each column's term, counting from 1, with 0 for the intercept

    @property
    def width(self) -> int:
        return len(self.column_names)

    @cached_property
    def factors(self) -> dict[int, Categorical]:
        return {i: variable for i, variable in enumerate(self.variables) if isinstance(variable, Categorical)}

    @cached_property
    def footprint(self) -> int:
        """About how many bytes a cache keeps alive by holding the layout."""
        codings = sum(500 if part.coding is None else 12 * part.coding.size for part in self.parts)
        levels = sum(text_bytes(own.levels) + 8 * len(own.contrasts) for own in self.factors.values())
        return self.terms.footprint + text_bytes(self.column_names) + codings + levels


def layout_of(terms: Terms, variables: tuple[Numeric | Categorical, ...], sparse: bool = False) -> Layout:
    return _layout(_Identity(terms), variables, sparse)


class _Identity(NamedTuple):
    """Equal formulas can have different terms, so the cache goes by the object."""

    terms: Terms

    def __hash__(self) -> int:
        return id(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.terms is other.terms


@bounded_cache(128, lambda layout, *_: layout.footprint)
def _layout(key: _Identity, variables: tuple[Numeric | Categorical, ...], sparse: bool) -> Layout:
    terms = key.terms
    reduced = reduced_factors(terms, variables)
    _check_width(terms, variables, MAX_SPARSE_COLUMNS if sparse else MAX_COLUMNS)
    parts = [TermLayout((), None, ((),), np.zeros((1, 1), np.intp))] if terms.intercept else []
    names, assign = [INTERCEPT] * terms.intercept, [0] * terms.intercept
    for number, (members, flags) in enumerate(zip(terms.members, reduced), start=1):
        if number == terms.response_term:
            continue
        codings = {
            member: _coding(variable, flag)
            for member, flag in zip(members, flags)
            if isinstance(variable := variables[member], Categorical)
        }
        labels = [_labels(terms.variable_labels[m], variables[m], codings.get(m)) for m in members]
        parts.append(_term_layout(members, codings, [len(own) for own in labels], len(names)))
        names += [":".join(reversed(pieces)) for pieces in product(*reversed(labels))]
        assign += [number] * (len(names) - len(assign))
    return Layout(terms, variables, tuple(parts), tuple(names), tuple(assign))


def reduced_factors(terms: Terms, variables: Sequence[Numeric | Categorical]) -> list[list[bool]]:
    """Which factors take contrasts. With no intercept, the first factor takes indicators in its place."""
    flags = [list(own) for own in terms.takes_contrasts]
    if not terms.intercept:
        for members, own in zip(terms.members, flags):
            for place, member in enumerate(members):
                if member != terms.response and isinstance(variables[member], Categorical):
                    own[place] = False
                    return flags
    return flags


def term_widths(terms: Terms, variables: Sequence[Numeric | Categorical]) -> list[int]:
    """How many columns each term gives, found without making them."""

    def width(variable: Numeric | Categorical, takes_contrasts: bool) -> int:
        return variable.width if isinstance(variable, Numeric) else len(variable.levels) - takes_contrasts

    pairs = zip(terms.members, reduced_factors(terms, variables))
    return [prod(map(width, (variables[m] for m in members), own)) for members, own in pairs]


def _check_width(terms: Terms, variables: Sequence[Numeric | Categorical], limit: int) -> None:
    widths = term_widths(terms, variables)
    if sum(widths) > limit:
        widest = widths.index(max(widths))
        raise RFormulaError(
            f"the design would have {sum(widths) + terms.intercept:,} columns, and the limit is {limit:,}",
            span=terms.variables[terms.members[widest][-1]].span,
            hint=f"The term {terms.term_labels[widest]} gives {widths[widest]:,} of them.",
        )


def _coding(variable: Categorical, takes_contrasts: bool) -> Coding:
    if not takes_contrasts:
        return indicators(variable.levels)
    if isinstance(variable.contrasts, str):
        return _scheme_coding(variable.contrasts, variable.levels)
    return Coding(variable.contrasts.array, variable.contrasts.dimnames(1))


@bounded_cache(128, lambda coding, _, levels: 12 * coding.weights.size + text_bytes(levels))
def _scheme_coding(scheme: str, levels: tuple[str, ...]) -> Coding:
    return named_coding(scheme, levels)


def _labels(label: str, variable: Numeric | Categorical, coding: Coding | None) -> list[str]:
    """A variable's part in the names of its columns."""
    if coding is not None:
        return [f"{label}{suffix}" for suffix in coding.names or range(1, coding.weights.shape[1] + 1)]
    assert isinstance(variable, Numeric)
    if variable.width == 1:
        return [label]
    return [f"{label}{suffix}" for suffix in variable.names or range(1, variable.width + 1)]


def _term_layout(
    members: tuple[int, ...], codings: dict[int, Coding], widths: list[int], first: int
) -> TermLayout:
    numeric = [axis for axis, member in enumerate(members) if member not in codings]
    coded = [axis for axis, member in enumerate(members) if member in codings]
    choices = [[(members[axis], column) for column in range(widths[axis])] for axis in numeric]
    products = tuple(product(*choices))
    # In R's order the first variable varies fastest.
    places = np.arange(first, first + prod(widths)).reshape(widths, order="F")
    weight_count = prod(widths[axis] for axis in coded)
    columns = places.transpose([*numeric, *reversed(coded)]).reshape(len(products), weight_count)
    coding = reduce(_crossed, (own.weights for own in codings.values())) if codings else None
    return TermLayout(tuple(codings), coding, products, columns)


def _crossed(fast: Any, slow: Any) -> Any:
    from scipy import sparse

    dense = isinstance(fast, np.ndarray) and isinstance(slow, np.ndarray)
    if dense and fast.size * slow.size <= _LARGEST_DENSE_CODING:
        return np.kron(slow, fast)
    return sparse.kron(sparse.csr_array(slow), sparse.csr_array(fast), format="csr")
