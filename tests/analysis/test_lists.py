"""Lists, tiers and the results table, against scipy and the engine's own per-gene arrays."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import shrinkdash
from shrinkdash.analysis import Analysis, Model, Rule, Source, analyse, results_frame
from shrinkdash.analysis.shape import Bulk, bulk_findings
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal
from shrinkdash.wording import summary
from tests.analysis.made_up import of_z

EVERY = Model(priors=tuple(PRIORS))


@pytest.fixture
def source(limma_table, save):
    return Source.open(save(limma_table))


def test_results_follow_the_input_and_the_engine(source, limma_table):
    table = results_frame(analyse(source))
    names = [
        f"{key}_{part}"
        for key in ("student_t", "horseshoe")
        for part in ("mean", "coefficient", "lower", "upper", "selected")
    ]
    assert list(table.columns[:12]) == ["id", "z", *names]
    assert list(table.columns[-5:]) == list(limma_table.columns)
    assert table["id"].tolist() == limma_table["ID"].tolist()
    assert_allclose(table["z"], np.sign(limma_table["logFC"]) * stats.norm.isf(limma_table["P.Value"] / 2), rtol=1e-9)
    assert table.loc[5, "note"]
    assert table.loc[5, ["z", "horseshoe_mean", "bh_q", "z_rank"]].isna().all()
    assert not table.loc[5, "horseshoe_selected"]

    used = table.drop(index=5)
    fit = shrinkdash.fit(used["z"], shrinkdash.Horseshoe())
    assert_allclose(used["horseshoe_mean"], fit.mean, rtol=1e-7)
    assert_allclose(used[["horseshoe_lower", "horseshoe_upper"]].T, fit.interval(), atol=1e-6)
    assert_array_equal(used["horseshoe_selected"], fit.coefficient > 0.5)
    assert_allclose(used["horseshoe_effect"], fit.coefficient * limma_table["logFC"].dropna(), rtol=1e-7)
    assert_allclose(used["bh_q"], stats.false_discovery_control(limma_table["P.Value"].dropna()), rtol=1e-7)
    strong = used[used["z"].abs() > 5]
    assert_allclose(
        strong["horseshoe_effect_upper"], strong["horseshoe_upper"] * strong["raw_effect"] / strong["z"], rtol=1e-6
    )


def test_a_clashing_column_keeps_its_values_under_a_suffix(save):
    table = pd.DataFrame({"id": ["007", "b", "c"], "z": [0.5, -1.0, 0.1], "z_input": ["x", "y", "w"]})
    result = results_frame(analyse(Source.open(save(table))))
    assert result[["id_input", "z_input", "z_input_input"]].iloc[0].tolist() == ["007", "x", "0.5"]


@pytest.mark.parametrize("key", PRIORS)
def test_each_rule_selects_what_its_columns_say(source, key):
    def selected(**rule):
        table = results_frame(analyse(source, EVERY, Rule(**rule))).drop(index=5)
        return table, table[f"{key}_selected"]

    wrong_sign = f"{key}_lfsr" if PRIORS[key].point_mass else f"{key}_wrong_sign"
    table, chosen = selected(coefficient=0.7, lfsr=0.01)
    assert_array_equal(
        chosen, table[wrong_sign] < 0.01 if PRIORS[key].point_mass else table[f"{key}_coefficient"] > 0.7
    )
    table, chosen = selected(rule="interval", interval=0.9)
    assert_array_equal(chosen, table[wrong_sign] < 0.05)
    table, chosen = selected(rule="fdr", fdr=0.1)
    assert_array_equal(chosen, table["bh_q"] <= 0.1)
    table, chosen = selected(rule="top", top=30, min_fold_change=4)
    assert_array_equal(chosen, (table["z_rank"] <= 30) & (table["raw_effect"].abs() >= 2))
    assert 0 < chosen.sum() < 30


@pytest.mark.parametrize("seed", range(8))
def test_tiers_split_the_nested_lists_and_rates_are_chance_over_length(save, seed):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=800) + (rng.random(800) < rng.uniform(0.01, 0.5)) * rng.normal(0, rng.uniform(2, 6), 800)
    analysis = analyse(of_z(save, z), EVERY)
    table, q = results_frame(analysis), stats.false_discovery_control(2 * stats.norm.sf(np.abs(z)))
    for one in analysis.all_lists:
        chosen = table[f"{one.key}_selected"]
        assert one.size == chosen.sum()
        assert one.fdr == (pytest.approx(1600 * stats.norm.sf(one.cut_off) / chosen.sum()) if chosen.any() else None)
        assert_array_equal(chosen, np.abs(z) > one.cut_off)
    assert {tier.name: tier.size for tier in analysis.tiers} == table["tier"][
        table["tier"] != ""
    ].value_counts().to_dict()
    for tier in analysis.tiers:
        assert ((q[table["tier"] == tier.name] <= 0.05) == tier.passes_fdr).all()


def test_changing_a_rule_or_another_priors_setting_never_refits(source):
    first = analyse(source)
    again = Analysis(source, first.ranking, Model(alpha=2.0), Rule(rule="interval"))
    assert again.fits["horseshoe"] is first.fits["horseshoe"]
    assert again.fits["student_t"] is not first.fits["student_t"]


def test_an_empty_list_is_explained(save, prostate):
    analysis = analyse(of_z(save, prostate.to_numpy()))
    assert [analysis.lists[key].size for key in ("student_t", "horseshoe")] == [0, 48]
    assert analysis.bh.size == 21
    assert [tier.name for tier in analysis.tiers][1:] == [
        "Horseshoe only, passes 5% FDR",
        "Horseshoe only, fails 5% FDR",
    ]
    assert "the best has 1.5e-7" in summary.cautions(analysis.lists["student_t"])[0]


def test_dense_data_are_flagged_beside_the_count(save):
    analysis = analyse(of_z(save, np.random.default_rng(0).normal(0, 4, 2000)))
    said = " ".join(summary.cautions(analysis.lists["horseshoe"]))
    assert "τ" not in said
    assert "upper bound" in summary.evidence_rows(analysis)[1]["τ"]
    assert "past p = 0.05" in said


def test_the_rate_is_taken_at_the_cut_off_and_not_at_the_weakest_gene(save):
    z = np.append(stats.norm.ppf(np.linspace(0.001, 0.999, 6000)), np.full(30, 8.0))
    source = of_z(save, z)
    horseshoe = analyse(source).lists["horseshoe"]
    assert horseshoe.size == 30
    assert 0.03 < horseshoe.fdr < 0.05
    assert not summary.cautions(horseshoe)
    top = analyse(source, rule=Rule(rule="top", top=30)).lists["horseshoe"]
    assert top.fdr == pytest.approx(6030 * 2 * stats.norm.sf((8 + z[5999]) / 2) / 30)


def test_a_list_that_runs_off_a_partial_table_has_the_rate_of_the_rows_listed(save):
    z = np.linspace(4, 9, 250)
    horseshoe = analyse(of_z(save, z, total_tests=6000)).lists["horseshoe"]
    assert horseshoe.runs_off_table
    assert horseshoe.fdr == pytest.approx(6000 * 2 * stats.norm.sf(4) / 250)


def test_a_partial_table_uses_its_total(save, prostate):
    top = prostate[prostate.abs().nlargest(250).index].to_numpy()
    analysis = analyse(of_z(save, top, total_tests=6033))
    assert (analysis.lists["horseshoe"].size, analysis.bh.size) == (43, 21)
    assert "partial table" in summary.general_notes(analysis)[0]
    assert summary.headline(analyse(of_z(save, 3 * top, total_tests=6033)).lists["horseshoe"]) == "at least 250 genes"
    with pytest.raises(Refusal, match="partial"):
        analyse(of_z(save, top, total_tests=6033), Model(null="empirical"))


def test_a_bound_under_the_cut_off_is_pointed_out(save):
    p = [f"{value:.4f}" for value in np.linspace(0.002, 1, 3000)] + ["<0.001"] * 3
    analysis = analyse(Source.open(save(pd.DataFrame({"gene": range(len(p)), "p": p}))))
    assert any("cannot show whether 3 genes" in said for said in summary.cautions(analysis.lists["student_t"]))


def test_the_empirical_null_reaches_z_and_the_error_rates(save):
    z = np.random.default_rng(0).normal(0.3, 1.5, 8000)
    z[:20] += 12
    source = of_z(save, z)
    assert analyse(source).bh.size > 200
    analysis = analyse(source, Model(null="empirical"))
    assert bulk_findings(analysis.ranking) == [Bulk.SHIFTED, Bulk.WIDE]
    assert 20 <= analysis.bh.size < 26
    table = results_frame(analysis)
    assert_allclose(table["z"], (z - 0.3) / 1.5, rtol=0.04, atol=0.05)
    assert_allclose(table["z_before_null"], z)


def test_under_an_estimated_null_the_effect_its_interval_and_its_direction_agree(save):
    z = np.random.default_rng(0).normal(0.7, 1.2, 5000)
    z[:2] = 14, -14
    source = Source.open(save(pd.DataFrame({"gene": range(5000), "logFC": z / 4, "z": z})))
    table = results_frame(analyse(source, Model(null="empirical")))
    middle = (table["horseshoe_effect_lower"] + table["horseshoe_effect_upper"]) / 2
    assert table["horseshoe_effect"][0] == pytest.approx(middle[0], abs=0.005)
    for shrunken in (table["horseshoe_effect"], table["student_t_effect"], table["recommended_effect"]):
        assert (shrunken.abs() <= table["raw_effect"].abs()).all()
        assert (shrunken * table["raw_effect"] >= 0).all()
    assert_allclose(middle[:2], (z[:2] - 0.7) / 4, rtol=0.03)
    assert_array_equal(table["direction"] == "up", table["horseshoe_mean"] > 0)


def test_rows_with_no_direction_are_neither_up_nor_a_shift_of_the_null(save):
    z = np.random.default_rng(0).normal(size=5000)
    z[0] = -9
    effect = np.where(np.arange(5000) % 3 == 0, np.nan, z / 4)
    analysis = analyse(Source.open(save(pd.DataFrame({"logFC": effect, "p": 2 * stats.norm.sf(np.abs(z))}))))
    assert not bulk_findings(analysis.ranking)
    assert summary.facts(analysis.lists["student_t"])["Direction"] == "0 up, 0 down"


def test_a_different_count_in_the_file_is_explained(source, limma_table, save):
    assert not summary.cautions(analyse(source).bh)
    limma_table["adj.P.Val"] = np.minimum(limma_table["P.Value"] * 2000, 1)
    said = summary.cautions(analyse(Source.open(save(limma_table))).bh)
    assert f"own adjusted p passes {(limma_table['adj.P.Val'] <= 0.05).sum()}," in said[0]


def test_no_sign_means_no_direction(save):
    analysis = analyse(Source.open(save(pd.DataFrame({"p": np.random.default_rng(0).random(500) ** 3}))))
    assert "direction" not in results_frame(analysis)
    assert "Direction" not in summary.facts(analysis.lists["horseshoe"])
    with pytest.raises(Refusal, match="no fold changes"):
        analyse(analysis.source, rule=Rule(min_fold_change=2))


def test_probes_and_genes_are_counted_apart(source, limma_table):
    analysis = analyse(source)
    gene_list, chosen = analysis.lists["horseshoe"], results_frame(analysis)["horseshoe_selected"]
    assert summary.headline(gene_list) == f"{chosen.sum()} probes"
    assert summary.facts(gene_list)["Distinct genes named"] == str(limma_table["Gene.symbol"][chosen].nunique())


def test_a_symbol_column_is_added_only_for_an_annotation(source, limma_table, save):
    assert "symbol" not in results_frame(analyse(source))
    names = save(limma_table[["ID", "Gene.symbol"]], "platform.csv")
    bare = Source.open(save(limma_table.drop(columns="Gene.symbol")), annotation=names)
    assert results_frame(analyse(bare))["symbol"].tolist() == limma_table["Gene.symbol"].tolist()
