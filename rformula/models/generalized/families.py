"""R's family objects, and the functions that make them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, invalid_argument, suggestion
from rformula.base.names import python_name
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import Builtin, RCode, builtin
from rformula.numerics.elementary import summed
from rformula.numerics.links import LINKS, Link, power_link
from rformula.numerics.variances import (
    BINOMIAL,
    GAMMA,
    INVERSE_GAUSSIAN,
    NORMAL,
    POISSON,
    VARIANCES,
    Variance,
)
from rformula.syntax.deparser import deparse
from rformula.syntax.parser import parse
from rformula.syntax.tree import Node
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector

# R code gives a family's function its own variables, to evaluate a link such as `power(k)`.
_NO_VARIABLES = Environment()


def _numbers(given: Any) -> Floats:
    try:
        return np.asarray(to_python(given) if isinstance(given, Vector) else given, float)
    except (TypeError, ValueError):
        raise RFormulaError("non-numeric argument to mathematical function") from None


def _elementwise(function: Callable[..., Any], *given: Any) -> Any:
    """Apply a function of arrays to recycled numbers, lists or pandas objects, keeping the first's labels."""
    arrays = list(map(_numbers, given))
    longest = max(arrays, key=np.size) if all(map(np.size, arrays)) else np.zeros(0)
    with np.errstate(all="ignore"):
        values = function(*(np.resize(own.ravel("F"), longest.size) for own in arrays))
    values, first = values.reshape(longest.shape, order="F"), given[0]
    if isinstance(first, pd.Series) and longest is arrays[0]:
        return pd.Series(values, first.index)
    if isinstance(first, pd.DataFrame) and longest is arrays[0]:
        return pd.DataFrame(values, first.index, first.columns)
    return values if longest.ndim else float(values)


@dataclass(frozen=True, repr=False)
class _WithLink(Result):
    link_function: Link

    def linkfun(self, mu: Any) -> Any:
        return _elementwise(self.link_function.linkfun, mu)

    def linkinv(self, eta: Any) -> Any:
        return _elementwise(self.link_function.linkinv, eta)

    def mu_eta(self, eta: Any) -> Any:
        return _elementwise(self.link_function.mu_eta, eta)

    def valideta(self, eta: Any) -> bool:
        return self.link_function.valideta(_numbers(eta))


class LinkObject(_WithLink):
    """The result of `make_link` and `power`."""

    r_class = ("link-glm",)
    r_fields = ("linkfun", "linkinv", "mu.eta", "valideta", "name")

    @property
    def name(self) -> str:
        return self.link_function.name


