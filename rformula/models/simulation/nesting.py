"""Whether one linear model lies inside another, and what the larger one adds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.reduction import first_label
from rformula.numerics.least_squares import RANK_TOLERANCE, solve
from rformula.numerics.triangles import merged, upper_triangle
from rformula.values.labels import label_texts

_BLOCK_VALUES = 1 << 19
_ROUNDING = 1e-12
_NOT_NESTED = "models are not nested"


@dataclass(frozen=True, eq=False)
class Extension:
    """The columns that extend the reduced model to the full one, and the directions that they add."""

    names: tuple[str, ...]
    only_appends: bool  # the full model's other columns span the reduced model
    estimates: Floats
    null_values: Floats  # zero, unless an offset of the reduced model fixes them elsewhere
    factor: Floats  # triangular: takes their coefficients to effects along orthonormal directions
    full_factor: Floats  # the R of the full model's QR decomposition
    directions: Floats  # in the coordinates of its Q

    def effects(self, coefficients: Floats) -> Floats:
        """How far these coefficients take the mean out of the reduced model, along each direction."""
        return self.factor @ (coefficients - self.null_values)


def extension(reduced: LinearModel, full: LinearModel) -> Extension:
    """Nesting is a matter of the spaces that the columns span, whatever their names."""
    joint = _joint_factor(reduced, full, *_matched_rows(reduced, full))
    _check_inside(joint, reduced, full)
    larger, smaller, offset = np.split(joint[: full.rank], [full.rank, full.rank + reduced.rank], axis=1)
    columns = np.hstack([smaller, larger])
    tolerance = min(fit.setup.settings.get("tol", RANK_TOLERANCE) for fit in (reduced, full))
    kept = solve(upper_triangle(columns.copy()), columns.shape[1], tolerance, full.rank).kept
    added = [column - reduced.rank for column in kept if column >= reduced.rank]
    if len(added) != full.rank - reduced.rank:
        raise RFormulaError("singular fit encountered", hint="The added columns are all but aliased.")
    rotation, factor = np.linalg.qr(columns[:, kept])
    directions, factor = rotation[:, reduced.rank :], factor[reduced.rank :, reduced.rank :]
    means = np.hstack([larger @ full.solution.estimates, offset])
    estimates, null_values = solve_triangular(factor, directions.T @ means).T
    null_values[np.abs(null_values * factor.diagonal()) <= _ROUNDING * np.linalg.norm(offset)] = 0
    names = tuple(np.take(full.kept_names, added).tolist())
    leaks = np.linalg.norm(directions.T @ np.delete(larger, added, axis=1), axis=0)
    only_appends = bool(np.all(leaks <= RANK_TOLERANCE * np.delete(np.linalg.norm(larger, axis=0), added)))
    return Extension(names, only_appends, estimates, null_values, factor, larger, directions)


def rows_with_weight(design: Design) -> Design:
    """The design without its rows of weight zero, which play no part in a fit."""
    weights = design.weights
    return design if weights is None or weights.all() else design.only(np.flatnonzero(weights))


def _matched_rows(reduced: LinearModel, full: LinearModel) -> tuple[Design, Design]:
    """The two designs with their rows in one order, if they have the same rows, response and weights."""
    smaller, larger = reduced.design.in_memory(), full.design.in_memory()
    ours, theirs = smaller.frame.labels, larger.frame.labels
    if not ours.equals(theirs):
        order = ours.get_indexer(theirs) if ours.is_unique and theirs.is_unique else None
        if order is None or len(ours) != len(theirs) or order.min() < 0:
            raise _different_rows(ours, theirs)
        smaller = smaller.only(order)
    weights = [1.0 if own.weights is None else own.weights for own in (smaller, larger)]
    if (differs := _differs(*weights)).any():
        hint = f"They differ in row {first_label(larger, differs)}."
        raise RFormulaError("models were not fitted with the same weights", hint=hint)
    smaller, larger = rows_with_weight(smaller), rows_with_weight(larger)
    if (differs := _differs(smaller.responses[0], larger.responses[0])).any():
        first, second = (fit.terms.variable_labels[0] for fit in (reduced, full))
        hint = f"The reduced model's {first} is not the full model's {second}"
        raise RFormulaError(
            "models were not fitted to the same response",
            hint=f"{hint} in row {first_label(larger, differs)}.",
        )
    return smaller, larger


def _differs(first: Floats | float, second: Floats | float) -> np.ndarray:
    return np.abs(np.subtract(first, second)) > _ROUNDING * np.abs(second)


def _different_rows(reduced: pd.Index, full: pd.Index) -> RFormulaError:
    advice = "Given the formulas and data=, f_test() uses the rows that both can."
    if len(reduced) != len(full):
        hint = f"They have {len(reduced)} and {len(full)} rows. {advice}"
        return RFormulaError("models were not all fitted to the same size of dataset", hint=hint)
    lacking = label_texts(full[~full.isin(reduced)][:1])
    cause = f"Row {lacking[0]} is only in the full model." if lacking else "Their labels repeat differently."
    return RFormulaError("models were not fitted to the same rows", hint=f"{cause} {advice}")


def _joint_factor(reduced: LinearModel, full: LinearModel, smaller: Design, larger: Design) -> Floats:
    """The triangular factor of the full model's columns, the reduced model's, and the change of offset."""
    first, second = (0.0 if own.offset is None else own.offset for own in (smaller, larger))
    shift = np.broadcast_to((first - second) * _differs(first, second), larger.size)
    if not shift.any() and (shared := _shared_columns(reduced, full, smaller, larger)) is not None:
        factor = full.solution.factor
        return np.hstack([factor, factor[:, shared], np.zeros((full.rank, 1))])
    width = full.rank + reduced.rank + 1
    factor, step = np.zeros((width, width)), max(_BLOCK_VALUES // width, width)
    for start in range(0, larger.size, step):
        rows = np.arange(start, min(start + step, larger.size))
        ours = smaller.only(rows).matrix()[:, reduced.solution.kept]
        block = np.column_stack([larger.only(rows).matrix()[:, full.solution.kept], ours, shift[rows]])
        if larger.weights is not None:
            block *= np.sqrt(larger.weights[rows, None])
        factor = merged(factor, block)
    return factor


def _shared_columns(
    reduced: LinearModel, full: LinearModel, smaller: Design, larger: Design
) -> list[int] | None:
    """Where the reduced model's columns are among the full model's, if all are. It saves a factorisation."""
    places = {name: place for place, name in enumerate(full.kept_names)}
    if not places.keys() >= set(reduced.kept_names):
        return None
    shared = [places[name] for name in reduced.kept_names]
    # Names prove nothing, but columns that agree in an arbitrary combination agree one by one.
    combination = np.random.default_rng(0).uniform(1, 2, reduced.rank)
    combination /= np.linalg.norm(reduced.solution.factor, axis=0)
    ours, theirs = np.zeros(smaller.layout.width), np.zeros(larger.layout.width)
    ours[reduced.solution.kept] = theirs[[full.solution.kept[place] for place in shared]] = combination
    mixed = smaller.times(ours)
    return shared if np.abs(mixed - larger.times(theirs)).max() <= _ROUNDING * np.abs(mixed).max() else None


def _check_inside(joint: Floats, reduced: LinearModel, full: LinearModel) -> None:
    whole, outside = (np.linalg.norm(rows[:, full.rank :], axis=0) for rows in (joint, joint[full.rank :]))
    *escapes, offset_escapes = outside > RANK_TOLERANCE * whole
    if any(escapes):
        name = reduced.kept_names[escapes.index(True)]
        hint = f"The reduced model's column '{name}' is not a combination of the full model's columns."
        swapped = " Give the smaller model first." * (reduced.rank > full.rank)
        raise RFormulaError(_NOT_NESTED, hint=hint + swapped)
    if offset_escapes:
        hint = "Their offsets differ by more than a combination of the full model's columns."
        raise RFormulaError(_NOT_NESTED, hint=hint)
    if reduced.rank >= full.rank:
        hint = "The two span the same space, so there is nothing to test."
        raise RFormulaError("the full model adds nothing to the reduced model", hint=hint)
