"""The picture of an F test: its two kinds of error, and the coefficients that chance alone gives."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import unused_argument
from rformula.base.numbers import Floats
from rformula.models.simulation.f_tests import FTest
from rformula.plots.canvas import ACCENT, COOL, GUIDE, INK, Axes, Figure, axes_for, finished, label
from rformula.plots.generic import draws
from rformula.plots.numbers.densities import Densities, f_densities

_DRAWS, _SEED = 10_000, 1
_HEADROOM = 1.35  # for the legend


@draws(FTest)
def plot_f_test(
    test: FTest,
    coefficients: Any = None,
    sigma: float | None = None,
    nsim: int = _DRAWS,
    seed: int | None = _SEED,
    term: str | None = None,
    ax: Any = None,
) -> Figure:
    """The density of F, and a histogram of `nsim` simulated values of the added coefficient `term`.

    `coefficients` and `sigma` give an alternative, as in `power`, which is drawn beside the null hypothesis.
    `term` is by default the first added coefficient. `ax` is two axes, or one for the density alone.

    >>> from rformula import f_test
    >>> from rformula.datasets import cars
    >>> [axes.get_xlabel() for axes in f_test("dist ~ 1", "dist ~ speed", cars).plot(1.5).axes]
    ['F', 'Coefficient of speed']
    """
    place = 0 if term is None else test.added.index(choose(term, test.added, "term"))
    noncentrality = None if coefficients is None else test.noncentrality(coefficients, sigma)
    power = None if coefficients is None else test.power(coefficients, sigma)
    if ax is not None and np.size(ax) == 1:
        idle = {"term": term is not None, "nsim": nsim != _DRAWS, "seed": seed != _SEED}
        idle["sigma"] = sigma is not None and coefficients is None
        if name := next(filter(idle.get, idle), None):
            raise unused_argument(name, hint="The histogram needs a second axes.")
        panels = axes_for(ax)
    else:
        hypotheses = [None] if coefficients is None else [None, coefficients]
        samples = [test.simulate(nsim, seed, true, sigma).to_numpy()[:, 1 + place] for true in hypotheses]
        panels = axes_for(ax, 2)
        _draw_histograms(panels[1], test, place, samples)
    _draw_densities(panels[0], test, f_densities(test, noncentrality), power)
    return finished(panels[0])


def _draw_densities(axes: Axes, test: FTest, densities: Densities, power: float | None) -> None:
    grid, null, alternative, peak = densities
    end, accepted, rejected = grid[-1], grid <= test.critical, grid >= test.critical
    axes.plot(grid, null, color=INK, label="Null hypothesis")
    size = f"Rejected by chance: {100 * test.alpha:g}%"
    axes.fill_between(grid, null, where=rejected, color=ACCENT, alpha=0.7, linewidth=0, label=size)
    axes.axvspan(test.critical, end, color=ACCENT, alpha=0.07, linewidth=0)
    if power is not None:
        axes.plot(grid, alternative, color=COOL, label="Alternative")
        misses = f"Missed: {1 - power:.1%}"
        axes.fill_between(
            grid, alternative, where=accepted, color=COOL, alpha=0.35, linewidth=0, label=misses
        )
    axes.axvline(test.critical, color=ACCENT, linewidth=1, label=f"Critical F = {test.critical:.4g}")
    remark = " (off the scale)" if end < test.F else ""
    _observed(axes, test.F, f"Observed F = {test.F:.4g}{remark}")
    axes.set(xlim=(0, end), ylim=(0, _HEADROOM * peak))
    label(axes, f"F on {test.df[0]} and {test.df[1]} degrees of freedom", "F", "Density")
    axes.legend(loc="upper right", fontsize="small", framealpha=0.95)


def _draw_histograms(axes: Axes, test: FTest, place: int, samples: list[Floats]) -> None:
    for values, color, name in zip(samples, (GUIDE, COOL), ("Null hypothesis", "Alternative")):
        bins = int(np.clip(np.sqrt(len(values)) / 2, 5, 60))
        axes.hist(values, bins, density=True, histtype="stepfilled", color=color, alpha=0.5, label=name)
    estimate = float(np.ravel(test.estimate)[place])  # type: ignore[arg-type]
    _observed(axes, estimate, f"Observed = {estimate:.4g}")
    axes.set_ylim(top=_HEADROOM * axes.get_ylim()[1])
    label(axes, f"{len(samples[0]):,} simulated fits", f"Coefficient of {test.added[place]}", "Density")
    axes.legend(loc="upper right", fontsize="small", framealpha=0.95)


def _observed(axes: Axes, value: float, text: str) -> None:
    axes.axvline(value, color=INK, linestyle="--", linewidth=1.2, label=text)
