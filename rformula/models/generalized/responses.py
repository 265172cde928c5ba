"""Reading a model's response and prior weights as its family understands them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design, Rows
from rformula.design.frames import TextFactor
from rformula.models.generalized.families import Family
from rformula.models.linear.reduction import first_label
from rformula.numerics.elementary import summed
from rformula.numerics.scoring import NO_VALID_START
from rformula.numerics.variances import weighted
from rformula.values.coercion import as_numbers
from rformula.values.collation import collation_key
from rformula.values.vectors import Factor

_OUT_OF_RANGE = {
    "binomial": "y values must be 0 <= y <= 1",
    "quasibinomial": "y values must be 0 <= y <= 1",
    "poisson": "negative values not allowed for the 'Poisson' family",
    "quasipoisson": "negative values not allowed for the 'quasiPoisson' family",
    "Gamma": "non-positive values not allowed for the 'Gamma' family",
    "inverse.gaussian": "positive values only are allowed for the 'inverse.gaussian' family",
}


class Observed(NamedTuple):
    y: Floats
    weights: Floats | None  # the prior weights, which for two columns of counts include the trials
    trials: Floats | None  # of two columns of counts

    @property
    def prior_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def at(self, place: slice) -> Observed:
        y, *others = self
        return Observed(y[place], *(None if own is None else own[place] for own in others))


class Survey(NamedTuple):
    """Totals over the rows, from the pass that checks them."""

    observations: int
    total_weight: float
    weighted_sum: float
    is_binary: bool  # whether the responses are proportions, and each is 0 or 1
    is_weighted: bool
    has_several_trials: bool  # whether two columns of counts ever add up to more than one
    has_fractions: bool  # whether some count of successes or failures is not whole
    has_weighted_fractions: bool  # the same once the counts are weighted

    def merge(self, other: Survey) -> Survey:
        return Survey(
            self.observations + other.observations,
            self.total_weight + other.total_weight,
            self.weighted_sum + other.weighted_sum,
            self.is_binary and other.is_binary,
            self.is_weighted,
            self.has_several_trials or other.has_several_trials,
            self.has_fractions or other.has_fractions,
            self.has_weighted_fractions or other.has_weighted_fractions,
        )

    def warn_of_proportions(self) -> None:
        """R fits a smaller model to the proportions and prior weights, and checks them anew."""
        if self.has_weighted_fractions:
            warn("non-integer #successes in a binomial glm!")


@dataclass(frozen=True)
class Response:
    family: Family
    failure: str | None  # the first level of a factor; every other is a success

    @classmethod
    def of(cls, family: Family, design: Rows, data_class: str) -> Response:
        if data_class not in ("factor", "ordered", "character"):
            return cls(family, None)
        if not family.counts_successes:
            message = "non-numeric argument to binary operator"
            if data_class != "character":
                is_bounded = family.family in _OUT_OF_RANGE
                message = "missing value where TRUE/FALSE needed" if is_bounded else "NA/NaN/Inf in 'y'"
            hint = "The response is a factor or text, which only the binomial families take."
            raise RFormulaError(message, span=design.layout.terms.variables[0].span, hint=hint)
        return cls(family, design.reduce(_first_level, min)[1])

    def read(self, part: Design) -> Observed:
        weights, response = part.weights, part.frame.variables[0]
        if isinstance(response, Factor):
            rows = part.frame.rows
            outcomes = np.array([*(level != self.failure for level in response.levels), np.nan])
            columns = [outcomes[response.codes if rows is None else response.codes[rows]]]
        else:
            columns = part.responses
        if len(columns) == 1:
            if self.family.counts_successes and weights is not None:
                return Observed(np.where(weights == 0, 0, columns[0]), weights, None)
            return Observed(columns[0], weights, None)
        if not self.family.counts_successes:
            hint = "The response has several columns, which only the binomial families take."
            raise RFormulaError("(subscript) logical subscript too long", hint=hint)
        if len(columns) > 2:
            raise RFormulaError(
                f"for the '{self.family.family}' family, y must be a vector of 0 and 1's\n"
                "or a 2 column matrix where col 1 is no. successes and col 2 is no. failures"
            )
        trials = columns[0] + columns[1]
        proportions = np.divide(columns[0], trials, out=np.zeros(part.size), where=trials != 0)
        return Observed(proportions, trials if weights is None else trials * weights, trials)

    def survey(self, design: Rows) -> Survey:
        """Check the rows, with R's errors and warnings."""
        survey = design.reduce(self._survey, Survey.merge)
        if survey.has_fractions:
            counted = "counts" if getattr(design.layout.variables[0], "width", 1) == 2 else "#successes"
            warn(f"non-integer {counted} in a binomial glm!")
        return survey

    @np.errstate(all="ignore")
    def _survey(self, part: Design) -> Survey:
        if part.weights is not None and not part.weights.min(initial=0) >= 0:
            raise _refusal("negative weights not allowed", part, ~(part.weights >= 0), part.weights)
        y, weights, trials = self.read(part)
        if trials is None:
            self._check_range(part, y)
        is_binary = self.family.counts_successes and bool(((y == 0) | (y == 1)).all())
        successes, fractions, weighted_fractions = weighted(y, weights), False, False
        if self.family.family == "binomial" and not (is_binary and weights is None):
            weighted_fractions = _has_fractions(successes)
            fractions = weighted_fractions if trials is None else any(map(_has_fractions, part.responses))
        return Survey(
            observations=part.size if weights is None else int(np.count_nonzero(weights)),
            total_weight=part.size if weights is None else summed(weights),
            weighted_sum=summed(successes),
            is_binary=is_binary,
            is_weighted=weights is not None,
            has_several_trials=trials is not None and bool(trials.max() > 1),
            has_fractions=fractions,
            has_weighted_fractions=weighted_fractions,
        )

    def _check_range(self, part: Design, y: Floats) -> None:
        if (message := _OUT_OF_RANGE.get(self.family.family)) is None:
            return
        outside = y <= 0 if self.family.family in ("Gamma", "inverse.gaussian") else y < 0
        if self.family.counts_successes:
            outside |= y > 1
        if outside.any():
            raise _refusal(message, part, outside, y)

    def starting_means(self, y: Floats, trials: Floats | None) -> Floats:
        """The responses, moved off the ends of their range."""
        family, variance = self.family, self.family.variance_function.name
        if family.counts_successes:
            return (y + 0.5) / 2 if trials is None else (trials * y + 0.5) / (trials + 1)
        if family.family in ("poisson", "quasipoisson"):
            return y + 0.1
        if variance != "constant":
            return y.clip(0.001, 0.999) if variance == "mu(1-mu)" else y + 0.1 * (y == 0)
        is_outside = (family.link == "log" and y.min() <= 0) or (family.link == "inverse" and not y.all())
        if family.family == "gaussian" and is_outside:
            raise RFormulaError(NO_VALID_START, hint=f"Some responses have no {family.link}.")
        return y


def _has_fractions(counts: Floats) -> bool:
    return bool(np.abs(counts - np.rint(counts)).max() > 1e-3)


def _first_level(part: Design) -> tuple[Any, str]:
    """The first level in use, after its place in the order of all the parts' levels."""
    response = part.frame.variables[0]
    assert isinstance(response, Factor)
    level = response.used_levels(part.frame.rows)[0]
    return collation_key(level) if isinstance(response, TextFactor) else response.levels.index(level), level


def _refusal(message: str, part: Design, flagged: np.ndarray, values: Floats) -> RFormulaError:
    return RFormulaError(message, hint=f"Row {first_label(part, flagged)} has {values[flagged][0]:g}.")


def given_start(part: Design, name: str) -> Floats | None:
    """The `etastart` or `mustart` of the rows in use."""
    given = part.frame.extras.get(name)
    if given is not None and len(given) != given.row_count:
        raise RFormulaError(f"invalid '{name}' argument", hint="It needs one number for each row.")
    return None if given is None else as_numbers(part.frame.in_use(given))
