"""R's six diagnostic panels for a fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import shorten
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, single_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.keywords import refuse_unknown
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.models.classical.arguments import numbers
from rformula.models.fits import Fit
from rformula.numerics.breaks import pretty_breaks
from rformula.numerics.distributions import qnorm
from rformula.plots import marks
from rformula.plots.canvas import (
    GUIDE,
    INK,
    Axes,
    Figure,
    Painter,
    check_texts,
    finished,
    label,
    literal,
    painted,
)
from rformula.plots.generic import draws
from rformula.plots.numbers.coordinates import checked_rounds, finite_pairs
from rformula.plots.numbers.diagnosis import Diagnosis, most_extreme, odds
from rformula.plots.numbers.predictors import single_response_fit, texts_of
from rformula.plots.numbers.quantiles import half_normal, quantile_line, theoretical_quantiles
from rformula.plots.numbers.thinning import tallest
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Argument, Call
from rformula.values.labels import Labels, label_texts, take_labels

_COOK = "Cook's distance"
_STANDARDIZED = {2, 3, 5, 6}  # the panels that have no place for a row of leverage one
_CONTOUR = {"color": GUIDE, "linestyle": "--", "linewidth": 0.9, "gid": "contour"}


@dataclass(frozen=True)
class _Panels:
    rows: Diagnosis
    names: Labels
    named_count: int
    qqline: bool
    cook_levels: Floats
    smooth_iterations: int | None
    captions: Sequence[str] | None
    main: str

    def paint(self, number: int, axes: Axes) -> None:
        axes.margins(y=0.08)
        _PANELS[number - 1](self, axes)
        if self.captions is not None:
            axes.set_title(literal(self.captions[number - 1]) if number <= len(self.captions) else "")
        if self.main:
            axes.title.set_text(f"{literal(self.main)}\n{axes.get_title()}".strip())

    @property
    def _fitted_label(self) -> str:
        return "Predicted values" if self.rows.is_glm else "Fitted values"

    @property
    def _standardized_label(self) -> str:
        return "Std. Pearson resid." if self.rows.is_glm else "Standardized residuals"

    def _cloud(self, axes: Axes, x: Floats, y: Floats) -> None:
        marks.scatter(axes, x, y)
        if self.smooth_iterations is not None:
            marks.smooth(axes, x, y, self.smooth_iterations)

    def _name(self, axes: Axes, x: Floats, y: Floats, by: Floats) -> None:
        chosen = most_extreme(by, self.named_count)
        marks.name_points(axes, x[chosen], y[chosen], label_texts(take_labels(self.names, chosen)))

    def residuals(self, axes: Axes) -> None:
        x, y = self.rows.predictions, self.rows.residuals
        self._cloud(axes, x, y)
        marks.zero_line(axes.axhline)
        ylabel = "Pearson Residuals" if self.rows.is_glm else "Residuals"
        label(axes, "Residuals vs Fitted", self._fitted_label, ylabel)
        self._name(axes, x, y, y)

    def quantiles(self, axes: Axes) -> None:
        y, distribution = self.rows.ranked, half_normal if self.rows.is_glm else qnorm
        x = theoretical_quantiles(y, distribution)
        marks.ranked_points(axes, x, y)
        if self.qqline and np.isfinite(y).any():
            marks.line_through(axes, quantile_line(y, distribution), color=GUIDE, linestyle=":")
        ylabel = "|Std. Deviance resid.|" if self.rows.is_glm else self._standardized_label
        label(axes, "Q-Q Residuals", "Theoretical Quantiles", ylabel)
        self._name(axes, x, y, y)

    def scale_location(self, axes: Axes) -> None:
        x, y = self.rows.predictions, np.sqrt(np.abs(self.rows.standardized))
        self._cloud(axes, x, y)
        axes.set_ylim(bottom=0)
        label(axes, "Scale-Location", self._fitted_label, f"√|{self._standardized_label}|")
        self._name(axes, x, y, y)

    def cook(self, axes: Axes) -> None:
        y = self.rows.cook
        x = np.arange(1.0, len(y) + 1)
        places, heights = tallest(*finite_pairs(x, y))
        axes.vlines(places, 0, heights, color=INK, linewidth=0.9, gid="spikes")
        axes.set_ylim(bottom=0)
        axes.locator_params("x", integer=True, nbins=6)
        label(axes, _COOK, "Obs. number", _COOK)
        self._name(axes, x, y, y)

    def leverage(self, axes: Axes) -> None:
        marks.zero_line(axes.axhline)
        if self.rows.has_constant_leverage:
            self._factor_levels(axes)
            return
        x, y = self.rows.leverages, self.rows.standardized
        self._cloud(axes, x, y)
        marks.zero_line(axes.axvline)
        axes.locator_params("x", nbins=6)
        self._cook_contours(axes)
        label(axes, "Residuals vs Leverage", "Leverage", self._standardized_label)
        self._name(axes, x, y, self.rows.cook)

    def _cook_contours(self, axes: Axes) -> None:
        right, (bottom, top) = min(axes.set_xlim(axes.get_xlim())[1], 1), axes.set_ylim(axes.get_ylim())
        leverages, lines = np.linspace(right / 200, right, 200), []
        for level in self.cook_levels:
            contour = self.rows.cook_contour(level, leverages)
            for side in (contour, -contour):
                lines += axes.plot(leverages, side, **_CONTOUR)
                if bottom < side[-1] < top:
                    _name_contour(axes, level, (right, side[-1]), at_top=False)
        if lines:
            axes.legend(
                lines[:1], [_COOK], loc="best", frameon=False, labelcolor=GUIDE, fontsize=marks.SMALL_TEXT
            )

    def _factor_levels(self, axes: Axes) -> None:
        cells, y = self.rows.factor_cells, self.rows.standardized
        assert cells is not None
        self._cloud(axes, cells.places, y)
        edges = np.arange(len(cells.levels) + 1) * cells.cells_in_level - 0.5
        marks.name_levels(axes, (edges[:-1] + edges[1:]) / 2, cells.levels)
        axes.vlines(edges[1:-1], 0, 1, transform=axes.get_xaxis_transform(), color="0.8", linestyle="--")
        axes.set_xlim(edges[0], edges[-1])
        title = "Constant Leverage:\n Residuals vs Factor Levels"
        label(axes, title, f"Factor Level Combinations ({cells.name})", self._standardized_label)
        self._name(axes, cells.places, y, y)

    def cook_leverage(self, axes: Axes) -> None:
        x, y = odds(self.rows.leverages), self.rows.cook
        # Equal leverages differ by rounding alone, which is nothing to smooth.
        draw = marks.scatter if self.rows.has_constant_leverage else self._cloud
        draw(axes, x, y)
        axes.update_datalim([(0, 0)])
        axes.autoscale_view()
        right, top = axes.set_xlim(left=0)[1], axes.set_ylim(bottom=0)[1]
        ticks = pretty_breaks(0, right / (1 + right))
        ticks = ticks[ticks <= right / (1 + right)]
        axes.set_xticks(odds(ticks), [format_number(tick) for tick in ticks])
        axes.set(xlabel="Leverage $h_{ii}$", ylabel=_COOK)
        axes.set_title("Cook's dist vs Leverage* $h_{ii}/(1-h_{ii})$", pad=14)
        self._residual_contours(axes, right, top)
        self._name(axes, x, y, y)

    def _residual_contours(self, axes: Axes, right: float, top: float) -> None:
        last_named = np.full(2, np.inf)
        for size in self.rows.residual_contours():
            slope = size**2 / max(self.rows.fit.rank, 1)
            at_top = slope * right > top
            end = (top / slope, top) if at_top else (right, slope * right)
            axes.plot([0, end[0]], [0, end[1]], **_CONTOUR)
            place = np.divide(end, (right, top))
            if np.abs(place - last_named).max() > 0.05:  # or the names would run together
                _name_contour(axes, size, end, at_top)
                last_named = place


_PANELS = (
    _Panels.residuals,
    _Panels.quantiles,
    _Panels.scale_location,
    _Panels.cook,
    _Panels.leverage,
    _Panels.cook_leverage,
)


def _name_contour(axes: Axes, level: float, end: tuple[float, float], at_top: bool) -> None:
    offset, ha, va = ((0, 1), "center", "bottom") if at_top else ((2, 0), "left", "center")
    style = {"color": GUIDE, "fontsize": marks.SMALL_TEXT, "annotation_clip": False, "gid": "level"}
    axes.annotate(format_number(level), end, offset, textcoords="offset points", ha=ha, va=va, **style)


def diagnostic_panels(
    x: Fit,
    which: Any = (1, 2, 3, 5),
    caption: Any = None,
    *,
    main: str = "",
    id_n: int | None = 3,
    labels_id: Any = None,
    qqline: bool = True,
    cook_levels: Any = (0.5, 1.0),
    add_smooth: bool = True,
    iter_smooth: int | None = None,
) -> list[Painter]:
    check_flags(qqline=qqline, add_smooth=add_smooth)
    check_texts(main=main)
    rows = Diagnosis(single_response_fit(x, "plot"))
    chosen, count = _chosen_panels(which, rows), len(rows.labels)
    if iter_smooth is None:
        iter_smooth = 0 if rows.is_glm else 3
    id_n = 0 if id_n is None else id_n
    panels = _Panels(
        rows,
        rows.labels if labels_id is None else texts_of(labels_id, "labels.id", count),
        int(single_number(id_n, f"'id.n' must be in {{1,..,{count}}}", 0, max(count, 3))),
        qqline,
        _cook_levels(cook_levels),
        checked_rounds(iter_smooth) if add_smooth else None,
        None if caption is None else texts_of(caption, "caption"),
        main,
    )
    for _ in _STANDARDIZED.intersection(chosen):
        rows.warn_of_exact_rows()
    return [partial(panels.paint, number) for number in chosen]


@draws(Fit)
def plot_diagnostics(
    x: Fit, *arguments: Any, sub_caption: str | None = None, ax: Any = None, **named: Any
) -> Figure:
    refuse_unknown(diagnostic_panels, named)
    if sub_caption is not None:
        check_texts(sub_caption=sub_caption)
    if not (painters := diagnostic_panels(x, *arguments, **named)):
        raise RFormulaError("no panel is left to draw", hint="Choose another with 'which'.")
    axes = painted(painters, ax)
    # The caller's own figure may hold other things, so it gets no title unasked.
    if heading := (short_call(x) if sub_caption is None and ax is None else sub_caption):
        axes.figure.suptitle(literal(heading), fontsize="medium", wrap=True)
    return finished(axes)


def _chosen_panels(which: Any, rows: Diagnosis) -> Sequence[int]:
    given = numbers(list(which) if isinstance(which, range) else which, "'which' must be in 1:6")
    if not len(given) or not np.isin(given, range(1, 7)).all():
        raise RFormulaError("'which' must be in 1:6")
    chosen = sorted(set(map(int, given)))
    if 5 in chosen and rows.has_constant_leverage and rows.factor_cells is None:
        leverage = format_number(float(np.nanmean(rows.leverages)))
        warn(
            f"hat values (leverages) are all = {leverage}\n and there are no factor predictors; no plot no. 5"
        )
        chosen.remove(5)
    return chosen


def _cook_levels(given: Any) -> Floats:
    message = "'cook.levels' must not be negative or missing"
    levels = np.empty(0) if given is None else numbers(given, message, logical=True)
    if not np.all(levels >= 0):
        raise RFormulaError(message)
    return levels[levels > 0]


def short_call(fit: Fit) -> str:
    call: Any = fit.call.tree
    formula = Argument(None, call.arguments[0].value)
    return shorten(deparse(Call(call.function, (formula,))), 80, placeholder=" ...")
