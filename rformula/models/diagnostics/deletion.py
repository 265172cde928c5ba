"""What leaving out each row would do to a fit, from one pass over the rows and no refitting."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from sys import float_info
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, invalid_argument, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.diagnostics.leverages import leverages
from rformula.models.fits import NO_COLUMNS, Fit, checked_fit
from rformula.models.generalized.fit import is_generalized
from rformula.models.generics import deviance
from rformula.models.linear.multivariate import MultivariateModel
from rformula.values.from_python import as_r, as_vector
from rformula.values.labels import label_texts
from rformula.values.to_python import matrix_frame, named_matrix, named_series, plain_array
from rformula.values.vectors import Mask, Positions, Vector, matrix

_NO_WEIGHT = -1  # in place of a leverage, it marks a row to leave out of the results


class WeightedRows(NamedTuple):
    weights: Floats | None  # those of the least-squares problem that the fit solved
    residuals: Floats  # a row for each response, or the deviance residuals and then Pearson's


def lacks_names(fit: Fit) -> bool:
    """R's deviance residuals of a saturated fit are plain zeros, and what is built on them has no names."""
    return is_generalized(fit) and not fit.df_residual


def require_rank(fit: Fit) -> None:
    if not fit.rank:
        raise RFormulaError(NO_COLUMNS)


def weighted_rows(fit: Any, part: Design) -> WeightedRows:
    if not is_generalized(fit):
        return WeightedRows(part.weights, fit.residuals_of(part, weighted=True))
    residuals = [fit.residuals_of(part, kind) for kind in ("deviance", "pearson")]
    return WeightedRows(fit.rows_of(part).working_weights, np.array(residuals))


@dataclass(frozen=True, eq=False)
class Deletions:
    """The last axis of each array runs over the rows. One that `na.exclude` put back has no leverage."""

    fit: Any
    labels: pd.Index
    hat: Floats
    residuals: Floats  # weighted, and for a generalised model the deviance residuals
    pearson: Floats
    changes: Floats | None  # a row for each coefficient that is not aliased
    given_sigma: Floats | None = None
    order: Positions | None = None  # in which R shows the rows, where that is not the data's

    @property
    def deviance(self) -> Any:
        """Shaped to combine with the residuals."""
        total = np.asarray(deviance(self.fit), float)
        return total[:, None] if total.ndim else total

    @property
    def scale(self) -> Any:
        return np.sqrt(self.deviance / self.fit.df_residual)

    @cached_property
    def sigma(self) -> Floats:
        """The residual standard deviation without each row."""
        if self.given_sigma is not None:
            return self.given_sigma
        if not self.fit.rank:  # R does not go through the rows of an empty model
            return np.full(self.residuals.shape, self.scale)
        with np.errstate(all="ignore"):
            own = np.where(self.hat < 1, np.square(self.residuals) / (1 - self.hat), 0)
            if self.fit.rounds_as_r or lacks_names(self.fit):
                left = np.nancumsum(np.square(self.residuals), axis=-1)[..., -1:] - own
            else:  # a linear fit with one degree of freedom has none without the row
                left = (self.deviance - own) * (self.fit.df_residual != 1 or is_generalized(self.fit))
            sigma = np.sqrt(left / (self.fit.df_residual - 1)) + 0.0
            if self.fit.design.omitted_count:  # R then fills every gap, and not only those of missing rows
                sigma = np.where(np.isnan(sigma), self.scale, sigma)
        return sigma

    @property
    def shown_labels(self) -> pd.Index:
        return self.labels if self.order is None else self.labels[self.order]

    def shown(self, values: Floats) -> Floats:
        return values if self.order is None else values[..., self.order]

    def labelled(self, values: Floats, is_pearson: bool = False) -> Any:
        values = self.shown(values)
        if lacks_names(self.fit) and not is_pearson:
            return plain_array(values)
        if values.ndim == 1:
            return named_series(values, self.shown_labels)
        return named_matrix(values.T, self.shown_labels, self.fit.response_names)

    def like_residuals(self, values: Floats, is_pearson: bool = False) -> Any:
        """With a scaled response's attributes, which R loses in picking the rows that have weight."""
        labelled = self.labelled(values, is_pearson)
        is_plain = values.ndim == 1 and not is_generalized(self.fit) and not self.fit.is_weighted
        return self.fit.like_response(labelled, padded=True) if is_plain else labelled

    def by_coefficient(self, values: Floats) -> pd.DataFrame:
        # Only a NaN needs the copy in which it is told from NA.
        as_frame = named_matrix if np.isnan(values).any() else matrix_frame
        labels = None if lacks_names(self.fit) else self.shown_labels
        return as_frame(self.shown(values).T, labels, self.fit.kept_names)

    def per_row(self, value: Any, argument: str) -> Floats:
        """A caller's own number for each row, or one for all. Its labels tell if it is in R's order."""
        given = as_vector(value, argument)
        if not given.holds_numbers or given.row_count not in (1, len(self.hat)):
            hint = f"It needs one number for each of the {len(self.hat)} rows."
            raise RFormulaError(f"invalid '{argument}' argument", hint=hint)
        values, labels = np.array(given.array.T), given.row_labels
        if self.order is None or labels is None:
            return values
        is_shown = list(label_texts(labels)) == list(label_texts(self.shown_labels))
        return values[..., self.order.argsort()] if is_shown else values

    def with_residuals(self, res: Any) -> Deletions:
        if res is None:
            return self
        residuals = self.per_row(res, "res")
        return replace(self, residuals=residuals, pearson=residuals, given_sigma=self.sigma)


