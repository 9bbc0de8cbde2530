"""Joint draws against the quadrature."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import stats

from shrinkdash import AdaptiveMixture, Horseshoe, SpikeAndSlab, StudentT, fit
from shrinkdash.refusal import Refusal

Z = np.append(np.random.default_rng(3).normal(size=25), [0, 2.5, 2.55, -3.4, 4.2, 5, -40])
PRIORS = [StudentT(), StudentT(3.1), StudentT(tau=1e-12), Horseshoe(), Horseshoe(tau=0.1), AdaptiveMixture()]
PRIORS += [SpikeAndSlab()]
DRAWS = 60_000


@pytest.mark.parametrize("prior", PRIORS, ids=repr)
def test_moments_and_coverage(prior):
    result = fit(Z, prior)
    theta = result.sample(DRAWS, rng=0)
    assert theta.shape == (DRAWS, len(Z))
    assert (np.abs(theta.mean(axis=0) - result.mean) < 4.5 * result.sd / np.sqrt(DRAWS)).all()
    squares = (theta - result.mean) ** 2
    assert (np.abs(squares.mean(axis=0) - result.sd**2) < 5 * squares.std(axis=0) / np.sqrt(DRAWS)).all()
    lower, upper = result.interval(0.9)
    for bound, outside in ((lower, theta < lower), (upper, theta > upper)):
        clear = np.abs(bound) > 0.01  # a bound inside the spike at zero has no exact coverage
        assert np.abs(outside.mean(axis=0)[clear] - 0.05).max() < 4.5 * np.sqrt(0.05 * 0.95 / DRAWS)


@pytest.mark.parametrize("prior", [StudentT(), Horseshoe()], ids=repr)
def test_theta_follows_its_own_draw_of_tau(prior):
    result = fit(Z, prior)
    batches = list(result.draws(DRAWS, rng=1))
    log_tau, theta = np.concatenate([b.log_tau for b in batches]), np.concatenate([b.theta for b in batches])
    assert log_tau.mean() == pytest.approx(result.tau.mean_log, abs=4 * result.tau.sd_log / np.sqrt(DRAWS))
    assert log_tau.std() == pytest.approx(result.tau.sd_log, rel=0.02)
    assert abs(stats.pearsonr(log_tau[1:], log_tau[:-1]).statistic) < 4 / np.sqrt(DRAWS)
    for band in np.argsort(log_tau).reshape(20, -1)[[1, 18]]:
        given = fit(Z, type(prior)(tau=np.exp(log_tau[band].mean())))
        assert (np.abs(theta[band].mean(axis=0) - given.mean) < 5 * given.sd / np.sqrt(len(band)) + 0.01).all()


def test_seeded_and_in_bounded_batches():
    result = fit(np.random.default_rng(0).normal(size=50_000), StudentT())
    assert_array_equal(result.sample(3, rng=5), result.sample(3, rng=5))
    assert (result.sample(3, rng=5) != result.sample(3, rng=6)).any()
    sizes = [batch.theta.size for batch in result.draws(200, rng=0)]
    assert sum(sizes) == 200 * 50_000
    assert max(sizes) < 5_000_000
    with pytest.raises(Refusal, match="500,000,000"):
        result.sample(1_000_000)