@dataclass(frozen=True, repr=False)
class Family(_WithLink):
    """An error distribution with a link. Its methods are R's functions, such as `linkinv` and `variance`."""

    family: str
    variance_function: Variance

    r_class = ("family",)
    r_fields = (
        "family", "link", "linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta", "validmu",
        "valideta", "varfun", "dispersion",
    )  # fmt: skip

    @property
    def link(self) -> str:
        return self.link_function.name

    @property
    def varfun(self) -> str | None:
        return self.variance_function.name if self.family == "quasi" else None

    @property
    def has_fixed_dispersion(self) -> bool:
        return self.family in ("binomial", "poisson")

    @property
    def dispersion(self) -> float:
        return 1.0 if self.has_fixed_dispersion else NA

    @property
    def has_likelihood(self) -> bool:
        return not self.family.startswith("quasi")

    @property
    def counts_successes(self) -> bool:
        return self.family in ("binomial", "quasibinomial")

    def variance(self, mu: Any) -> Any:
        return _elementwise(self.variance_function, mu)

    def dev_resids(self, y: Any, mu: Any, wt: Any) -> Any:
        """Each row's part of the deviance."""
        return _elementwise(self.variance_function.deviances, y, mu, wt)

    def aic(self, y: Any, n: Any = 1, mu: Any = NA, wt: Any = 1, dev: Any = NA) -> float:
        """Minus twice the log-likelihood, plus two for any dispersion. `n` are a binomial's trials."""
        if not self.has_likelihood:
            return NA
        if (given := _numbers(dev)).size != 1:
            raise invalid_argument("dev", "one number")
        deviance = given.item()

        def parts(y: Floats, n: Floats, mu: Floats, wt: Floats) -> Floats:
            dispersion = self.likeliest_dispersion(deviance, len(y), summed(wt))
            return self.log_densities(y, mu, wt, n if (n > 1).any() else None, dispersion)

        total = summed(np.ravel(_elementwise(parts, y, n, mu, wt)))
        return 2 * (not self.has_fixed_dispersion) - 2 * total

    def validmu(self, mu: Any) -> bool:
        return self.variance_function.validmu(_numbers(mu))

    def likeliest_dispersion(self, deviance: float, rows: int, total_weight: float) -> float:
        """R takes the likelihood at it. A Gaussian's weights are precisions, and the others' are counts."""
        return np.divide(deviance, rows if self.family == "gaussian" else total_weight)

    def log_densities(
        self, y: Floats, mu: Floats, weights: Floats, trials: Floats | None, dispersion: float
    ) -> Floats:
        """Each row's part of the log-likelihood. Without `trials`, a binomial's are its weights."""
        if trials is None or not self.counts_successes:
            return self.variance_function.log_densities(y, mu, weights, dispersion)
        repeats = np.where(trials > 0, weights / trials, 0)
        return repeats * self.variance_function.log_densities(y, mu, trials, dispersion)


def _named(given: Any, known: Any, scope: Environment) -> Any:
    """What an argument stands for. R code may give one of the `known` names without quotes."""
    if isinstance(given, Node):
        text = deparse(given).replace(" ", "")
        given = text if text in known else evaluate(given, scope)
    return to_python(given) if isinstance(given, Vector) else given


def _family(name: str, variance: Variance, link: Any, scope: Environment) -> Family:
    link = _named(link, LINKS, scope)
    if isinstance(link, str):
        link = make_link(link)
    if not isinstance(link, LinkObject):
        hint = 'Name the link, as in link="log", or give power() or make_link().'
        raise RFormulaError(f'link "{link}" not available for {name} family', hint=hint)
    return Family(link.link_function, name, variance)


@builtin("make.link")
def make_link(link: str) -> LinkObject:
    """The link of a name: logit, probit, cauchit, cloglog, identity, log, sqrt, 1/mu^2 or inverse.

    >>> from rformula import make_link
    >>> make_link("logit").linkinv(0)
    0.5
    """
    if str(link) not in LINKS:
        hint = suggestion(str(link), LINKS) or f"The links are {', '.join(LINKS)}."
        raise RFormulaError(f"‘{link}’ link not recognised", hint=hint)
    return LinkObject(LINKS[link])


@builtin
def power(lambda_: float = 1) -> LinkObject:
    """The link mu^lambda, which is the logarithm where lambda is not above zero.

    >>> from rformula import power, quasi
    >>> quasi(link=power(1 / 3), variance="mu").link
    'mu^0.333'
    """
    if not isinstance(lambda_, int | float) or lambda_ != lambda_:
        raise RFormulaError("invalid argument 'lambda'")
    return LinkObject(power_link(lambda_))


@builtin
def gaussian(link: RCode = "identity", *, scope: Environment = _NO_VARIABLES) -> Family:
    """Normal errors. The usual links are identity, log and inverse.

    >>> from rformula import gaussian
    >>> gaussian()
    Family: gaussian
    Link function: identity
    """
    return _family("gaussian", NORMAL, link, scope)


@builtin
def binomial(link: RCode = "logit", *, scope: Environment = _NO_VARIABLES) -> Family:
    """Successes among trials. The usual links are logit, probit, cauchit, log and cloglog.

    >>> from rformula import binomial
    >>> binomial()
    Family: binomial
    Link function: logit
    """
    return _family("binomial", BINOMIAL, link, scope)


