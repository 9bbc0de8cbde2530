"""Replication and planning, on made-up studies whose true effects are known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.expression import LinearModel
from shrinkdash.expression.terms import Terms, codes
from shrinkdash.inputs import Design, Reading
from shrinkdash.refusal import Refusal
from shrinkdash.replication.halves import Splitter
from shrinkdash.replication.own_samples import check_own_samples
from shrinkdash.replication.planning import SIZES, Basis, plan
from shrinkdash.replication.second_study import check_in

GENES = 4000
TRUTH = (np.random.default_rng(0).random(GENES) < 0.25) * np.random.default_rng(1).normal(0, 1, GENES)


def table(se, seed):
    effect = TRUTH + np.random.default_rng(seed).normal(0, se, GENES)
    return pd.DataFrame({"gene": [f"g{i}" for i in range(GENES)], "log2FoldChange": effect, "z": effect / se})


def matrix(save, each, letters="ab", **design):
    """Only the first group differs."""
    names = [f"{group}{number}" for group in letters for number in range(each)]
    values = np.random.default_rng(2).normal(8, 0.7, (GENES, len(names)))
    values[:, :each] += TRUTH[:, None]
    path = save(pd.DataFrame(values, columns=names).assign(gene=[f"g{i}" for i in range(GENES)]), "matrix.csv")
    sheet = save(pd.DataFrame({"sample": names, "group": [name[0] for name in names]}), "sheet.csv")
    return Source.open(path, design=Design(**{"groups": ("a", "b")} | design), samples=sheet)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_second_study_is_counted_as_by_hand_and_bears_out_the_prediction(save, sign):
    analysis, second = analyse(Source.open(save(table(0.3, 3)))), table(0.5, 4).sample(3000, random_state=0)
    written = second.assign(z=sign * second["z"], log2FoldChange=sign * second["log2FoldChange"])
    found = check_in(analysis, Source.open(save(written, "second.csv")))
    assert (found.matched, found.is_reversed) == (3000, sign < 0)

    both = results_frame(analysis).merge(second, left_on="id", right_on="gene", suffixes=("", "_2"))
    held = both["z_2"] * np.sign(both["z"]) > stats.norm.isf(0.025)
    for key, column in (("recommended", "recommended"), ("horseshoe", "horseshoe_selected"), ("bh", "bh_selected")):
        tally = found.score.lists[key]
        assert (tally.retested, tally.replicated) == (both[column].sum(), held[both[column]].sum())
    tally = found.score.lists["recommended"]
    assert tally.share(tally.predicted) == pytest.approx(tally.share(tally.replicated), abs=0.06)
    assert tally.share(tally.by_chance) == pytest.approx((both["z_2"].abs() > 1.96).mean() / 2, abs=0.005)
    assert found.score.curve[:2, -1].tolist() == [3000, held.sum()]
    later = both["log2FoldChange_2"]
    left = ((both["horseshoe_effect"] - later) ** 2).sum() / (later**2).sum()
    assert found.score.errors["horseshoe"] == pytest.approx(left, rel=1e-6)
    assert found.score.errors["adaptive_mixture"] < found.score.errors["raw"]


@pytest.mark.parametrize(
    ("sides", "is_reversed", "are_named"),
    [
        (("d7", "d0"), False, True),
        (("day 7", "D0"), False, True),
        (("d0", "d7"), True, True),
        (("x", "y"), True, False),
    ],
)
def test_named_sides_are_believed_even_when_the_genes_run_the_other_way(save, sides, is_reversed, are_named):
    first = Source.open(save(table(0.3, 3)), Reading(sides=("d7", "d0")))
    opposite = table(0.3, 4).set_index("gene").mul(-1).reset_index()
    found = check_in(analyse(first), Source.open(save(opposite, "second.csv"), Reading(sides=sides)))
    assert (found.is_reversed, found.sides_are_named) == (is_reversed, are_named)
    tally = found.score.lists["recommended"]
    assert tally.share(tally.replicated) == pytest.approx(0.85 if is_reversed else 0, abs=0.1)


def test_without_fold_changes_nothing_is_predicted(save):
    first, second = (Source.open(save(table(0.3, seed)[["gene", "z"]], f"{seed}.csv")) for seed in (3, 4))
    score = check_in(analyse(first), second).score
    assert not score.errors
    assert np.isnan(score.lists["recommended"].predicted)
    assert score.lists["recommended"].replicated > 100


def test_what_cannot_confirm_a_list_is_refused(save):
    first = Source.open(save(table(0.3, 3)))
    other = table(0.3, 4)
    top = Source.open(save(other[other["z"].abs() > 4], "top.csv"), Reading(total_tests=GENES))
    unsigned = Source.open(
        save(pd.DataFrame({"gene": other["gene"], "p": 2 * stats.norm.sf(other["z"].abs())}), "p.csv")
    )
    for second, cause in ((first, "same results twice"), (top, "only its top genes"), (unsigned, "no directions")):
        with pytest.raises(Refusal, match=cause):
            check_in(analyse(first), second)
    with pytest.raises(Refusal, match=r"share samples \(3\)"):
        check_in(analyse(matrix(save, 3, "abc")), matrix(save, 3, "abc", groups=("a", "c")))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("design", ["plain", "pairs", "batches", "pairs in batches"])
def test_halves_keep_pairs_whole_and_share_out_groups_and_batches(design, seed):
    rng = np.random.default_rng(seed)
    each = int(rng.integers(8, 16))
    group, within = np.repeat([0, 1], each), np.tile(np.arange(each), 2)
    individual = within if "pairs" in design else np.arange(2 * each)
    batch = within % 2 if "batches" in design else 0 * within
    strata = codes(np.column_stack([batch, within * ("pairs" in design)]))
    terms = Terms(("a", "b"), group, strata, np.empty((2 * each, 0)), strata, individual)
    splitter = Splitter(terms, np.array([0, 1]))
    first, second = splitter.draw(rng)
    assert sorted([*first, *second]) == list(range(2 * each))
    assert not set(individual[first]) & set(individual[second])
    labels = group if "pairs" in design else 2 * group + batch  # a pair cancels its own batch
    assert np.abs(np.bincount(labels[first], minlength=4) - np.bincount(labels[second], minlength=4)).max() <= 1
    assert len({tuple(splitter.draw(rng)[0]) for _ in range(10)}) > 3


def test_splits_bear_out_the_prediction_and_shuffles_find_next_to_nothing(save):
    source = matrix(save, 16)
    analysis = analyse(source)
    steps = list(check_own_samples(analysis, source.contrast, 6))
    tally = steps[-1].splits.lists["recommended"]
    assert [step.splits.rounds for step in steps] == [1, 2, 3, 4, 5, 6]
    assert tally.share(tally.predicted) == pytest.approx(tally.share(tally.replicated), abs=0.06)
    assert steps[-1].lengths["recommended"] == analysis.recommended.size > 300
    assert np.median(steps[-1].shuffled["recommended"]) == steps[-1].as_long("recommended") == 0
    assert next(check_own_samples(analysis, source.contrast)).splits.lists["bh"].replicated == (
        steps[0].splits.lists["bh"].replicated
    )


def test_one_against_one_is_neither_split_nor_shuffled(save):
    whole = matrix(save, 4, "abc", other_groups=("c",))
    keep = np.array([0, 4, 8, 9, 10, 11])
    model = whole.contrast.model
    contrast = replace(whole.contrast, model=LinearModel(model.values[:, keep], model.terms.take(keep)))
    assert np.bincount(contrast.model.terms.group).tolist() == [1, 1, 4]
    *_, last = check_own_samples(analyse(whole), contrast, 2)
    assert (last.splits, last.shuffled) == (None, {})


def test_three_a_group_are_shuffled_but_not_split(save):
    source = matrix(save, 3)
    *_, last = check_own_samples(analyse(source), source.contrast, 2)
    assert last.splits is None
    assert len(last.shuffled["bh"]) == 2


@pytest.mark.parametrize("is_paired", [False, True])
def test_a_chance_is_the_power_of_the_t_test_averaged_over_the_posterior(save, is_paired):
    analysis = analyse(Source.open(save(table(0.3, 3))))
    places = np.linspace(0, analysis.recommended.size - 1, 8).astype(int)
    follow_up = plan(analysis, analysis.ranking.rows[places], Basis(8, is_paired))
    theta = np.abs(analysis.recommended.fit.subset(places).sample(2000, rng=0))
    for size in (3, 8, 20):
        df = (size - 1) * (1 if is_paired else 2)
        power = stats.nct.sf(stats.t.isf(0.025, df), df, theta * np.sqrt(size / 8))
        assert_allclose(follow_up.at(size), power.mean(axis=0), atol=0.03)
    for gene, needed in enumerate(follow_up.needed):
        assert needed == next(size for size in SIZES if follow_up.at(size)[gene] >= 0.8)


def test_unequal_groups_count_as_equal_ones_of_the_same_precision(save):
    assert Basis.of(matrix(save, 6, leave_out=("b0", "b1", "b2")).contrast) == Basis(4)
