from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.analysis import Source
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.files import read_table
from shrinkdash.inputs.reading import Reading
from shrinkdash.refusal import Refusal
from tests.expression import made_up

SAMPLES = ["case1", "case2", "case3", "control1", "control2", "control3"]


def study_of(*arguments):
    return Source(*arguments).study


def logs(rows=300, seed=0):
    return made_up.logs(len(SAMPLES), rows, seed)


def compare(values, test="moderated", ids="g{}", columns=SAMPLES, **csv):
    frame = pd.DataFrame(values, columns=columns, index=[ids.format(row) for row in range(len(values))])
    case, control = (tuple(name for name in columns if name.startswith(role)) for role in ("case", "control"))
    design = Design(case_columns=case, control_columns=control, test=test)
    return study_of(read_table(frame.to_csv(**csv).encode(), "m.csv"), Reading(), design, None)


@pytest.mark.parametrize("name", ["complete", "missing", "one_case", "zero_variances", "equal_variances"])
def test_the_moderated_t_agrees_with_limma(name):
    limma = pd.read_csv(Path(__file__).with_name("limma") / f"{name}.csv")
    values = limma.iloc[:, :-4]
    study = compare(values.to_numpy(), columns=list(values))
    tested = limma.t.notna().to_numpy()
    assert (np.isfinite(study.z) == tested).all()
    assert study.total_tests == tested.sum()
    assert set(study.notes[~tested]) <= {"a group has no values"}
    ours = {"effect": study.effect.values, **study.extra_columns}
    for column, found in ours.items():
        np.testing.assert_allclose(found[tested], limma[column][tested], rtol=1e-8, atol=1e-9)
    np.testing.assert_allclose(2 * stats.norm.sf(np.abs(study.z)), limma.p, rtol=1e-7)
    np.testing.assert_allclose(study.effect.values / study.effect.se, limma.t, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("test", ["pooled", "welch"])
def test_the_plain_tests_agree_with_scipy(test):
    values = logs(60)
    values[:10, 0] = values[5:15, 4] = np.nan
    expected = stats.ttest_ind(values[:, :3], values[:, 3:], axis=1, equal_var=test == "pooled", nan_policy="omit")
    study = compare(values, test)
    np.testing.assert_allclose(study.extra_columns["df"], expected.df)
    np.testing.assert_allclose(study.z, np.sign(expected.statistic) * stats.norm.isf(expected.pvalue / 2))
    assert study.notes[0] == "tested without its missing values"


def test_null_genes_give_standard_normal_z():
    rng = np.random.default_rng(1)
    values = 8 + rng.normal(size=(5000, 6)) / np.sqrt(rng.chisquare(4, (5000, 1)))
    assert stats.kstest(compare(values).z, "norm").pvalue > 0.01


@pytest.mark.parametrize("test", ["moderated", "pooled", "welch"])
def test_swapping_the_groups_flips_z_and_rescaling_changes_nothing(test):
    values = logs()
    np.testing.assert_allclose(compare(values[:, ::-1] * 2 - 3, test).z, -compare(values, test).z, atol=1e-9)


@pytest.mark.parametrize("test", ["pooled", "welch"])
def test_rows_that_cannot_be_tested_stay_with_a_reason(test):
    values = logs()
    values[0] = [0.1, 0.1, 0.1, 0.7, 0.7, 0.7]  # whose means do not come out exactly in floating point
    values[1, [1, 2, 4, 5]] = np.nan
    study = compare(values, test)
    assert list(study.notes[:3]) == ["no variation within the groups", "too few values for this test", ""]
    assert (len(study.z), np.isnan(study.z).sum(), study.total_tests) == (300, 2, 298)


def test_a_majority_of_unexpressed_genes_leaves_the_others_alone():
    values = logs()
    study = compare(np.vstack([values, np.zeros((400, 6))]))
    np.testing.assert_allclose(study.z, np.append(compare(values).z, np.zeros(400)))


def test_a_matrix_with_nothing_to_test_is_refused():
    with pytest.raises(Refusal, match="no variation"):
        compare(np.full((30, 6), 1.5))


def test_groups_of_one():
    with pytest.raises(Refusal, match="Welch") as refusal:
        compare(logs()[:, 2:], "welch", columns=SAMPLES[2:])
    assert refusal.value.setting == "test"
    with pytest.raises(Refusal, match="replicates"):
        compare(logs()[:, 2:4], columns=SAMPLES[2:4])


def test_decimal_commas_and_stray_text():
    values = logs()
    np.testing.assert_allclose(compare(values, sep=";", decimal=",").z, compare(values).z)
    values[3, 1] = np.nan
    study = compare(values, na_rep="Filtered")
    np.testing.assert_allclose(study.z, compare(values).z)
    assert any("text in place of a number in 1 row" in remark for remark in study.remarks)


def test_unlogged_intensities_are_logged_and_she_is_told():
    study = compare(2 ** logs())
    np.testing.assert_allclose(study.z, compare(logs()).z, atol=1e-9)
    assert any("look unlogged" in remark for remark in study.remarks)


@pytest.mark.parametrize("scale", [np.exp2, np.asarray])
def test_zeros_far_below_the_rest_are_missing(scale):
    values = logs() + 16
    values[:40, 1] = np.nan
    np.testing.assert_allclose(compare(np.nan_to_num(scale(values))).z, compare(values).z, atol=1e-9)


def test_a_gene_that_switches_off_is_kept_where_values_run_down_to_zero():
    tpm = 2 ** (2 * logs() - 15)
    tpm[0] = [200.5, 210.5, 190.5, 0, 0, -0.2]
    study = compare(tpm)
    np.testing.assert_allclose(study.z, compare(np.log2(tpm.clip(0) + 1)).z, atol=1e-9)
    assert study.z.argmax() == 0


@pytest.mark.parametrize("estimated_rows", [0, 100])
def test_counts_are_refused(estimated_rows):
    counts = np.random.default_rng(0).poisson(2 ** (logs() - 3)).astype(float)
    counts[:estimated_rows] += 0.37
    with pytest.raises(Refusal, match="DESeq2 or edgeR"):
        compare(counts)


@pytest.mark.parametrize(("ids", "shift"), [("{}_s_at", 0), ("ILMN_{}", 0), ("P{}", 16)])
def test_rounded_intensities_are_not_taken_for_counts(ids, shift):
    rounded = np.round(2 ** (logs() + shift))
    np.testing.assert_allclose(compare(rounded, ids=ids).z, compare(np.log2(rounded)).z, atol=1e-9)