@builtin
def poisson(link: RCode = "log", *, scope: Environment = _NO_VARIABLES) -> Family:
    """Counts. The usual links are log, identity and sqrt.

    >>> from rformula import poisson
    >>> poisson()
    Family: poisson
    Link function: log
    """
    return _family("poisson", POISSON, link, scope)


@builtin
def Gamma(link: RCode = "inverse", *, scope: Environment = _NO_VARIABLES) -> Family:
    """Positive values with a constant coefficient of variation. Links: inverse, identity and log.

    >>> from rformula import Gamma
    >>> Gamma()
    Family: Gamma
    Link function: inverse
    """
    return _family("Gamma", GAMMA, link, scope)


@builtin
def inverse_gaussian(link: RCode = "1/mu^2", *, scope: Environment = _NO_VARIABLES) -> Family:
    """Positive values whose variance is the cube of the mean. Links: 1/mu^2, inverse, identity and log.

    >>> from rformula import inverse_gaussian
    >>> inverse_gaussian()
    Family: inverse.gaussian
    Link function: 1/mu^2
    """
    return _family("inverse.gaussian", INVERSE_GAUSSIAN, link, scope)


@builtin
def quasibinomial(link: RCode = "logit", *, scope: Environment = _NO_VARIABLES) -> Family:
    """The binomial family with an estimated dispersion.

    >>> from rformula import quasibinomial
    >>> quasibinomial()
    Family: quasibinomial
    Link function: logit
    """
    return _family("quasibinomial", BINOMIAL, link, scope)


@builtin
def quasipoisson(link: RCode = "log", *, scope: Environment = _NO_VARIABLES) -> Family:
    """The Poisson family with an estimated dispersion.

    >>> from rformula import quasipoisson
    >>> quasipoisson()
    Family: quasipoisson
    Link function: log
    """
    return _family("quasipoisson", POISSON, link, scope)


@builtin
def quasi(
    link: RCode = "identity", variance: RCode = "constant", *, scope: Environment = _NO_VARIABLES
) -> Family:
    """A quasi-likelihood, whose `variance` is "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".

    >>> from rformula import quasi
    >>> quasi(link="log", variance="mu^2").variance(3)
    9.0
    """
    name = str(_named(variance, VARIANCES, scope)).replace(" ", "")
    if name not in VARIANCES:
        choices = '"mu(1-mu)", "mu", "mu^2", "mu^3" and "constant"'
        raise RFormulaError(f"'variance' \"{name}\" is invalid: possible values are {choices}")
    return _family("quasi", VARIANCES[name], link, scope)


_MAKERS: dict[str, Callable[[], Family]] = {
    maker.__name__: maker
    for maker in (gaussian, binomial, poisson, Gamma, inverse_gaussian, quasibinomial, quasipoisson, quasi)
}


def as_family(given: Any) -> Family:
    """From a family, its function, its name, or the R code of a call that makes it."""
    if isinstance(given, Vector):
        given = to_python(given)
    if isinstance(given, str) and "(" in given:
        given = evaluate(parse(given), _NO_VARIABLES)
    elif isinstance(given, str):
        if python_name(given) not in _MAKERS:
            hint = suggestion(given, _MAKERS) or f"The families are {', '.join(_MAKERS)}."
            raise RFormulaError(f"object '{given}' of mode 'function' was not found", hint=hint)
        given = _MAKERS[python_name(given)]
    maker = given.body if isinstance(given, Builtin) else getattr(given, "__wrapped__", given)
    if any(maker is known for known in _MAKERS.values()):
        return maker()
    if isinstance(given, Mapping) and "family" in given:
        raise Unsupported(
            "a family of your own is not supported", hint=f"The families are {', '.join(_MAKERS)}."
        )
    if not isinstance(given, Family):
        hint = "The second argument of glm is the family, so name the data: data=..."
        raise RFormulaError("'family' not recognized", hint=hint if isinstance(given, pd.DataFrame) else None)
    return given
