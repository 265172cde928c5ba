"""R's random streams."""

from rformula.numerics.random.continuous import (
    rbeta,
    rcauchy,
    rchisq,
    rexp,
    rf,
    rgamma,
    rlnorm,
    rlogis,
    rnorm,
    rt,
    runif,
    rweibull,
)
from rformula.numerics.random.discrete import rbinom, rgeom, rnbinom, rpois
from rformula.numerics.random.sampling import sample, sample_int
from rformula.numerics.random.stream import seeded, set_seed

__all__ = [
    "rbeta", "rbinom", "rcauchy", "rchisq", "rexp", "rf", "rgamma", "rgeom", "rlnorm", "rlogis", "rnbinom",
    "rnorm", "rpois", "rt", "runif", "rweibull", "sample", "sample_int", "seeded", "set_seed",
]  # fmt: skip
