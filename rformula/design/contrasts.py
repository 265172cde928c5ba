"""How a factor's levels become columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import check_flags, one_number
from rformula.base.errors import RFormulaError, Unsupported, suggestion
from rformula.base.limits import MAX_COLUMNS, checked_size
from rformula.base.names import dotted_name
from rformula.base.options import current_options
from rformula.evaluation.builtins.polynomials import orthogonal_powers
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Function, as_function, builtin
from rformula.evaluation.matching import Supplied
from rformula.syntax.tree import Symbol
from rformula.values.coercion import as_factor, as_texts, frame_as_matrix
from rformula.values.from_python import as_vector
from rformula.values.to_python import named_matrix
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles, matrix, texts

TOO_FEW_LEVELS = "contrasts can be applied only to factors with 2 or more levels"
_SCHEMES = ("contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly")
_FORMULAIC_CLASSES = {"contr.sum": "SumContrasts", "contr.helmert": "HelmertContrasts"}
_MOST_POLYNOMIAL_LEVELS = 95
_FEW_LEVELS = 200  # more are coded sparsely


class Coding(NamedTuple):
    """One row for each level and one column for each column of the design, dense or sparse."""

    weights: Any
    names: Sequence[str] | None


def indicators(levels: Sequence[str]) -> Coding:
    if len(levels) <= _FEW_LEVELS:
        return Coding(np.eye(len(levels)), levels)
    from scipy import sparse

    return Coding(sparse.eye_array(len(levels), format="csr"), levels)


def _formulaic_weights(scheme: str, count: int) -> Any:
    from formulaic.transforms import contrasts
    from scipy import sparse

    is_sparse = count > _FEW_LEVELS and scheme != "contr.helmert"
    weights = getattr(contrasts, _FORMULAIC_CLASSES[scheme])().get_coding_matrix(
        range(count), sparse=is_sparse
    )
    return sparse.csr_array(weights) if is_sparse else weights.to_numpy()


def named_coding(scheme: str, levels: Sequence[str], base: int = 0) -> Coding:
    if scheme not in _SCHEMES:
        hint = suggestion(scheme, _SCHEMES) or f"The contrasts are {', '.join(_SCHEMES)}."
        raise RFormulaError(f"object '{scheme}' of mode 'function' was not found", hint=hint)
    count = len(levels)
    if count < 2:
        raise RFormulaError(f"contrasts not defined for {count - 1} degrees of freedom")
    if scheme == "contr.poly" and count > _MOST_POLYNOMIAL_LEVELS:
        message = "orthogonal polynomials cannot be represented accurately enough for {} degrees of freedom"
        raise RFormulaError(message.format(count - 1))
    if scheme == "contr.helmert":
        checked_size(count * (count - 1))
    if scheme == "contr.poly":
        powers = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))][: count - 1]
        return Coding(orthogonal_powers(np.arange(count, dtype=float), count - 1), powers)
    if scheme not in _FORMULAIC_CLASSES:
        # Most fits need only these, and importing formulaic would add a tenth to the time of a short program.
        others = np.delete(np.arange(count), -1 if scheme == "contr.SAS" else base)
        return Coding(indicators(levels).weights[:, others], [levels[own] for own in others.tolist()])
    return Coding(_formulaic_weights(scheme, count), None)


def default_scheme(factor: Factor) -> str:
    return current_options().contrasts[factor.ordered]


def chosen_contrasts(
    choice: Any, factor: Factor, how_many: int | None = None, as_given: bool = False
) -> Vector:
    """What R keeps as a factor's `contrasts`: the name of a scheme, or a full matrix.

    With `as_given`, as for a model's `contrasts` argument, a matrix keeps its own number of columns.
    """
    if len(factor.levels) < 2:
        raise RFormulaError(TOO_FEW_LEVELS)
    as_given = as_given and not callable(choice) and not isinstance(choice, Function)
    if isinstance(choice, Function):
        choice = choice(Environment(), texts(factor.levels))
    elif callable(choice):
        choice = choice(list(factor.levels))
    value = as_vector(choice, "contrasts")
    if value.kind == "character":
        if len(value) != 1 or value.missing()[0]:
            raise RFormulaError("numeric contrasts or contrast name expected")
        return texts([dotted_name(value.data[0])])
    if isinstance(value, Frame):
        value = frame_as_matrix(value)
    elif value.kind == "list" and _is_list_of_rows(value):
        value = matrix(np.array([row.data for row in value.data]))
    if not value.holds_numbers or value.kind == "logical":
        raise RFormulaError("numeric contrasts or contrast name expected")
    if as_given and value.dim and len(value.dim) == 2:
        how_many = value.dim[1]
    return _completed(value, factor.levels, how_many or len(factor.levels) - 1)


def _is_list_of_rows(value: Vector) -> bool:
    are_numbers = all(isinstance(row, Vector) and row.holds_numbers for row in value.data)
    return are_numbers and len(set(map(len, value.data))) == 1


def _completed(given: Vector, levels: Sequence[str], wanted: int) -> Vector:
    """Fill up too few contrasts with others that are orthogonal to them, as ?contrasts describes."""
    weights = given.array if given.dim else given.data[:, None]
    if len(weights) != len(levels):
        hint = f"The factor has {len(levels)} levels, and the matrix has {len(weights)} rows."
        raise RFormulaError("wrong number of contrast matrix rows", hint=hint)
    count, names = weights.shape[1], given.dimnames(1) if given.dim else None
    if count < wanted:
        checked_size(len(levels) ** 2)
        spanned = np.column_stack([np.ones(len(levels)), weights])
        if not np.isfinite(spanned).all():
            hint = "The contrasts must be finite numbers."
            raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)", hint=hint)
        if np.linalg.matrix_rank(spanned) <= count:
            raise RFormulaError("singular contrast matrix")
        weights = np.column_stack([weights, np.linalg.qr(spanned, mode="complete").Q[:, count + 1 :]])
        names = names and [*names, *[""] * (len(levels) - 1 - count)]
    return matrix(weights[:, :wanted], levels, names and names[:wanted])


@builtin("C")
def with_contrasts(
    object: Vector,
    contr: Supplied | None = None,
    how_many: int | None = None,
    dots: Dots = [],  # noqa: B006
    scope: Environment = Environment(),  # noqa: B008
) -> Vector:
    """R's `C`. A bare `sum` or `helmert` names a scheme, and is not evaluated."""
    factor = as_factor(object)
    if how_many is not None and how_many < 1:
        raise Unsupported("invalid 'how.many' argument", hint="There must be at least one contrast.")
    if contr is None:
        choice: Value = texts([default_scheme(factor)])
    elif isinstance(contr.node, Symbol) and f"contr.{contr.node.name}" in _SCHEMES:
        choice = texts([f"contr.{contr.node.name}"])
    else:
        choice = contr.value
    is_name = isinstance(choice, Vector) and choice.kind == "character"
    if len(factor.levels) < 2 and not dots:
        raise RFormulaError(TOO_FEW_LEVELS)
    if isinstance(choice, Function) or (is_name and (how_many or dots)):
        supplied = [
            Supplied.of(None, texts(factor.levels)),
            *(Supplied.of(d.name, d.value, d.node) for d in dots),
        ]
        choice = as_function(choice, scope).apply(supplied, scope)
    elif dots:
        raise Unsupported("unused argument", hint="Further arguments go only to a contrast function.")
    return factor.with_attributes({"contrasts": chosen_contrasts(choice, factor, how_many)})


