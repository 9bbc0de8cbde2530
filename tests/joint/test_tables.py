import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Source
from shrinkdash.inputs import Reading
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.noise import estimate_correlation
from shrinkdash.joint.settings import Joint
from shrinkdash.joint.table import joint_table
from shrinkdash.joint.verdicts import Call, Verdict
from shrinkdash.refusal import Refusal
from tests.joint.made_up import FIRST_ONLY, SHARED, UNCHANGED, tables, true_effects


@pytest.fixture
def together(save):
    def analyse(frames, readings=(None,) * 12, **settings):
        sources = {f"s{n}": Source.open(save(one, f"s{n}.csv"), readings[n]) for n, one in enumerate(frames)}
        return JointAnalysis(sources, Joint(**settings))

    return analyse


def assert_differences_are_right(result, power):
    assert result.differs[FIRST_ONLY].mean() >= power
    assert result.differs.sum() - result.differs[FIRST_ONLY].sum() <= 0.08 * result.differs.sum() + 1


@pytest.mark.parametrize("correlation", [0, 0.5, -0.5])
def test_the_noise_is_told_from_shared_effects_and_errors_are_as_rare_as_claimed(together, correlation):
    result = together(tables(correlation=correlation)).result
    assert result.noise.correlation[0, 1] == pytest.approx(correlation, abs=0.1)
    assert_differences_are_right(result, 0.85)
    called = result.calls <= Call.DOWN
    assert called.sum() > 600
    assert np.mean((result.mean * true_effects())[called] <= 0) < 0.05


def test_effects_shared_by_every_gene_are_not_taken_for_shared_noise():
    rng = np.random.default_rng(0)
    z = rng.normal(0, 2, (5000, 1)) + rng.normal(size=(5000, 3))
    z[::4, 0] = np.nan
    np.testing.assert_allclose(estimate_correlation(z), np.eye(3), atol=0.05)


def test_declared_independence_replaces_the_estimate(together):
    assert together(tables(correlation=0.5), independent=True).result.noise.correlation[0, 1] == 0


def test_absence_from_a_small_studys_list_is_no_difference(together):
    frames = tables(errors=(0.1, 1.5))
    result = together(frames).result
    assert (result.calls[SHARED, 0] <= Call.DOWN).mean() > 0.7
    assert result.differs[SHARED].sum() <= 2
    assert (result.verdicts[SHARED] == Verdict.CANNOT_TELL).mean() > 0.7


def test_without_effects_a_more_precise_study_is_no_difference(together):
    def as_z(errors):
        frames = zip(tables(errors), errors, strict=True)
        return together([pd.DataFrame({"ID": one["ID"], "z": one["logFC"] / error}) for one, error in frames]).result

    assert as_z((0.1, 0.4)).differs[SHARED].mean() < 0.05
    assert_differences_are_right(as_z((0.2, 0.2)), 0.7)


def test_fold_changes_on_other_scales_are_the_same_effects(together):
    first, second = tables()
    ratios = second.assign(logFC=second["logFC"] * np.log(2))
    expected = together([first, second]).result
    result = together([first, ratios], [None, Reading(effect_scale="ln")]).result
    np.testing.assert_array_equal(result.differs, expected.differs)
    np.testing.assert_allclose(result.effects, expected.effects, atol=1e-6)


def test_a_gene_that_one_table_lacks_is_kept_and_never_differs(together):
    first, second = tables()
    table = joint_table(together([first, second.drop(range(400, 500)).sample(frac=1, random_state=0)])).to_pandas()
    assert table["id"].tolist() == first["ID"].tolist()
    lacking = table[400:500]
    assert not lacking["differs"].any()
    assert (lacking["verdict"] == "cannot tell").mean() > 0.95
    assert set(lacking["call_s1"]) == {"not tested"}
    assert lacking[["effect_s1", "difference_p", "difference_of"]].isna().all(axis=None)
    np.testing.assert_allclose(table["raw_effect_s0"], first["logFC"], rtol=1e-6)


def test_a_comparison_with_nothing_of_its_own_borrows_no_calls(together):
    first, second = tables(errors=(0.1, 3))
    result = together([first, second]).result
    assert not (result.calls[:, 1] <= Call.DOWN).any()
    assert (result.calls[UNCHANGED, 0] <= Call.DOWN).sum() < 30


def test_one_table_twice_counts_once(together):
    first = tables()[0]
    result = together([first, first]).result
    assert result.noise.sets == [[0], [1]]
    assert not result.differs.any()


def test_patterns_share_out_the_genes_that_were_found(together):
    result = together(tables((0.2, 0.3, 0.4))).result
    assert sorted(np.concatenate([one.genes for one in result.patterns])) == sorted(result.found)
    for pattern in result.patterns:
        assert (result.calls[pattern.genes] == pattern.calls).all()
        assert (result.verdicts[pattern.genes] == pattern.verdict).all()
    assert (result.of_pair(1, 2) == Verdict.DIFFERS).sum() <= 2 < 100 < (result.of_pair(0, 1) == Verdict.DIFFERS).sum()


def test_partial_and_unsigned_tables_are_refused(together):
    first, second = tables()
    with pytest.raises(Refusal, match=r"'s1' .* only its top genes"):
        together([first, second.nsmallest(300, "P.Value")], [None, Reading(total_tests=4000)])
    with pytest.raises(Refusal, match=r"'s1' .* which genes go up"):
        together([first, second[["ID", "P.Value"]]])
