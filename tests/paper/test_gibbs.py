"""The Gibbs sampler against the exact posterior, and its diagnostics against theory."""

from collections import deque

import numpy as np
import pytest
from scipy.signal import lfilter

from shrinkdash import AdaptiveMixture, Horseshoe, StudentT, fit
from shrinkdash.paper.chains import Length, require_runnable, run_chains
from shrinkdash.paper.convergence import mixing
from shrinkdash.refusal import Refusal
from shrinkdash.wording.chains import verdict

Z = np.array([0.1, -0.4, 0.9, 1.5, -2.2, 2.8, 3.5, -5.0])


def finished(z, prior, iterations, seed=0):
    return deque(run_chains(fit(z, prior), Length(iterations, seed)), maxlen=1)[0]


@pytest.mark.parametrize(
    "prior", [Horseshoe(), StudentT(2.1), StudentT(2.1, tau="truncated"), StudentT(3.1, signals=3)], ids=str
)
def test_chains_that_mix_find_the_exact_posterior(prior):
    run = finished(Z, prior, 7000)
    for found, exact in run.checks.values():
        assert found.r_hat < 1.02
        assert found.mean == pytest.approx(exact, abs=0.2)
    assert run.coefficient.mean(axis=0) == pytest.approx(run.exact.coefficient, abs=0.05)
    assert run.log_tau[:, 3500:].std() == pytest.approx(run.exact.tau.sd_log, rel=0.15, abs=1e-9)


def test_the_t_chain_on_the_prostate_data_is_still_falling(prostate):
    run = finished(prostate, StudentT(), 400)
    from_data, from_zero = run.selected[0], run.selected[2]
    assert from_data[0] > from_data[len(from_data) // 2] > from_data[-1] > 10
    assert from_zero[-1] == run.exact_selected == 0
    assert not run.converged
    assert verdict(run).startswith("Not converged")


@pytest.mark.parametrize(
    ("z", "prior"),
    [
        (np.append(np.zeros(2000), [40, -1e6]), StudentT(1.01)),  # τ is under 1e-308
        ([0.0], StudentT()),
        ([3.0], Horseshoe()),
        (Z, Horseshoe(tau=1e-300)),
        (Z, StudentT(10, tau="empirical-bayes")),
    ],
)
def test_extremes_stay_finite(z, prior):
    run = finished(z, prior, 100)
    assert np.isfinite(run.log_tau).all()
    assert ((run.coefficient >= 0) & (run.coefficient <= 1 + 1e-9)).all()
    assert not run.converged


def test_a_seed_fixes_the_chains():
    first, again, other = (finished(Z, Horseshoe(), 100, seed).log_tau for seed in (4, 4, 5))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("z", "prior", "iterations", "cause"),
    [
        (Z, AdaptiveMixture(), 100, "horseshoe only"),
        (np.ones(100_001), Horseshoe(), 100, "100,000"),
        (np.ones(50_000), Horseshoe(), 500_000, "60,000"),
        (Z, Horseshoe(), 10**6, "500,000"),
    ],
)
def test_refusals_give_the_limit(z, prior, iterations, cause):
    with pytest.raises(Refusal, match=cause):
        require_runnable(fit(z, prior), Length(iterations))


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.5, 0.9])
def test_effective_draws_of_an_autoregression(correlation):
    draws = lfilter([1], [1, -correlation], np.random.default_rng(0).normal(size=(4, 40_000)))
    found = mixing(draws)
    assert found.effective_draws == pytest.approx(draws.size * (1 - correlation) / (1 + correlation), rel=0.08)
    assert found.is_good


def test_r_hat_sees_chains_that_differ_or_drift():
    noise = np.random.default_rng(0).normal(size=(2, 20_000))
    # Four half-chains with means ±1 have a variance of 4/3 between them, and 1 within.
    for means in (np.array([[1], [-1]]), np.repeat([1, -1], 10_000)):
        assert mixing(noise + means).r_hat == pytest.approx(np.sqrt(1 + 4 / 3), rel=0.01)
    assert not mixing(np.ones((4, 1000))).is_good
