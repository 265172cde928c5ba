"""Functions that only draw, and that we lack. The script goes on without their pictures."""

from __future__ import annotations

from rformula.evaluation.functions import Promises
from rformula.scripts.registry import command
from rformula.scripts.session import current_session

LACKING = """plot abline lines points text legend hist boxplot barplot pairs qqnorm qqline qqplot curve matplot
matlines matpoints interaction.plot termplot stripchart segments arrows polygon rect rug axis title mtext grid
box plot.new par layout gray grey rgb colors palette rainbow adjustcolor pdf png jpeg svg dev.off dev.new x11
windows quartz graphics.off dev.copy coplot dotchart mosaicplot persp contour image pie symbols scatter.smooth
scatterplot avPlots""".split()


def _declare(name: str) -> None:
    @command(name, invisible=True)
    def skipped(arguments: Promises) -> None:
        current_session().notice(f"{name}() is not drawn")


for _name in LACKING:
    _declare(_name)
