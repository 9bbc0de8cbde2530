"""Search, one gene's view, the diagnostics and the volcano plot."""

from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from shrinkdash.analysis import Source, analyse
from shrinkdash.common.text import scientific
from shrinkdash.figures.chart import Guide, Points
from shrinkdash.figures.placing import place_labels
from shrinkdash.figures.volcano import SCREEN, Volcano
from shrinkdash.genes.naming import take
from shrinkdash.genes.search import search
from shrinkdash.wording import diagnostics, gene


@pytest.fixture
def analysis(limma_table, save):
    limma_table.loc[[10, 11], "Gene.symbol"] = ["TP53 /// WRAP53", "heat shock 70"]
    return analyse(Source.open(save(limma_table)))


@pytest.mark.parametrize(
    ("query", "rows", "missing"),
    [
        ("g1", [2, 3], ()),
        ("tp53 /// wrap53", [10], ()),
        ("wrap53, 0007_AT\nnope", [7, 10], ("nope",)),
        ("Heat shock 70", [11], ()),
        ("shock", [11], ()),
        ("(.*", [], ("(.*",)),
    ],
)
def test_search(analysis, query, rows, missing):
    found = search(analysis.study, query)
    assert (found.rows.tolist(), found.missing) == (rows, missing)


def test_take_matches_pandas_across_chunks():
    column = pa.chunked_array([["a", "b"], [], ["c"], ["d", "e"]], pa.large_string()).to_pandas()
    for rows in ([4, 0, 2, 2], [1, 2, 3], [3], []):
        assert take(column, np.array(rows, np.intp)).tolist() == column.take(rows).tolist()


def test_the_p_that_a_gene_needed_is_where_the_coefficient_crosses(analysis):
    gene_list = analysis.lists["student_t"]
    needed = float(gene.verdict(gene_list, 1500).split("about ")[1].split()[0])
    assert gene_list.fit.at(stats.norm.isf(needed / 2)).coefficient[0] == pytest.approx(0.5, abs=0.002)
    assert gene.verdict(gene_list, 0).startswith("Selected")


def test_posterior_bins_hold_the_mass_and_the_mean(analysis):
    fit = analysis.fits["student_t"]
    edges, mass = gene.posterior_bins(fit, 3.8)
    assert mass.sum() == pytest.approx(1, abs=1e-3)
    assert mass @ (edges[1:] + edges[:-1]) / 2 == pytest.approx(fit.at(3.8).mean[0], abs=5e-3)


def test_ranks_match_a_plain_count_over_draws(save):
    z = np.append([9.0, -9.0, 30.0], np.linspace(-2, 2, 200))
    fit = analyse(Source.open(save(pd.DataFrame({"z": z})))).fits["student_t"]
    best, tied, null = (gene.Ranks(np.concatenate(list(gene.rank_draws(fit, place)))) for place in (0, 1, 150))
    assert best.interval(0.95) == (1, 1)
    assert tied.chance_in_top(2) == pytest.approx(0.5, abs=0.06)
    assert_allclose(null.interval(0.9), [14, 193], atol=12)


def test_p_histogram_matches_numpy(analysis, limma_table):
    edges, counts = diagnostics.p_histogram(analysis.ranking)
    assert_array_equal(counts, np.histogram(limma_table["P.Value"].dropna(), edges)[0])


@pytest.mark.parametrize(
    ("change", "meaning", "said"),
    [
        (lambda p: p[:40], diagnostics.histogram_meaning, "only 40 tests"),
        (lambda p: np.where(p > 0.8, 1, p), diagnostics.histogram_meaning, "pile"),
        (lambda p: p, diagnostics.histogram_meaning, "hardly commoner"),
        (lambda p: np.maximum(p**1.5, 0.001), diagnostics.quantile_meaning, "floor"),
        (lambda p: p**2, diagnostics.bulk_meaning, "many genes change"),
        (lambda p: p, diagnostics.bulk_meaning, "close enough"),
    ],
)
def test_each_fault_gets_its_sentence(save, change, meaning, said):
    p = change(np.random.default_rng(0).random(5000))
    assert said in meaning(analyse(Source.open(save(pd.DataFrame({"p": p})))).ranking)


def test_thinning_keeps_chosen_genes_and_a_lasso_takes_hidden_ones(save):
    rng = np.random.default_rng(0)
    z = rng.normal(0, 1.3, 40_000)
    table = pd.DataFrame({"gene": [f"g{i}" for i in range(len(z))], "logFC": z * rng.uniform(0.1, 0.5, len(z)), "z": z})
    analysis = analyse(Source.open(save(table)))
    volcano, dull = Volcano(analysis.ranking, SCREEN), np.argsort(np.abs(z))[100:103]
    chart = volcano.chart(analysis, 50, dull[:1], dull[1:])
    drawn = np.concatenate([layer.rows for layer in chart.layers if isinstance(layer, Points)])
    assert len(drawn) < 2000
    assert {*dull, *np.argsort(-np.abs(z))[:50]} <= set(drawn)
    assert "Thinned" in chart.omitted
    assert f"g{dull[0]}" in [label.text for label in chart.labels]
    caught = analysis.ranking.rows[volcano.inside([0, 100, 0], [0, 100, 100])]
    height = -np.log10(2 * stats.norm.sf(np.abs(z)))
    assert set(caught) == set(np.flatnonzero((table["logFC"] > 0) & (height > table["logFC"])))


@pytest.mark.parametrize("seed", range(3))
def test_labels_never_overlap(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(3, 12, 30).tolist()
    centres = place_labels(rng.normal(0.8, 0.03, (30, 2)), lengths, rng.random((500, 2)), SCREEN.letter)
    # In pixels, for a plot of 400 × 360 and letters 7.5 wide and 14 high.
    for (a, a_length), (b, b_length) in combinations(zip(centres, lengths, strict=True), 2):
        assert abs(a[0] - b[0]) * 400 > 7.5 * (a_length + b_length) / 2 or abs(a[1] - b[1]) * 360 > 14


def test_a_tall_volcano_keeps_every_tier_and_the_cut_offs_in_view(save):
    z = np.random.default_rng(0).normal(0, 1.5, 30_000)
    z[:5] = 70
    analysis = analyse(Source.open(save(pd.DataFrame({"logFC": z / 3, "z": z}))))
    chart = Volcano(analysis.ranking, SCREEN).chart(analysis, 0, np.empty(0, int))
    assert {tier.name for tier in analysis.tiers} <= {layer.name for layer in chart.layers}
    assert min(layer.at for layer in chart.layers if isinstance(layer, Guide)) > 0.03 * chart.y.limits[1]


def test_scientific_notation_survives_underflow_and_rounding():
    assert [scientific(x) for x in (np.log10(0.0123), -400.0, np.log10(0.0099999), 0)] == [
        "1.23e-2",
        "1.00e-400",
        "1.00e-2",
        "1.00e+0",
    ]
