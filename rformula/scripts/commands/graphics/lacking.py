"""Functions that only draw, and that we lack. The script goes on without their pictures."""

from __future__ import annotations

from collections.abc import Sequence

from rformula.base.errors import Unsupported
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.graphics.arguments import Arguments, first_value, generic, heed, lacks
from rformula.scripts.commands.graphics.devices import current_device
from rformula.scripts.commands.graphics.labels import label_lines

_PLOTS = (
    "assocplot biplot coplot cpgram filled.contour fourfoldplot heatmap lag.plot monthplot "
    "smoothScatter stars sunflowerplot symbols ceresPlot ceresPlots densityPlot infIndexPlot "
    "influenceIndexPlot leveragePlot leveragePlots marginalModelPlot marginalModelPlots mmp mmps scatterplot "
    "scatterplotMatrix spm truehist eqscplot bxp confidenceEllipse dataEllipse symbox parcoord plot.design"
)
_ADDITIONS = "Axis axis.Date axis.POSIXct clip layout.show regLine ellipse rasterImage xspline trans3d"


def skip_plot(description: str) -> None:
    """An empty plot keeps its place on the page, and takes whatever is added to it."""
    lacks(description)
    current_device().next_panel()


def _declare(name: str, starts_plot: bool) -> None:
    @generic(name)
    def skipped(supplied: Sequence[Supplied], scope: Environment) -> None:
        # Beside a formula or a fit, an argument may name columns, and so cannot be evaluated here.
        first = first_value(supplied)
        given = Arguments("...", supplied, scope)
        heed(supplied)
        if not isinstance(first, Formula) and not hasattr(first, "terms"):
            given.evaluated()
        if name == "scatterplot" and "id" in given and label_lines(given["id"]) != ["FALSE"]:
            raise Unsupported("'id' is not supported in scatterplot()")  # it would print the rows
        if starts_plot and not given.flag("add"):
            skip_plot(f"{name}()")
        else:
            lacks(f"{name}()")


for _name in _PLOTS.split():
    _declare(_name, starts_plot=True)
for _name in _ADDITIONS.split():
    _declare(_name, starts_plot=False)
