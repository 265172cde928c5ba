"""R's base graphics. Importing a module registers its commands."""

from rformula.scripts.graphics import (
    additions,
    bars,
    car_plots,
    car_terms,
    charts,
    lacking,
    legends,
    palettes,
    parameters,
    plotting,
    series,
    stems,
    surfaces,
)
