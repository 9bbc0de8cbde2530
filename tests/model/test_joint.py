from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash import AdaptiveMixture, fit, fit_joint

MASHR = pd.read_csv(Path(__file__).parent / "reference" / "mashr.csv")


def shared_control(size):
    return 0.5 + 0.5 * np.eye(size)


def made_up(genes, size, seed, correlation=None):
    """A fifth of the genes change equally in all, and a tenth in the first comparison alone."""
    rng = np.random.default_rng(seed)
    kind = rng.random((genes, 1))
    effects = rng.normal(0, 3, (genes, 1)) * ((kind < 0.2) + (kind > 0.9) * np.eye(size)[0])
    noise = rng.multivariate_normal(np.zeros(size), np.eye(size) if correlation is None else correlation, genes)
    return effects, effects + noise


@pytest.mark.parametrize("name", MASHR["input"].unique())
def test_it_agrees_with_mashr(name):
    theirs = MASHR[MASHR["input"] == name]
    ours = fit_joint(theirs.filter(regex=r"^z\."), shared_control(3) if name == "shared_control" else None)
    for column, values in (("mean", ours.mean), ("sd", ours.sd), ("lfsr", ours.wrong_sign)):
        np.testing.assert_allclose(values, theirs.filter(regex=rf"^{column}\."), rtol=1e-4, atol=2e-4)


@pytest.mark.parametrize(("genes", "size"), [(300, 12), (7000, 3)])
def test_weights_and_posterior_match_plain_formulas_with_missing_cells_and_shared_noise(genes, size):
    noise = shared_control(size)
    z = made_up(genes, size, 1, noise)[1]
    z[::3, 0] = z[::7, 1] = np.nan
    z[5] = 60 * np.arange(1, size + 1)
    result = fit_joint(z, noise)
    priors = [np.zeros((size, size))] + [v * shape for shape in result.shapes for v in result.variances]
    logs, means = np.empty((genes, len(priors))), np.empty((genes, len(priors), size))
    for seen in np.unique(~np.isnan(z), axis=0):
        rows = (~np.isnan(z) == seen).all(axis=1)
        for k, prior in enumerate(priors):
            total = (prior + noise)[seen][:, seen]
            logs[rows, k] = stats.multivariate_normal(cov=total).logpdf(z[rows][:, seen])
            means[rows, k] = z[rows][:, seen] @ np.linalg.solve(total, prior[seen])
    likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
    ratios = likelihood / (likelihood @ result.weights)[:, None]
    np.testing.assert_allclose(result.mean, np.einsum("gk,gkr->gr", ratios * result.weights, means), atol=1e-7)
    slopes = ratios.sum(axis=0) + 9 / result.weights[0] * np.eye(len(priors))[0]
    assert slopes.max() / (genes + 9) < 1 + 1e-4  # no component could raise the penalised likelihood


def test_one_comparison_is_the_adaptive_mixture():
    z = made_up(2000, 1, 2)[1]
    alone, joint = fit(z[:, 0], AdaptiveMixture()), fit_joint(z)
    for summary in ("mean", "sd", "wrong_sign"):
        np.testing.assert_allclose(getattr(joint, summary)[:, 0], getattr(alone, summary), atol=1e-4)


def test_pooling_cuts_the_error_and_false_signs_are_as_rare_as_claimed():
    effects, z = made_up(10_000, 4, 3)
    joint = fit_joint(z)
    alone = np.column_stack([fit(column, AdaptiveMixture()).mean for column in z.T])
    assert np.mean((joint.mean - effects) ** 2) < 0.5 * np.mean((alone - effects) ** 2)
    called = joint.wrong_sign < 0.2
    assert np.mean((joint.mean * effects)[called] <= 0) == pytest.approx(joint.wrong_sign[called].mean(), abs=0.01)


@pytest.mark.parametrize("seed", range(12))
def test_any_table_gives_finite_answers_that_ignore_its_order_and_sign(seed):
    rng = np.random.default_rng(seed)
    genes, size = rng.choice([1, 2, 30, 400]), rng.integers(1, 7)
    z = rng.standard_cauchy((genes, size)) * rng.choice([0, 0.01, 1, 50])
    z[rng.random(z.shape) < 0.2 * (genes > 2)] = np.nan
    first, second = fit_joint(z), fit_joint(-z[::-1, ::-1])
    seen = ~np.isnan(z)
    assert np.isfinite([first.mean, first.sd]).all()
    assert ((first.wrong_sign >= 0) & (first.wrong_sign <= 1)).all()
    np.testing.assert_allclose(first.mean[seen], -second.mean[::-1, ::-1][seen], atol=0.01)


@pytest.mark.parametrize(
    ("z", "correlation", "words"),
    [
        ([1.0, 2.0], None, "genes × comparisons"),
        (np.ones((3, 13)), None, "at most 12"),
        ([[np.nan, np.nan]], None, "empty"),
        ([[1.0, np.inf]], None, "row 0, column 1"),
        ([[1.0, 2.0]], np.eye(3), "2 × 2"),
        ([[1.0, 2.0]], [[2, 0], [0, 2]], "diagonal"),
        ([[1.0, 2.0]], np.ones((2, 2)), "positive definite"),
    ],
)
def test_bad_input_is_named(z, correlation, words):
    with pytest.raises(ValueError, match=words):
        fit_joint(z, correlation)


def test_a_masked_cell_is_a_missing_one():
    z = np.random.default_rng(0).normal(0, 2, (200, 2))
    np.testing.assert_array_equal(
        fit_joint(np.ma.masked_greater(z, 3)).mean, fit_joint(np.where(z > 3, np.nan, z)).mean
    )
