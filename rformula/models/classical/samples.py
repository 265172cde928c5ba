"""The samples that a test compares, from vectors or from a formula."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.checks import require
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.design.formulas import is_formula
from rformula.design.frames import ModelFrame, TextFactor, frame_for_call
from rformula.evaluation.builtins.factors import crossed
from rformula.evaluation.call_site import CallSite, written
from rformula.models.classical.arguments import numbers, present, refuse_given
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_r, as_vector
from rformula.values.vectors import Factor, Positions, Value, Vector

_INCORRECT = "'formula' missing or incorrect"


class FormulaForm(NamedTuple):
    """The arguments of a test's formula method."""

    formula: Value
    data: Value
    subset: Any
    na_action: Value
    env: Mapping[str, Any] | None

    def dispatched(self, **vectors: Value) -> FormulaForm | None:
        """The formula method's arguments, or None if the call is one of the default method.

        `vectors` are the default method's first parameters. A formula and its data may have landed there.
        """
        first, second, *_ = vectors
        form = self
        if form.formula is None and is_formula(vectors[first]):
            form, vectors[first] = form._replace(formula=vectors[first]), None
        if form.formula is None:
            refuse_given(data=form.data, subset=form.subset, na_action=form.na_action, env=form.env)
            require(**{first: vectors[first]})
            return None
        if form.data is None:
            form = form._replace(data=vectors.pop(second if vectors[first] is None else first))
        refuse_given(**vectors)
        return form

    def frame(self, site: CallSite) -> ModelFrame:
        formula, data, subset, na_action, env = self
        return frame_for_call(site, formula, data, subset=subset, na_action=na_action, env=env)

    def frame_with_response(self, site: CallSite) -> ModelFrame:
        frame = self.frame(site)
        if frame.terms.response is None:
            raise RFormulaError(_INCORRECT, hint="It needs a response, as in y ~ group.")
        return frame


class Samples(NamedTuple):
    """One sample or two. `levels` name the two groups of a formula."""

    x: Value
    y: Value
    data_name: str
    paired: bool = False
    levels: Sequence[str] = ()


def read_samples(site: CallSite, x: Value, y: Value, form: FormulaForm, paired: bool | None) -> Samples:
    """From vectors, `y ~ group`, `y ~ 1` or `Pair(x, y) ~ 1`."""
    if (by_formula := form.dispatched(x=x, y=y)) is None:
        return Samples(x, y, written(site, "x") if y is None else written(site, "x", "y"), bool(paired))
    frame = by_formula.frame_with_response(site)
    if paired is not None:
        raise RFormulaError("cannot use 'paired' in formula method", hint='Write "Pair(before, after) ~ 1".')
    if len(frame.names) > 1:
        return split_in_two(frame)
    response = frame.in_use(frame.variables[0])
    if "Pair" not in frame.variables[0].classes:
        return Samples(response, None, frame.names[0])
    first, second = (Vector(response.kind, column) for column in response.array.T)
    return Samples(first, second, frame.names[0], paired=True)


def sample_values(samples: Samples, logical: bool, unequal: str) -> tuple[Floats, Floats | None]:
    """The values that are present. Pairs become one sample of differences, or the error `unequal`."""
    x = numbers(samples.x, "'x' must be numeric", logical)
    if samples.y is None:
        if samples.paired:
            raise RFormulaError("'y' is missing for paired test")
        return present(x), None
    y = numbers(samples.y, "'y' must be numeric", logical)
    if not samples.paired:
        return present(x), present(y)
    if len(x) != len(y):
        raise RFormulaError(unequal, hint=f"'x' has {len(x)} values and 'y' has {len(y)}.")
    return present(x - y), None


def split_in_two(frame: ModelFrame) -> Samples:
    if len(frame.names) != 2:
        raise RFormulaError(_INCORRECT, hint="It must have one grouping variable, as in y ~ group.")
    response, groups = frame.in_use(frame.variables[0]), _without_unused(_grouping(frame))
    if len(groups.levels) != 2:
        hint = f"'{frame.names[1]}' has {len(groups.levels)}."
        raise RFormulaError("grouping factor must have exactly 2 levels", hint=hint)
    x, y = (response.take_rows(np.flatnonzero(groups.codes == code)) for code in (0, 1))
    return Samples(x, y, " by ".join(frame.names), levels=groups.levels)


