"""The explorer's curves against closed forms and direct integration over θ."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from shrinkdash import Horseshoe, StudentT
from shrinkdash.paper import curves
from shrinkdash.refusal import Refusal

THETA = np.array([0.02, 0.5, 3, 30])


@pytest.mark.parametrize(("alpha", "tau"), [(1.01, 1), (1.1, 1e-20), (2.1, 0.01), (4, 1)])
def test_t_density(alpha, tau):
    ours = curves.log_prior_density(StudentT(alpha), THETA, math.log(tau))
    assert ours == pytest.approx(stats.t.logpdf(THETA, alpha - 1, scale=tau), abs=1e-6)


def test_horseshoe_density():
    closed = np.exp(THETA**2 / 2) * special.exp1(THETA**2 / 2) / math.sqrt(2 * math.pi**3)
    assert np.exp(curves.log_prior_density(Horseshoe(), THETA)) == pytest.approx(closed, rel=1e-6)


@pytest.mark.parametrize("ratio", [100, 1e5])
def test_figure_3_and_4_by_integrating_over_theta(ratio):
    y, prior = math.sqrt(3.2 * math.log(ratio)), stats.t(0.1, scale=ratio**-11.5)

    def mass(low, high, power=0):
        return integrate.quad(lambda x: x**power * prior.pdf(x) * stats.norm.pdf(y - x), low, high, epsabs=0)[0]

    near = 1e-3  # the likelihood is flat on the spike
    total = (1 - 2 * prior.sf(near)) * stats.norm.pdf(y) + mass(near, y + 9) + mass(-9, -near)
    assert curves.far_mode_share(StudentT(), ratio) == pytest.approx(mass(y / 2, y + 9) / total, rel=1e-4)
    assert curves.posterior_histogram(StudentT(), ratio, np.array([3.0, 4])) == pytest.approx(mass(3, 4) / total, 1e-4)
    mean = (mass(near, y + 9, 1) + mass(-9, -near, 1)) / total
    assert curves.coefficient(StudentT(), ratio, np.array([3.2])) == pytest.approx(mean / y, rel=1e-4)


@pytest.mark.parametrize("alpha", [1.01, 1.1, 3.1])
def test_the_leap_closes_in_on_its_limit(alpha):
    gaps = [curves.half_point(StudentT(alpha), 10.0**power) - 2 * (alpha + 0.05) for power in (3, 12, 250)]
    assert gaps[0] > gaps[1] > gaps[2] > 0
    assert gaps[2] < 0.06
    assert curves.Sparsity(alpha).limiting_threshold == pytest.approx(2 * (alpha + 0.05))


@pytest.mark.parametrize("settings", [{"alpha": 1}, {"ratio": 1}, {"ratio": math.inf}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(Refusal, match="must be from"):
        curves.Sparsity(**settings)
