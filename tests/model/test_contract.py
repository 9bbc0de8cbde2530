"""What every prior in the registry must do."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from shrinkdash import DoublePareto, Horseshoe, NormalExponentialGamma, StudentT, fit
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

NOISE = np.random.default_rng(0).normal(size=500)
HARD = {
    "zero": [0.0],
    "one": [3.0],
    "two": [0.0, -1000.0],
    "outlier": [*NOISE, 1e6],
    "far outlier": [*NOISE, -1e150],
    "all null": NOISE,
    "all signal": 10 + NOISE,
    "all equal": np.full(300, 2.5),
    "all zero": np.zeros(300),
}
EVERY = [prior() for prior in PRIORS.values()]
EXTREME = [StudentT(1.01), StudentT(10), StudentT(10, tau=1e-300), Horseshoe(tau=1e6), StudentT(tau="empirical-bayes")]
EXTREME += [kind(alpha) for kind in (DoublePareto, NormalExponentialGamma) for alpha in (1.01, 10)]


@pytest.mark.parametrize("prior", EVERY + EXTREME, ids=repr)
@pytest.mark.parametrize("case", HARD)
def test_hard_inputs_give_a_coherent_posterior(prior, case):
    z = np.array(HARD[case])
    result = fit(z, prior)
    lower, upper = result.interval(0.95)
    assert np.isfinite([result.mean, result.sd, result.wrong_sign, lower, upper]).all()
    assert np.isfinite(result.log_evidence)
    assert ((result.coefficient >= 0) & (result.coefficient <= 1)).all()
    assert (lower <= upper).all()
    assert_array_equal(result.mean[z == 0], 0)
    huge = np.abs(z) >= 1000
    assert_allclose(result.mean[huge], z[huge], rtol=2e-5)
    assert_allclose(result.sd[huge], 1, atol=1e-4)
    assert_allclose([lower[huge], upper[huge]], [z[huge] - 1.96, z[huge] + 1.96], rtol=2e-5)
    assert np.isfinite(result.sample(5, rng=0)).all()


def random_z(seed):
    rng = np.random.default_rng(seed)
    n = int(10 ** rng.uniform(0.5, 4))
    return rng.normal(size=n) + (rng.random(n) < rng.random() ** 3) * rng.standard_t(rng.uniform(1, 5), n) * 4


@pytest.mark.parametrize("prior", [*EVERY, StudentT(1.01), StudentT(10)], ids=repr)
@pytest.mark.parametrize("seed", range(6))
def test_look_ups_match_the_posterior_at_each_gene(prior, seed):
    z = random_z(seed)
    result = fit(z, prior)
    genes = np.argsort(-np.abs(z))[np.unique(np.geomspace(1, len(z), 150).astype(int)) - 1]
    exact, some = result.at(z[genes]), result.subset(genes)
    for name in ("mean", "sd", "coefficient", "wrong_sign"):
        assert_allclose(getattr(some, name), getattr(exact, name), atol=1e-6, rtol=1e-6, err_msg=name)
    assert_allclose(some.interval(0.9), [exact.quantile(0.05), exact.quantile(0.95)], atol=3e-4)
    assert_array_equal(np.prod(some.interval(0.9), axis=0) > 0, exact.wrong_sign < 0.05)
    assert (np.diff(some.coefficient) <= 1e-7).all()


@pytest.mark.parametrize("prior", EVERY, ids=repr)
def test_same_answer_again_and_in_any_order_or_sign(prior):
    z = random_z(4)
    result = fit(z, prior)
    assert_array_equal(fit(list(z), prior).mean, result.mean)
    mirrored = fit(-z[::-1], prior)
    assert_allclose(mirrored.mean[::-1], -result.mean, atol=1e-7)
    assert_allclose(mirrored.interval()[0][::-1], -result.interval()[1], atol=1e-6)


def test_a_steep_prior_keeps_its_evidence_where_it_turns():
    z = np.linspace(105, 118, 300)
    result = fit(z, StudentT(10, tau=1e-300))
    assert result.log_evidence == pytest.approx(result.at(z).log_marginal.sum(), abs=1e-2)
    assert_allclose(result.mean, result.at(z).mean, rtol=1e-6, atol=1e-6)


def test_tau_can_be_fixed_on_the_prior_or_on_the_fit():
    assert_array_equal(fit(NOISE, StudentT(2), tau=1e-3).mean, fit(NOISE, StudentT(2, tau=1e-3)).mean)
    with pytest.raises(ValueError, match="no τ"):
        fit(NOISE, PRIORS["adaptive_mixture"](), tau=1.0)


def test_changing_the_input_afterwards_changes_nothing():
    z = NOISE.copy()
    result = fit(z, Horseshoe())
    z[:] = 9
    assert_array_equal(result.mean, fit(NOISE, Horseshoe()).mean)


def test_tau_on_a_bound_is_reported(prostate):
    assert fit(4 * NOISE, Horseshoe()).tau.bound == "upper"
    assert fit(0.5 * NOISE, Horseshoe()).tau.bound == "lower"
    assert fit(prostate, Horseshoe()).tau.bound == ""
    assert fit([2.0], Horseshoe()).tau.mean == 1


@pytest.mark.parametrize("prior", EVERY, ids=repr)
def test_memory_is_a_few_arrays_of_n(prior):
    z = np.random.default_rng(1).normal(0, 1.5, 1_000_000)
    tracemalloc.start()
    result = fit(z, prior)
    result.mean, result.sd, result.interval()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 14 * z.nbytes


@pytest.mark.parametrize(
    ("z", "said"),
    [
        ([], "empty"),
        ([1, np.nan], "NaN at index 1"),
        ([0, 1, -np.inf], "infinite at index 2"),
        ([[1, 2]], "shape"),
        (["a"], "numbers"),
    ],
)
def test_bad_z_is_named(z, said):
    with pytest.raises(ValueError, match=said):
        fit(z, Horseshoe())


@pytest.mark.parametrize("total", [np.nan, np.inf, 10**20, 10**400, 2, -1, 100.5, "many"], ids=lambda x: str(x)[:8])
def test_an_impossible_total_is_refused(total):
    with pytest.raises(Refusal, match="whole number from the 3 listed"):
        fit([4.0, -5.0, 6.0], total_tests=total)


@pytest.mark.parametrize("prior", EVERY, ids=repr)
def test_the_largest_total_still_tells_signals_from_chance(prior):
    result = fit([7.1, -7.2, 20.0], prior, total_tests=1e12)  # chance alone gives about one |z| over 7.1
    assert (result.coefficient > [0, 0, 0.9]).all()
    assert (result.coefficient[:2] < 0.8).all()


@pytest.mark.parametrize(
    "settings", [{"alpha": 1}, {"alpha": np.nan}, {"tau": 0}, {"tau": "guess"}, {"c": 0}, {"tau": 0.1, "signals": 3}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(Refusal):
        StudentT(**settings)


@pytest.mark.parametrize("prior", [StudentT(), *(prior for prior in EVERY if prior.point_mass)], ids=repr)
def test_bounds_are_right_for_every_gene_where_they_leave_zero(prior):
    rng = np.random.default_rng(7)
    z = rng.normal(size=60_000) + (rng.random(60_000) < 0.2) * rng.standard_cauchy(60_000)
    result = fit(z, prior)
    genes = np.concatenate(
        [
            np.flatnonzero(np.abs(np.abs(z) - result.cut_off(leaves)) < 0.02)
            for leaves in (
                lambda posterior: posterior.quantile(0.025) >= 0,
                lambda posterior: posterior.quantile(0.025) > 1e-4,
                lambda posterior: posterior.quantile(0.975) > 1e-4,
            )
        ]
    )
    exact = result.at(z[genes])
    assert len(genes) > 20
    assert_allclose(result.subset(genes).interval(), [exact.quantile(0.025), exact.quantile(0.975)], atol=5e-5)
