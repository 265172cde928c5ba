import numpy as np
import pytest

from rformula.numerics.householder import decompose


@pytest.mark.parametrize("seed", range(20))
def test_factors_multiply_back_and_aliased_columns_come_last(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(random.integers(6, 12), 5))
    aliased = random.integers(1, 5)
    x[:, aliased] = x[:, :aliased].sum(axis=1)
    factors = decompose(x, 1e-7)
    assert (factors.rank, factors.pivot[-1]) == (4, aliased)
    np.testing.assert_allclose(factors.rotated(np.triu(factors.compact)), x[:, factors.pivot], atol=1e-12)
    residuals = factors.projected(random.normal(size=(len(x), 2)), residual=True)
    np.testing.assert_allclose(x.T @ residuals, 0, atol=1e-12)
