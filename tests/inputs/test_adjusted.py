"""Adjusted p-values under a raw name, and the raw ones that have ties too."""

import numpy as np
import pytest
from scipy import stats

from shrinkdash.inputs.adjusted import looks_adjusted
from tests.inputs.made_up import csv, refusal_of, results, study_of

DATA = results(3000)


@pytest.mark.parametrize("rows", [DATA.index, DATA.q < 0.9])
@pytest.mark.parametrize("header", [{"p-value": "q"}, {"x": "q"}, {"log10p": "logq"}, {"logFC": "coarse", "p": "q"}])
def test_adjusted_p_values_are_known_by_their_ties(header, rows):
    frame = DATA.assign(logq=-np.log10(DATA.q), coarse=DATA.lfc.round(1)).loc[rows]
    refusal = refusal_of(csv(frame, gene="id", **header))
    assert (refusal.setting, "runs of ties" in refusal.cause) == ("statistic", True)


def test_most_small_tables_show_adjustment_by_their_plateau():
    raw = np.random.default_rng(0).random((40, 250)) ** np.where(np.arange(250) < 20, 20, 1)
    assert sum(looks_adjusted(np.log(stats.false_discovery_control(p))) for p in raw) > 20


def test_adjusted_p_values_with_no_hits_are_known_by_their_tied_pile():
    adjusted = stats.false_discovery_control(np.random.default_rng(3).random(len(DATA)) ** 0.9)
    assert refusal_of(csv(DATA.assign(q=adjusted), gene="id", logFC="lfc", p="q")).setting == "statistic"


@pytest.mark.parametrize("effects", [{}, {"logFC": "lfc"}])
def test_bonferroni_s_values_are_asked_about(effects):
    content = csv(DATA.assign(capped=(DATA.p * len(DATA)).clip(upper=1)), gene="id", p="capped", **effects)
    assert "Bonferroni" in refusal_of(content).cause
    assert "Bonferroni" in study_of(content, statistic="p").remarks[0]


def test_raw_p_values_of_1_pass():
    threshold = DATA.assign(p=(2 * stats.norm.sf((DATA.lfc.abs() - 1) / DATA.se)).clip(max=1))
    uncounted = DATA.assign(p=DATA.p.where(DATA.unit > 0.7, 1), lfc=DATA.lfc.where(DATA.unit > 0.7, 0))
    with_adjusted = threshold.assign(lfc=DATA.noise / 3, q=stats.false_discovery_control(threshold.p))
    for frame, more in ((threshold, {}), (uncounted, {}), (with_adjusted, {"FDR": "q"})):
        assert "are 1 or nearly so" in study_of(csv(frame, logFC="lfc", p="p", **more)).remarks[0]


def test_she_can_say_that_they_are_raw():
    study = study_of(csv(DATA, gene="id", p="q"), statistic="p")
    np.testing.assert_allclose(study.z, stats.norm.isf(DATA.q / 2))


def test_the_same_data_tested_twice_are_not_taken_for_adjusted():
    repeated = DATA.loc[DATA.index.repeat(np.random.default_rng(0).geometric(0.6, len(DATA)))]
    assert len(study_of(csv(repeated, logFC="lfc", p="p")).z) == len(repeated)


def rank_test(rng, n, size):
    values = rng.normal(size=(2, n, size))
    return stats.mannwhitneyu(values[0] + (rng.random((n, 1)) < 0.1), values[1], axis=1, method="asymptotic").pvalue


RAW = {
    "continuous": lambda rng, n: rng.random(n) ** 2,
    "rounded": lambda rng, n: (rng.random(n) ** 1.3).round(3).clip(0.001),
    "three digits": lambda rng, n: np.array([float(f"{p:.3g}") for p in rng.random(n) ** 2]),
    "permutations": lambda rng, n: np.ceil(rng.random(n) ** 1.3 * 1001) / 1001,
    "more permutations": lambda rng, n: np.ceil(rng.random(n) ** 1.3 * 4999) / 4999,
    "ranks in three groups": lambda rng, n: stats.kruskal(*rng.normal(size=(3, n, 4)), axis=1).pvalue,
    "ranks": lambda rng, n: rank_test(rng, n, 8),
    "ranks of many": lambda rng, n: rank_test(rng, n, 40),
}


@pytest.mark.parametrize("kind", RAW)
@pytest.mark.parametrize("n", [60, 150, 500, 2000, 8000])
def test_raw_p_values_pass_and_their_ties_are_no_alarm(kind, n):
    assert not looks_adjusted(np.log(RAW[kind](np.random.default_rng(n), n)))
