"""Stein's estimate against its definition and against the true error, and the advice that follows from it."""

import numpy as np
import pytest

import shrinkdash
from shrinkdash.analysis import Model, Rule, Source, analyse, results_frame
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.model.priors import MAIN_PRIORS, PRIORS
from tests.analysis.made_up import of_z, with_signals


def test_the_errors_are_those_of_the_formula(save):
    _, z = with_signals(60, 4)
    errors = analyse(of_z(save, z), Model(priors=tuple(PRIORS))).advice.errors
    fits = {key: shrinkdash.fit(z, prior()) for key, prior in PRIORS.items()}
    terms = {key: (z - fit.mean) ** 2 + 2 * fit.sd**2 - 1 for key, fit in fits.items()}
    for key, own in terms.items():
        gaps = own - terms["student_t"]
        assert errors[key].total == pytest.approx(own.sum(), abs=0.05)
        assert errors[key].excess_se == pytest.approx(gaps.std() * len(z) ** 0.5, rel=1e-3)


def test_the_estimate_is_unbiased_for_the_true_error(save):
    misses = []
    for seed in range(30):
        theta, z = with_signals(40, 4, seed, n=400)
        analysis = analyse(of_z(save, z))
        true = {key: ((fit.mean - theta[analysis.ranking.rows]) ** 2).sum() for key, fit in analysis.fits.items()}
        misses.append([analysis.advice.errors[key].total - true[key] for key in ("student_t", "horseshoe")])
    assert (np.abs(np.mean(misses, axis=0)) < 3 * np.std(misses, axis=0) / 30**0.5).all()


@pytest.mark.parametrize(
    ("signals", "size", "advised"),
    [(30, 8, "student_t"), (120, 3, "adaptive_mixture"), (2400, 3, "adaptive_mixture")],
)
def test_advice_follows_the_signals_in_a_whole_table_and_in_its_top(save, signals, size, advised):
    _, z = with_signals(signals, size)
    assert analyse(of_z(save, z)).advice.prior == advised
    partial = analyse(of_z(save, z[np.argsort(-np.abs(z))[:250]], total_tests=len(z))).advice
    assert (partial.prior, partial.is_partial) == (advised, True)


def test_the_t_prior_is_kept_on_the_sparse_sample_though_another_is_a_little_lower():
    advice = analyse(Source.open(APP_ROOT / "sample_data" / "sparse_simulation.csv")).advice
    assert (advice.prior, advice.lowest) == ("student_t", "adaptive_mixture")


def test_a_huge_z_adds_the_same_error_as_any_clear_signal(save):
    _, z = with_signals(30, 12)
    usual = analyse(of_z(save, z)).advice
    z[0] = 1e12
    huge = analyse(of_z(save, z)).advice
    assert huge.errors["student_t"].total == pytest.approx(usual.errors["student_t"].total, abs=0.5)


def test_the_advised_prior_is_shown_after_those_asked_for_and_leaves_their_selection_alone(save):
    source = of_z(save, with_signals(600, 3)[1])
    analysis = analyse(source, Model(priors=("student_t",)))
    assert list(analysis.fits) == ["student_t", "adaptive_mixture"]
    assert analysis.leading_first == ["adaptive_mixture", "student_t"]
    assert analysis.selected is analysis.lists["student_t"]
    assert list(results_frame(analysis).columns[[2, 7]]) == ["student_t_mean", "adaptive_mixture_mean"]
    chosen = analyse(source, Model(priors=("student_t",)), Rule(recommended_prior="spike_and_slab"))
    assert list(chosen.fits) == ["student_t", "adaptive_mixture", "spike_and_slab"]


def test_the_advice_is_for_the_settings_in_use_and_other_priors_do_not_sway_it(save):
    source = of_z(save, with_signals(30, 8)[1])
    assert analyse(source, Model(tau=1.0, horseshoe_tau="adaptive")).advice.prior != "student_t"
    every = analyse(source, Model(priors=tuple(PRIORS))).advice
    assert every.prior in MAIN_PRIORS
    assert every.prior == analyse(source).advice.prior
