"""The volcano plot and its labels."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.figures.chart import Guide, Points
from shrinkdash.figures.genes import intervals, top_or_chosen
from shrinkdash.figures.placing import place_labels
from shrinkdash.figures.volcano import PRINT, SCREEN, Volcano
from shrinkdash.inputs import Reading

NONE = np.empty(0, int)


def test_the_default_is_the_recommended_list_up_and_down(limma_table, save):
    analysis = analyse(Source.open(save(limma_table), Reading(sides=("KO", "WT"))))
    chart = Volcano(analysis.ranking, PRINT).chart(analysis, 10, NONE)
    table = results_frame(analysis).dropna(subset="z")
    up, down = (table.query(f"recommended and z {side} 0").index for side in "><")
    expected = {
        f"Up ({len(up)})": up,
        f"Down ({len(down)})": down,
        "Not recommended": table.index[~table["recommended"]],
    }
    drawn = {layer.name: sorted(layer.rows) for layer in chart.layers if layer.name}
    assert drawn == {name: rows.tolist() for name, rows in expected.items()}
    assert chart.x.title.startswith("← higher in WT")
    assert chart.x.title.endswith("higher in KO →")


def test_a_gene_is_labelled_once_at_its_strongest_probe(limma_table, save):
    top = limma_table["P.Value"].nsmallest(6).index
    limma_table.loc[top, "Gene.symbol"] = "CD24"
    analysis = analyse(Source.open(save(limma_table)))
    volcano = Volcano(analysis.ranking, SCREEN)
    for chosen in (NONE, top.to_numpy()[::-1]):
        labels = volcano.chart(analysis, 10, chosen).labels
        assert len({label.text for label in labels}) == len(labels) == 10
        assert (labels[0].text, labels[0].point[0]) == ("CD24", pytest.approx(limma_table["logFC"][top[0]]))
    assert [name for _, name in intervals(analysis, top_or_chosen(analysis, NONE)).y.ticks].count("CD24") == 1
    assert "of 200 labels (never more than 50)" in volcano.chart(analysis, 0, np.arange(1000, 1400)).omitted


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


@pytest.mark.parametrize("seed", range(4))
def test_no_label_touches_another_or_its_leader_line(seed):
    rng = np.random.default_rng(seed)
    points, lengths = rng.normal(0.7, 0.03 * (seed + 1), (30, 2)).clip(0, 1), rng.integers(3, 12, 30)
    centres = place_labels(points, lengths.tolist(), rng.random((500, 2)), SCREEN.letter)
    placed = [(point, np.array(centre), n) for point, centre, n in zip(points, centres, lengths, strict=True) if centre]
    assert len(placed) >= 15
    # In pixels, for a plot of 560 × 300 and letters 7.5 wide and 14 high.
    for (point, a, a_length), (_, b, b_length) in permutations(placed, 2):
        assert (np.abs(a - b) * [560, 300] > [7.5 * (a_length + b_length) / 2, 14]).any()
        assert (np.abs(np.linspace(point, a, 200) - b) * [560, 300] > [7.5 * b_length / 2, 7]).any(axis=1).all()


def test_a_tall_volcano_keeps_every_tier_and_the_cut_offs_in_view(save):
    z = np.random.default_rng(0).normal(0, 1.5, 30_000)
    z[:5] = 70
    analysis = analyse(Source.open(save(pd.DataFrame({"logFC": z / 3, "z": z}))))
    chart = Volcano(analysis.ranking, SCREEN).chart(analysis, 0, NONE, tiers=True)
    assert {tier.name for tier in analysis.tiers} <= {layer.name for layer in chart.layers}
    assert min(layer.at for layer in chart.layers if isinstance(layer, Guide)) > 0.03 * chart.y.limits[1]
