"""Tables that must be stopped, and whole ones that must not be."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.inputs import Reading
from shrinkdash.inputs.checks import check_filter, is_cut
from shrinkdash.refusal import Refusal
from tests.inputs.made_up import csv, refusal_of, results, study_of

WHOLE = results(3000)
TOP = WHOLE.nsmallest(250, "p")


def limma(frame):
    return csv(frame, ID="id", logFC="lfc", t="t", pvalue="p", padj="q")


@pytest.mark.parametrize(
    "cut", [TOP, TOP[:10], TOP[:4], WHOLE[WHOLE.p < 0.05], WHOLE[WHOLE.q < 0.1], WHOLE[WHOLE.p < 0.25]]
)
def test_a_cut_table_needs_its_total(cut):
    refusal = refusal_of(limma(cut))
    assert refusal.setting == "total_tests"
    assert "--total-tests" in str(refusal)
    assert study_of(limma(cut), total_tests=3000).total_tests == 3000


def test_a_total_equal_to_the_tests_or_the_rows_says_that_the_table_is_whole():
    content = limma(TOP.assign(p=[np.nan, *TOP.p[1:]]))
    assert [study_of(content, total_tests=total).total_tests for total in (249, 250)] == [249, 249]


def test_rows_marked_not_significant_count_towards_the_total():
    content = csv(WHOLE.assign(p=WHOLE.p.astype(object).where(WHOLE.p < 0.05, "n.s.")), gene="id", p="p")
    assert refusal_of(content).setting == "total_tests"
    assert study_of(content, total_tests=3000).total_tests == 3000


def test_a_total_that_cannot_be_right_is_refused():
    assert "smaller than" in refusal_of(limma(TOP), total_tests=100).cause
    assert "not cut" in refusal_of(limma(WHOLE), total_tests=9000).cause


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (WHOLE.lfc.abs() > 1, "hole"),
        (WHOLE.lfc.abs() > 0.37, "hole"),
        ((WHOLE.lfc.abs() > np.log2(1.5)) & (WHOLE.p < 0.05), "hole"),
        (WHOLE.lfc > 0, "direction"),
        ((WHOLE.lfc < 0) & (WHOLE.p < 0.01), "direction"),
    ],
)
@pytest.mark.parametrize("total", [None, 3000])
def test_a_filtered_table_stays_refused(kept, cause, total):
    refusal = refusal_of(limma(WHOLE[kept]), total_tests=total)
    assert cause in refusal.cause
    assert "cannot mend" in refusal.cause
    assert "--total-tests" in str(refusal)


@pytest.mark.parametrize(
    "columns",
    [
        {"names": "id", "scores": "z", "pvals": "p"},
        {"id": "id", "neg|p-value": "less", "pos|p-value": "greater", "neg|lfc": "lfc"},
    ],
)
def test_a_tool_s_signed_column_shows_a_filter_on_direction(columns):
    # In a screen, the side of the test and the fold change disagree for some genes.
    frame = WHOLE.assign(less=WHOLE.less.where(WHOLE.row % 9 > 0, 0.01))
    assert "direction" in refusal_of(csv(frame[frame.lfc > 0], **columns)).cause


def test_a_filter_is_found_though_no_effect_lies_right_at_its_edge():
    effects = np.append(np.linspace(0.581, 0.5812, 10), np.linspace(0.59, 3, 990))
    sizes = np.random.default_rng(0).permutation(np.linspace(3, 4, 1000))
    with pytest.raises(Refusal, match="hole"):
        check_filter(sizes, effects * np.resize([-1, 1], 1000), "logFC")


def test_effects_that_arithmetic_left_just_above_0_are_no_hole():
    counted = WHOLE.unit > 0.3
    frame = WHOLE.assign(lfc=WHOLE.lfc.where(counted, 2.6e-15), p=WHOLE.p.where(counted, 1))
    frame.loc[frame.index[~counted][::2], "p"] = 0.9
    assert study_of(csv(frame, logFC="lfc", p="p")).total_tests == len(frame)


def test_shrunk_effects_are_not_divided_by_their_errors():
    columns = {"gene": "id", "log2FoldChange": "lfc", "lfcSE": "se", "padj": "q"}
    np.testing.assert_allclose(study_of(csv(WHOLE, **columns)).z, WHOLE.z)
    assert "shrunk" in refusal_of(csv(WHOLE.assign(lfc=WHOLE.lfc * 0.6), **columns)).cause


@pytest.mark.parametrize("n", [1, 5, 20, 72, 1000])
@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (0, 3), (2, 1), (1, 0.02), (0, 0.3)])
def test_whole_tables_raise_no_alarm(n, centre, spread):
    rng = np.random.default_rng(n)
    for _ in range(200):
        z = rng.choice([-1, 1], n) * rng.normal(centre, spread, n)
        assert not is_cut(np.abs(z), 2 * stats.norm.sf(np.abs(z).min()))
        check_filter(np.abs(z), z * rng.lognormal(-1, 0.4, n), "logFC")


@pytest.mark.parametrize("top", [30, 250, 1000])
@pytest.mark.parametrize("spread_of_errors", [0, 0.2, 0.5])
def test_a_cut_on_p_alone_is_not_taken_for_a_filter(top, spread_of_errors):
    rng = np.random.default_rng(top)
    for _ in range(20):
        z = rng.normal(size=5000) * rng.choice([1, 3], 5000, p=[0.9, 0.1])
        z = z[np.argsort(-np.abs(z))[:top]]
        assert is_cut(np.abs(z))
        check_filter(np.abs(z), z * rng.lognormal(-1, spread_of_errors, top), "logFC")


@pytest.mark.parametrize("top", [250, 350])
def test_the_top_of_a_small_panel_is_cut_too(top):
    assert refusal_of(csv(results(400).nsmallest(top, "p"), gene="id", p="p")).setting == "total_tests"


def test_a_few_weak_hits_are_no_whole_table():
    panel = results(90)
    for hits in (8, 15):
        assert refusal_of(csv(panel[panel.p < 0.1][:hits], gene="id", p="p")).setting == "total_tests"
    assert refusal_of(limma(panel[panel.p < 0.3][:12])).setting == "total_tests"


def test_a_true_top_100_may_go_one_way():
    rng = np.random.default_rng(0)
    z = rng.normal(size=5000) + np.where(np.arange(5000) < 200, rng.uniform(3, 8, 5000), 0)
    top = pd.DataFrame({"logFC": z * rng.lognormal(-1, 0.3, 5000), "p": 2 * stats.norm.sf(abs(z))}).nsmallest(100, "p")
    assert refusal_of(csv(top)).setting == "total_tests"
    study = study_of(csv(top), total_tests=5000)
    np.testing.assert_allclose(study.z, z[top.index])
    assert "same way" in study.remarks[-1]


@pytest.mark.parametrize("total", [10**20, float("nan"), float("inf"), 0, -5, 2.5])
def test_a_total_is_a_whole_number_within_reach(total):
    with pytest.raises(Refusal, match="--total-tests"):
        Reading(total_tests=total)


def test_a_test_against_a_threshold_is_pointed_out():
    study = study_of(limma(WHOLE.assign(p=WHOLE.p.where(WHOLE.lfc.abs() > 0.5, 1))))
    assert "fold-change threshold" in study.remarks[0]


def test_a_table_with_no_statistic_names_its_columns():
    assert "'gene', 'logFC'" in refusal_of(csv(WHOLE, gene="id", logFC="lfc")).cause
