"""The bridge to formulaic: R's terms as its Terms, and R's design as its ModelSpec and ModelMatrix.

This is the only module that leans on names which formulaic does not export.
"""

from __future__ import annotations

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from formulaic import ModelMatrix, ModelSpec, SimpleFormula
from formulaic.materializers import FormulaMaterializer
from formulaic.materializers.base import EncodedTermStructure
from formulaic.materializers.types import EvaluatedFactor, FactorValues, ScopedFactor, ScopedTerm
from formulaic.parser.types import Factor, FormulaParser, Term
from formulaic.parser.types.ordered_set import OrderedSet
from formulaic.utils.structured import Structured
from formulaic.utils.variables import Variable

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError
from rformula.design.designs import Design
from rformula.design.formulas import as_formula, names_in
from rformula.design.layout import Layout
from rformula.design.replay import Blueprint
from rformula.design.terms import Terms, terms_of
from rformula.syntax.tree import Node
from rformula.values.from_python import as_r
from rformula.values.to_python import matrix_frame, named_matrix, with_r_attributes
from rformula.values.vectors import integers, r_list

_NA_ACTIONS = {"drop": "na.omit", "raise": "na.fail", "ignore": "na.pass"}


def formulaic_terms(terms: Terms) -> list[Term]:
    """Every variable is a lookup, so that formulaic never takes R's text for Python."""
    factors = [Factor(name, eval_method="lookup") for name in terms.variable_names]
    intercept = [Term([Factor("1", eval_method="literal")])] if terms.intercept else []
    return intercept + [Term(factors[member] for member in members) for members in terms.members]


@dataclass
class RFormulaParser(FormulaParser):
    """R's term algebra as a formulaic parser. A dot stands for the names in the parser's context."""

    operator_resolver: Any = field(default=None)

    def get_tokens_from_formula(self, formula: str, *, context: MutableMapping[str, Any]) -> Any:
        return formula

    def get_ast_from_tokens(self, tokens: Any, *, context: MutableMapping[str, Any]) -> Any:
        return as_formula(tokens)

    def get_terms_from_ast(self, ast: Any, *, context: MutableMapping[str, Any]) -> Structured:
        terms = terms_of(ast, tuple(context) or None)
        right = OrderedSet(formulaic_terms(terms))
        if terms.response is None:
            return Structured(right)
        return Structured(lhs=OrderedSet([Term([Factor(terms.variable_names[0])])]), rhs=right)


@dataclass(frozen=True)
class _Replayed:
    """Holds the blueprint in a spec. Unpickling it imports this module, which registers the materializer."""

    blueprint: Blueprint


def spec_of(blueprint: Blueprint, output: str = "pandas") -> ModelSpec:
    shared = _bare_spec(blueprint.layout, frozenset(blueprint.scope.variables), output)
    spec = object.__new__(ModelSpec)  # a copy, without checking every field again
    vars(spec).update(vars(shared), transform_state={"rformula": _Replayed(blueprint)})
    return spec


@bounded_cache(64, lambda _, layout, *settings: 2 * layout.footprint)
def _bare_spec(layout: Layout, from_caller: frozenset[str], output: str) -> ModelSpec:
    terms = layout.terms
    columns: dict[int, list[str]] = {}
    for number, name in zip(layout.assign, layout.column_names):
        columns.setdefault(number, []).append(name)
    members = [(), *terms.members] if terms.intercept else terms.members
    structure = []
    for number, (term, own) in enumerate(zip(formulaic_terms(terms), members), start=not terms.intercept):
        scoped = [
            _scoped(factor, terms.variables[member], from_caller) for factor, member in zip(term.factors, own)
        ]
        structure.append(EncodedTermStructure(term, [ScopedTerm(scoped)], columns.get(number, [])))
    return ModelSpec(
        formula=SimpleFormula([row.term for row in structure], _ordering="none"),
        materializer=RMaterializer.REGISTER_NAME,
        output=output,
        structure=structure,
    )


def _scoped(factor: Factor, expression: Node, from_caller: frozenset[str]) -> ScopedFactor:
    sources = {name: "context" if name in from_caller else "data" for name in names_in(expression)}
    variables = {Variable(name, roles=["value"], source=source) for name, source in sources.items()}
    return ScopedFactor(EvaluatedFactor(factor, FactorValues(None), variables))


class RMaterializer(FormulaMaterializer):
    """Replays the spec of `model_matrix` on new data."""

    REGISTER_NAME = "rformula"
    REGISTER_OUTPUTS = ("pandas", "numpy", "sparse")
    REGISTER_PRECEDENCE = 0

    @FormulaMaterializer.override
    @classmethod
    def SUPPORTS_INPUT(cls, data: Any) -> bool:
        return False  # never chosen for formulaic's own formulas

    @FormulaMaterializer.override
    def get_model_matrix(
        self, spec: Any, drop_rows: set[int] | None = None, **spec_overrides: Any
    ) -> ModelMatrix:
        spec = ModelSpec.from_spec(spec, **spec_overrides)
        if "rformula" not in getattr(spec, "transform_state", ()):
            raise RFormulaError("this spec was not made by rformula", hint="Make one with model_matrix().")
        blueprint = spec.transform_state["rformula"].blueprint
        design = blueprint.replay(self.data, _NA_ACTIONS[spec.na_action.value])
        if drop_rows is not None:  # formulaic shares this set among the matrices of one call
            drop_rows.update(() if design.frame.omitted is None else design.frame.omitted.tolist())
            design = blueprint.coded(design.frame.without(np.array(sorted(drop_rows), np.intp)))
        return materialized(design, spec)

    # formulaic's steps for one factor at a time. A spec here is always replayed whole.
    _encode_constant = _encode_categorical = _encode_numerical = _combine_columns = None


def materialized(design: Design, spec: ModelSpec) -> ModelMatrix:
    layout = design.layout
    chosen = _chosen_columns(layout, spec)
    if spec.output == "sparse":
        return ModelMatrix(design.whole.sparse()[:, chosen], spec)
    values = design.matrix()[:, chosen]
    if spec.output == "numpy":
        return ModelMatrix(values, spec)
    schemes = {
        design.frame.names[position]: as_r(factor.contrasts) for position, factor in layout.factors.items()
    }
    attributes = {"assign": integers(np.array(layout.assign)[chosen])}
    if schemes:
        attributes["contrasts"] = r_list(schemes.values(), list(schemes))
    # Only an infinity times zero makes a NaN, and only then must the cells be copied to tell it from NA.
    has_infinity = any(own.kind == "double" and np.isinf(own.stored).any() for own in design.variables)
    frame = (named_matrix if has_infinity else matrix_frame)(values, design.frame.labels, spec.column_names)
    return ModelMatrix(with_r_attributes(frame, attributes), spec)


def _chosen_columns(layout: Layout, spec: ModelSpec) -> slice | list[int]:
    """A spec that formulaic has cut down to some of its terms gives their columns alone."""
    if tuple(spec.column_names) == layout.column_names:
        return slice(None)
    own, first = formulaic_terms(layout.terms), 0 if layout.terms.intercept else 1
    numbers = [first + own.index(term) for term in spec.terms]
    return [column for number in numbers for column, term in enumerate(layout.assign) if term == number]