def _grouping(frame: ModelFrame) -> Factor:
    # A text variable's levels are already known, and finding them again would take most of the time.
    factors = [
        as_factor(each if isinstance(each, TextFactor) and frame.rows is None else frame.in_use(each))
        for each in frame.variables[1:]
    ]
    return factors[0] if len(factors) == 1 else crossed(factors, drop=True, sep=".", lex_order=False)


def _without_unused(groups: Factor) -> Factor:
    used = groups.used_levels()
    return groups if len(used) == len(groups.levels) else groups.recoded(used)


class Groups(NamedTuple):
    """Values with none missing, and the group of each."""

    values: Floats
    codes: Positions
    sizes: Positions
    data_name: str

    def means(self) -> Floats:
        return np.bincount(self.codes, self.values, len(self.sizes)) / self.sizes

    def moments(self) -> tuple[Floats, Floats]:
        """Each group's mean and variance."""
        with np.errstate(all="ignore"):
            means = self.means()
            deviations = self.values - means[self.codes]
            deviations *= deviations
            return means, np.bincount(self.codes, deviations, len(self.sizes)) / (self.sizes - 1)

    def split(self) -> list[Floats]:
        order = self.codes.astype(np.min_scalar_type(len(self.sizes))).argsort(kind="stable")
        return np.split(self.values[order], self.sizes.cumsum()[:-1])


def grouped(values: Floats, groups: Factor, data_name: str) -> Groups:
    """The complete cases, in the groups that have any."""
    if len(values) != len(groups):
        hint = f"'x' has {len(values)} values and 'g' has {len(groups)}."
        raise RFormulaError("'x' and 'g' must have the same length", hint=hint)
    codes = groups.codes.astype(np.intp)
    if not (complete := (values == values) & (codes >= 0)).all():
        values, codes = values[complete], codes[complete]
    sizes = np.bincount(codes)
    if not sizes.all():
        codes, sizes = ((sizes > 0).cumsum() - 1)[codes], sizes[sizes > 0]
    return Groups(values, codes, sizes, data_name)


def response_values(x: Value) -> Floats:
    return numbers(x, "'x' must be numeric", logical=True)


def _comparable(response: Vector, ranked: bool) -> Floats:
    """Levels and times have no arithmetic, but can be `ranked`."""
    return (
        response.data if ranked and response.kind not in ("character", "list") else response_values(response)
    )


def frame_groups(frame: ModelFrame, ranked: bool = False) -> Groups:
    if len(frame.names) < 2:
        raise RFormulaError(_INCORRECT, hint="It needs a grouping variable, as in y ~ group.")
    values = _comparable(frame.in_use(frame.variables[0]), ranked)
    return grouped(values, _grouping(frame), " by ".join(frame.names))


def listed(x: Value) -> list[Value] | None:
    """The items, if `x` is a list of samples or of fits."""
    value = None if isinstance(x, pd.Series | np.ndarray | Result) else as_r(x)
    return list(value.data) if isinstance(value, Vector) and value.kind == "list" else None


def written_list(site: CallSite) -> str:
    """Python's `[a, b]` is `c(a, b)` elsewhere, but a list of samples here."""
    text = written(site, "x")
    return f"list{text[1:]}" if site.from_python and text.startswith("c(") else text


def read_groups(site: CallSite, x: Value, g: Value, form: FormulaForm, ranked: bool = False) -> Groups:
    """From values and their groups, a list of samples or `y ~ group`."""
    if (by_formula := form.dispatched(x=x, g=g)) is not None:
        frame = by_formula.frame_with_response(site)
        if len(frame.names) != 2:
            raise RFormulaError("'formula' should be of the form response ~ group")
        groups = frame_groups(frame, ranked)
    elif (items := listed(x)) is not None:
        refuse_given(g=g)
        return _from_list(items, written_list(site))
    else:
        require(g=g)
        values = _comparable(as_vector(x, "x"), ranked)
        groups = grouped(values, as_factor(as_vector(g, "g")), written(site, "x", "g"))
    if len(groups.sizes) < 2:
        raise RFormulaError("all observations are in the same group")
    return groups


def _from_list(items: Sequence[Value], data_name: str) -> Groups:
    if len(items) < 2:
        raise RFormulaError("'x' must be a list with at least 2 elements")
    samples = [response_values(item) for item in items]
    codes = np.arange(len(samples)).repeat([len(sample) for sample in samples])
    groups = grouped(np.concatenate(samples), Factor(codes, ()), data_name)
    if len(groups.sizes) < len(samples):
        raise RFormulaError("all groups must contain data")
    return groups