def deletions(model: Any, generic: str, infl: Any = None, with_changes: bool = False) -> Deletions:
    """`infl` is a result of `influence`, whose numbers then take the place of the fit's own."""
    fit = checked_fit(model, generic)
    several = isinstance(fit, MultivariateModel)
    if several and with_changes:
        hint = "Fit each response by itself."
        raise Unsupported('changes in the coefficients are not implemented for "mlm" models', hint=hint)
    measured = fit.design.per_row(lambda part: _measured(fit, part, with_changes))
    values, labels = measured.array.T, measured.row_labels
    assert isinstance(labels, pd.Index)
    order = None
    if (unweighted := values[0] == _NO_WEIGHT).any():
        order = _padded_order(np.isnan(values[0]), unweighted)
        values, labels = values[:, ~unweighted], labels[~unweighted]
    end = len(values) - with_changes * fit.rank
    if fit.design.omitted_count:
        excluded = np.isnan(values[0])
        values[0, excluded] = values[end:, excluded] = 0
        if lacks_names(fit) and deviance(fit) < 0:  # R takes its root, to fill the gaps in `sigma`
            warn("NaNs produced")
    _zap(values, end)
    residuals, pearson = (values[1:end],) * 2 if several else (values[1], values[end - 1])
    found = Deletions(fit, labels, values[0], residuals, pearson, values[end:] if with_changes else None)
    if order is not None and labels.is_unique and not lacks_names(fit):  # only labels tell the order
        found = replace(found, order=order)
    return found if infl is None else _overridden(found, infl)


def _padded_order(excluded: Mask, unweighted: Mask) -> Positions | None:
    """R drops the rows of no weight, and only then puts the excluded ones back at their old numbers."""
    places, is_gap = np.flatnonzero(excluded), excluded[~unweighted]
    if not len(places):
        return None
    if places[-1] >= (size := len(is_gap)):
        message = f"'names' attribute [{places[-1] + 1}] must be the same length as the vector [{size}]"
        raise RFormulaError(message, hint="Leave out the rows of weight zero, or use na.omit.")
    return np.insert(np.flatnonzero(~is_gap), places - np.arange(len(places)), np.flatnonzero(is_gap))


def _zap(values: Floats, end: int) -> None:
    """As in R, a residual that is rounding beside the median one is zero, and changes no coefficient."""
    sizes, rounding = np.abs(values[1]), 100 * float_info.epsilon
    if len(sizes) and np.fmin.reduce(sizes) < rounding * np.fmax.reduce(sizes):
        zapped = sizes < rounding * np.nanmedian(sizes)
        values[1, zapped] = values[end:, zapped] = 0


@np.errstate(all="ignore")
def _measured(fit: Fit, part: Design, with_changes: bool) -> Vector:
    """For each row: its leverage, its residuals, and the changes in the coefficients."""
    weights, residuals = weighted_rows(fit, part)
    end = 1 + len(residuals)
    values = np.empty((end + with_changes * fit.rank, part.size))
    values[1:end] = residuals
    for rows, hat, pulls in leverages(fit, part, weights, with_changes):
        values[0, rows] = hat
        if pulls is not None:
            pulls *= np.where(hat < 1, values[1, rows] / (1 - hat), 0)
            values[end:, rows] = pulls
    if not is_generalized(fit) and not fit.rounds_as_r:
        values[1:end, values[0] == 1] = 0  # the fit passes through such a row
    if weights is not None:
        values[0, weights == 0] = _NO_WEIGHT
    return matrix(values.T)


def _overridden(found: Deletions, infl: Any) -> Deletions:
    if not isinstance(infl, Mapping) and isinstance(listed := as_r(infl), Vector) and listed.kind == "list":
        infl = listed.by_name()
    if not isinstance(infl, Mapping) or "hat" not in infl:
        raise invalid_argument("infl", "a result of influence()")
    fields = {"hat": "hat", "sigma": "given_sigma", "wt.res": "residuals", "dev.res": "residuals"}
    fields |= {"pear.res": "pearson", "coefficients": "changes"}
    given: dict[str, Any] = {
        field: found.per_row(infl[name], "infl")
        for name, field in fields.items()
        if infl.get(name) is not None
    }
    return replace(found, **given)
