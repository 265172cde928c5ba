"""Links, variance functions and splines, against their definitions."""

import numpy as np
import pytest

from rformula.numerics.interpolation import cubic_spline
from rformula.numerics.links import LINKS, power_link
from rformula.numerics.variances import VARIANCES, binary_deviances

MEANS = np.random.default_rng(5).uniform(0.02, 0.98, 200)
STEP = 1e-6


@pytest.mark.parametrize("link", [*LINKS.values(), power_link(1 / 3)], ids=lambda link: link.name)
def test_a_link_has_its_inverse_and_that_its_derivative(link):
    eta = link.linkfun(MEANS)
    assert link.valideta(eta)
    assert np.allclose(link.linkinv(eta), MEANS)
    assert np.allclose(link.mu_eta(eta), (link.linkinv(eta + STEP) - link.linkinv(eta - STEP)) / (2 * STEP))


@pytest.mark.parametrize("variance", VARIANCES.values(), ids=lambda variance: variance.name)
def test_a_deviance_is_the_quasi_likelihood_of_its_variance(variance):
    y = MEANS[::-1]
    change = variance.deviances(y, MEANS + STEP) - variance.deviances(y, MEANS - STEP)
    assert np.allclose(change / (2 * STEP), -2 * (y - MEANS) / variance(MEANS))
    assert np.allclose(variance.deviances(y, y), 0)


def test_the_binary_deviance_is_the_binomial_one():
    y = np.rint(MEANS[::-1])
    assert np.allclose(binary_deviances(y, MEANS), VARIANCES["mu(1-mu)"].deviances(y, MEANS))


@pytest.mark.parametrize("points", [3, 4, 11])
def test_a_spline_reproduces_a_polynomial(points):
    x, polynomial = np.sort(MEANS[:points]), np.polynomial.Polynomial([1, -2, 3, 5][:points])
    at = np.linspace(x[0], x[-1], 40)
    assert np.allclose(cubic_spline(x, polynomial(x), at), polynomial(at))
