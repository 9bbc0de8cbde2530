"""One row for each gene, one gene's findings, and the order of a table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from shrinkdash.analysis import Rule, Source, analyse, one_gene, results_frame
from shrinkdash.analysis.by_gene import by_gene, gene_results, probes_of
from shrinkdash.analysis.one_gene import Obstacle, obstacles
from shrinkdash.analysis.table_view import Order, in_order, table_lines


@pytest.fixture
def source(limma_table, save):
    limma_table.loc[[0, 1, 2], "Gene.symbol"] = ["G7 /// G8", "", "G7"]
    return Source.open(save(limma_table.assign(probes="hers")))


def test_each_gene_has_its_strongest_probe_and_their_agreement(source):
    analysis = analyse(source)
    table = gene_results(analysis, np.arange(len(by_gene(analysis)))).to_pandas().set_index("gene")
    probes = results_frame(analysis).dropna(subset="z")
    probes = probes.assign(gene=probes["Gene.symbol"].str.split(" /// ")).explode("gene").query("gene != ''")
    assert sorted(table.index) == sorted(set(probes["gene"]))
    for gene, own in list(probes.groupby("gene"))[::7]:
        best = own.iloc[own["z"].abs().argmax()]
        against = own["z"][own["z"] * best["z"] < 0].abs()
        agree = "no" if (against > 1.96).any() else "partly" if len(against) else "yes" if len(own) > 1 else ""
        expected = [best["id"], len(own), own["recommended"].sum(), agree]
        assert table.loc[gene, ["id", "probes", "probes_recommended", "probes_agree"]].tolist() == expected
    assert set(table["probes_agree"]) == {"", "yes", "partly", "no"}
    assert table["z"].abs().is_monotonic_decreasing
    assert (by_gene(analysis).nameless, table["probes_input"].iloc[0]) == (1, "hers")
    assert sorted(probes_of(analysis, 14)) == [0, 2, 14, 15]


def test_a_gene_is_shown_by_a_listed_probe_when_its_strongest_has_too_small_a_change(save):
    z = np.append([12, 9], np.linspace(-2, 2, 500))
    table = pd.DataFrame({"id": range(502), "symbol": [f"G{row // 2}" for row in range(502)], "logFC": z / 4, "z": z})
    table.loc[0, "logFC"] = 0.3
    assert by_gene(analyse(Source.open(save(table)), rule=Rule(min_fold_change=2))).rows[0] == 1


def test_obstacles_are_all_of_the_reasons_and_only_for_rows_left_out(source, limma_table):
    analysis = analyse(source, rule=Rule(min_fold_change=2, true_fold_change=2))
    listed, seen = analysis.recommended, set()
    for row in range(400):
        found = obstacles(listed, row)
        assert bool(found) == (row not in listed.rows)
        assert (Obstacle.RAW_TOO_SMALL in found) == (abs(limma_table["logFC"][row]) < 1)
        seen.add(tuple(found))
    assert {(Obstacle.UNUSED,), (Obstacle.P_TOO_LARGE, Obstacle.RAW_TOO_SMALL), (Obstacle.TRUE_MAY_BE_SMALL,)} <= seen


@pytest.mark.parametrize(
    ("by", "column"), [("raw", "raw_effect"), ("horseshoe", "horseshoe_effect"), ("id", "id"), ("rank", "z_rank")]
)
@pytest.mark.parametrize("reverse", [False, True])
def test_sorting_orders_every_row_with_the_unused_last(source, by, column, reverse):
    analysis, order = analyse(source), Order(by, reverse)
    lines = in_order(analysis, table_lines(analysis, np.arange(2000)), order)
    assert lines.rows.tolist() == results_frame(analysis)[column].sort_values(ascending=order.ascends).index.tolist()


def test_posterior_bins_hold_the_mass_and_the_mean(source):
    fit = analyse(source).fits["student_t"]
    edges, mass = one_gene.posterior_bins(fit, 3.8)
    assert mass.sum() == pytest.approx(1, abs=1e-3)
    assert mass @ (edges[1:] + edges[:-1]) / 2 == pytest.approx(fit.at(3.8).mean[0], abs=5e-3)


def test_ranks_match_a_plain_count_over_draws(save):
    z = np.append([9.0, -9.0, 30.0], np.linspace(-2, 2, 200))
    fit = analyse(Source.open(save(pd.DataFrame({"z": z})))).fits["student_t"]
    best, tied, null = (one_gene.Ranks(np.concatenate(list(one_gene.rank_draws(fit, at)))) for at in (0, 1, 150))
    assert best.interval(0.95) == (1, 1)
    assert tied.chance_in_top(2) == pytest.approx(0.5, abs=0.06)
    assert_allclose(null.interval(0.9), [14, 193], atol=12)
