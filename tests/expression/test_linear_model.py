from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Source
from shrinkdash.expression import LinearModel, Terms
from shrinkdash.expression.least_squares import least_squares
from shrinkdash.inputs import Design
from tests.expression.made_up import as_table, logs, source

VALUES, SHEET, LIMMA = (
    pd.read_csv(Path(__file__).with_name("limma") / f"design_{name}.csv") for name in ("values", "sheet", "answers")
)
CELLS = ("KO, lean", "WT, lean", "KO, fat", "WT, fat")


def opened(rows=80, **design):
    return Source(as_table(VALUES[:rows]), design=Design(**design), sample_sheet=as_table(SHEET))


def assert_is_limmas(tests, name):
    for column in ("effect", "t", "df"):
        expected = LIMMA[f"{name}.{column}"][: len(tests.t)]
        np.testing.assert_allclose(getattr(tests, column), expected, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize(
    ("name", "design"),
    [
        ("batch", {"adjust": ("batch",)}),
        ("covariates", {"adjust": ("batch", "diet", "age")}),
        ("complete", {"adjust": ("age", "Diet", "batch"), "rows": 40}),
        ("pairs", {"adjust": ("patient",)}),
        ("normalised", {"adjust": ("none",), "normalise": True}),
    ],
)
def test_it_agrees_with_limma_with_and_without_missing_values(name, design):
    assert_is_limmas(opened(groups=("KO", "WT"), **design).contrast.tests, name)


def test_contrasts_share_one_fit_and_their_difference_is_limmas_interaction():
    lean = opened(groups=CELLS[:2], other_groups=CELLS[2:], cross=("diet",), adjust=("batch",))
    fat = replace(lean, design=replace(lean.design, groups=CELLS[2:], other_groups=CELLS[:2]))
    model = lean.contrast.model
    assert fat.contrast.model is model
    assert_is_limmas(model.tests(lean.contrast.weights - fat.contrast.weights), "interaction")


def test_a_changed_design_does_not_parse_the_matrix_again():
    first = source(logs())
    values = first.experiment.values
    assert replace(first, design=first.design.swapped()).experiment.values is values


def test_contrasts_with_one_control_are_correlated_as_their_noise_is():
    group = np.repeat([0, 1, 2], [2, 6, 4])
    model = LinearModel(np.random.default_rng(0).normal(size=(20_000, 12)), Terms.unadjusted(tuple("cab"), group))
    contrasts = [model.weights({case: 1, "c": -1}) for case in "ab"]
    expected = 0.5 / np.sqrt((1 / 2 + 1 / 6) * (1 / 2 + 1 / 4))
    assert model.correlation(contrasts)[0, 1] == pytest.approx(expected)
    assert np.corrcoef([model.tests(one).effect for one in contrasts])[0, 1] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_any_design_with_any_gaps_gives_what_a_row_by_row_regression_does(seed):
    rng = np.random.default_rng(seed)
    group, block = rng.permutation(np.arange(12) % 3), rng.integers(1 + seed % 5, size=12)
    terms = Terms(tuple("abc"), group, block, rng.normal(size=(12, seed % 3)), block, np.arange(12))
    values = np.where(rng.random((60, 12)) < np.linspace(0, 0.9, 60)[:, None], np.nan, rng.normal(20, 1, (60, 12)))
    fit = least_squares(values, terms)
    effects, variances = fit.contrast(np.array([1.0, -1, 0]))
    for row, y in enumerate(values):
        x = np.hstack([np.eye(3)[group], np.eye(5)[block], terms.covariates])[~np.isnan(y)]
        y, inverse, wanted = y[~np.isnan(y)], np.linalg.pinv(x, 1e-10), np.pad([1, -1], (0, x.shape[1] - 2))
        assert fit.df[row] == len(y) - round(np.trace(x @ inverse))
        assert fit.squares[row] == pytest.approx(np.sum((y - x @ inverse @ y) ** 2), abs=1e-7)
        if np.allclose(wanted @ inverse @ x, wanted):
            expected = wanted @ inverse @ y, np.sum((wanted @ inverse) ** 2)
            assert (effects[row], variances[row]) == pytest.approx(expected, rel=1e-6)
        else:
            assert np.isnan(effects[row])


def test_the_design_matrix_and_vector_give_the_same_effect():
    contrast = opened(40, groups=("KO", "WT"), adjust=("patient", "age", "diet")).contrast
    design = contrast.model.terms.design_matrix
    assert np.linalg.matrix_rank(design) == design.shape[1]
    coefficients = np.linalg.lstsq(design, contrast.model.values.T)[0]
    np.testing.assert_allclose(contrast.vector @ coefficients, contrast.tests.effect, atol=1e-9)


def test_a_refit_on_some_samples_is_the_fit_without_the_others():
    whole = opened(groups=("KO", "WT"), adjust=("batch", "age"))
    fewer = replace(whole, design=replace(whole.design, leave_out=("s1", "s2", "s3")))
    kept = np.arange(3, 16)
    refit = whole.contrast.refit(whole.contrast.model.terms.take(kept), kept)
    np.testing.assert_allclose(refit.z, fewer.study.z, atol=1e-8)


def test_labels_are_shuffled_within_pairs():
    terms, rng = source(logs(), {"patient": "abcdabcd"}).contrast.model.terms, np.random.default_rng(0)
    shuffles = {tuple(terms.shuffled(rng).group) for _ in range(200)}
    assert len(shuffles) == 2**4
    assert all(first != second for group in shuffles for first, second in zip(group[:4], group[4:], strict=True))
