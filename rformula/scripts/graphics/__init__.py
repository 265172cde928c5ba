"""R's base graphics. Importing a module registers its commands."""

from rformula.scripts.graphics import (
    additions,
    bars,
    lacking,
    legends,
    parameters,
    plotting,
    series,
)