def _levels(n: Any, too_few: str = "not enough degrees of freedom to define contrasts") -> list[str]:
    given = as_vector(n, "n")
    if len(given) != 1 or not given.holds_numbers:
        return as_texts(given).tolist()
    if not given.data[0] >= 2:
        raise RFormulaError(too_few.format(f"{given.data[0] - 1:g}"))
    return [str(level) for level in range(1, checked_size(given.data[0], MAX_COLUMNS, "levels") + 1)]


def _matrix(scheme: str, levels: list[str], contrasts: bool, base: int = 0) -> Any:
    check_flags(contrasts=contrasts)
    checked_size(len(levels) ** 2)
    weights, names = named_coding(scheme, levels, base) if contrasts else indicators(levels)
    return named_matrix(weights if isinstance(weights, np.ndarray) else weights.toarray(), levels, names)


@builtin
def contr_treatment(n: Any, base: int = 1, contrasts: bool = True) -> Any:
    """Compare each level with the `base`-th, counting from 1. `n` is a number of levels, or the levels.

    >>> from rformula import contr_treatment, rprint
    >>> rprint(contr_treatment(["a", "b", "c"]))
      b c
    a 0 0
    b 1 0
    c 0 1
    """
    levels = _levels(n)
    if not 1 <= one_number(base, "base") <= len(levels) and len(levels) > 1:
        raise RFormulaError("baseline group number out of range")
    return _matrix("contr.treatment", levels, contrasts, base=int(base) - 1)


@builtin
def contr_SAS(n: Any, contrasts: bool = True) -> Any:
    """Compare each level with the last.

    >>> from rformula import contr_SAS, rprint
    >>> rprint(contr_SAS(2))
      1
    1 1
    2 0
    """
    return _matrix("contr.SAS", _levels(n), contrasts)


@builtin
def contr_sum(n: Any, contrasts: bool = True) -> Any:
    """Effects that sum to zero over the levels.

    >>> from rformula import contr_sum, rprint
    >>> rprint(contr_sum(2))
      [,1]
    1    1
    2   -1
    """
    return _matrix("contr.sum", _levels(n), contrasts)


@builtin
def contr_helmert(n: Any, contrasts: bool = True) -> Any:
    """Compare each level with the mean of those before it.

    >>> from rformula import contr_helmert, rprint
    >>> rprint(contr_helmert(2))
      [,1]
    1   -1
    2    1
    """
    return _matrix("contr.helmert", _levels(n), contrasts)


@builtin
def contr_poly(n: Any, scores: Any = None, contrasts: bool = True) -> Any:
    """Orthogonal polynomials in the levels' `scores`, which are evenly spaced by default.

    >>> from rformula import contr_poly, rprint
    >>> rprint(contr_poly(2))
                 .L
    [1,] -0.7071068
    [2,]  0.7071068
    """
    check_flags(contrasts=contrasts)
    levels = _levels(n, "contrasts not defined for {} degrees of freedom")
    given = doubles(np.arange(len(levels))) if scores is None else as_vector(scores, "scores")
    if len(given) != len(levels):
        raise RFormulaError("'scores' argument is of the wrong length")
    if not given.holds_numbers or not np.isfinite(given.data).all() or len(set(given.data)) < len(levels):
        raise RFormulaError("'scores' must all be different numbers")
    names = named_coding("contr.poly", levels).names
    weights = orthogonal_powers(given.data, len(levels) - 1)
    if contrasts:
        return named_matrix(weights, None, names)
    powers = [f"^{degree}" for degree in range(len(levels))]
    return named_matrix(np.column_stack([np.ones(len(levels)), weights]), None, powers)
