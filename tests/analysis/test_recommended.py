"""The recommended list: its cut, its error rate, and what is said when there is none."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import shrinkdash
from shrinkdash.analysis import Model, Outcome, Rule, Source, analyse, results_frame
from shrinkdash.analysis.findings import share_too_small
from shrinkdash.analysis.rule import RECOMMENDERS
from shrinkdash.refusal import Refusal
from tests.analysis.made_up import of_z, with_signals

NOISE = stats.norm.ppf(np.linspace(0.001, 0.999, 6000))


@pytest.mark.parametrize("seed", range(24))
def test_it_is_the_longest_head_of_the_selection_within_the_rate(save, seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=500) + (rng.random(500) < rng.uniform(0, 0.3)) * rng.normal(0, rng.uniform(1, 5), 500)
    rate, source = float(rng.choice([0.001, 0.05, 0.2])), list(RECOMMENDERS)[seed % len(RECOMMENDERS)]
    analysis = analyse(of_z(save, z), rule=Rule(recommended_prior=source, recommended_fdr=rate))
    table, listed = results_frame(analysis), analysis.recommended
    allowed = 500 if source == "bh" else table[f"{analysis.recommended_prior}_selected"].sum()
    p = np.sort(2 * stats.norm.sf(np.abs(z)))
    length = max((rank for rank in range(1, allowed + 1) if 500 * p[rank - 1] / rank <= rate), default=0)
    assert_array_equal(table["recommended"], table["z_rank"] <= length)
    assert_array_equal(table["recommended"], np.abs(z) > listed.cut_off)
    assert_array_equal(table["recommended_effect"], table[f"{analysis.recommended_prior}_mean"])
    if length:
        assert listed.fdr <= rate
        assert listed.fdr == pytest.approx(1000 * stats.norm.sf(listed.cut_off) / length)


def test_low_q_values_do_not_pass_a_selection_whose_own_rate_is_too_high(save):
    z = np.concatenate([NOISE, [3.95], np.full(40, 3.8)])
    analysis = analyse(of_z(save, z), rule=Rule(rule="top", top=1))
    assert analysis.ranking.q[0] < 0.05
    assert analysis.outcome is Outcome.ONLY_BH


def test_nothing_stands_out_from_noise(save):
    analysis = analyse(of_z(save, NOISE))
    assert (analysis.outcome, analysis.recommended.size, analysis.recommended.fdr) == (Outcome.NOTHING, 0, None)


def test_benjamini_hochberg_is_offered_and_can_be_taken(save):
    source = of_z(save, np.append(NOISE, 4.6))
    assert analyse(source).outcome is Outcome.ONLY_BH
    taken = analyse(source, rule=Rule(recommended_prior="bh"))
    assert (taken.outcome, taken.recommended.rows.tolist()) == (Outcome.LISTED, [6000])
    assert taken.recommended.fit is taken.fits[taken.advice.prior]


@pytest.fixture
def folds(save):
    """A source with log2 fold changes, their truth, and their standard errors."""
    rng = np.random.default_rng(1)
    theta = (rng.random(4000) < 0.3) * rng.normal(0, 4, 4000)
    z, se = theta + rng.normal(size=4000), rng.uniform(0.1, 0.5, 4000)
    return Source.open(save(pd.DataFrame({"gene": range(4000), "log2FoldChange": z * se, "z": z}))), theta * se, se


def test_the_chance_of_a_true_fold_change_is_that_of_the_posterior_draws(folds):
    source, _, se = folds
    analysis = analyse(source, Model(), Rule(true_fold_change=2, recommended_prior="horseshoe"))
    table = results_frame(analysis)
    genes = analysis.ranking.rows[300:340]
    draws = shrinkdash.fit(source.study.z, shrinkdash.Horseshoe()).sample(600, rng=0)[:, genes]
    shares = (draws * np.sign(source.study.z[genes]) * se[genes] >= 1).mean(axis=0)
    assert_allclose(table["true_fold_chance"][genes], shares, atol=0.07)
    passes = table["z_rank"] <= analysis.recommended.passing
    assert_array_equal(table["recommended"], passes & (table["true_fold_chance"] >= 0.9))


def test_the_posterior_rule_keeps_its_claim_where_the_raw_filter_does_not(folds):
    source, truth, _ = folds
    sure, raw = (analyse(source, rule=Rule(**{name: 2})) for name in ("true_fold_change", "min_fold_change"))
    too_small = [(np.abs(truth[one.recommended.rows]) < 1).mean() for one in (sure, raw)]
    assert too_small[0] == pytest.approx(share_too_small(sure.recommended, sure.rule), abs=0.015)
    assert too_small[0] < 0.04 < 0.1 < too_small[1]
    assert sure.lists["horseshoe"].size == analyse(source).lists["horseshoe"].size
    assert analyse(source, rule=Rule(true_fold_change=1000)).outcome is Outcome.TOO_SMALL


def test_a_true_fold_change_needs_fold_changes(save):
    with pytest.raises(Refusal, match="no fold changes") as refused:
        analyse(of_z(save, with_signals(30, 8)[1]), rule=Rule(true_fold_change=2))
    assert refused.value.setting == "true_fold_change"


@pytest.mark.parametrize(
    "wrong", [{"recommended_fdr": 5}, {"recommended_prior": "best"}, {"true_fold_change": 0.5}, {"lfsr": float("nan")}]
)
def test_a_setting_out_of_range_is_refused_by_name(wrong):
    with pytest.raises(Refusal) as refused:
        Rule(**wrong)
    assert refused.value.setting in wrong
