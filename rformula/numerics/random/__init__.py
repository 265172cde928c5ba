"""R's random streams."""

from rformula.numerics.random.continuous import rnorm, runif
from rformula.numerics.random.sampling import sample, sample_int
from rformula.numerics.random.stream import seeded, set_seed

__all__ = ["rnorm", "runif", "sample", "sample_int", "seeded", "set_seed"]
