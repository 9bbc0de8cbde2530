"""Gene sets against limma's camera, against pandas, and on tables that cannot give a result."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import results_frame
from shrinkdash.cli import main
from shrinkdash.enrichment.competitive import _residuals
from shrinkdash.exports.gene_sets import enrichment_table
from shrinkdash.figures.gene_sets import leading_sets, sets_by_comparison
from shrinkdash.inputs import Design, Reading
from shrinkdash.refusal import Refusal
from shrinkdash.wording.gene_sets import summary_lines
from shrinkdash.workspace import InputFile, Workspace
from shrinkdash.workspace.gene_sets import enrichment, enrichments, gene_set_rows, use_gene_sets
from shrinkdash.workspace.output import Output

CAMERA = Path(__file__).with_name("camera")
SETS = {"HIT": range(40), "MIXED": range(60, 120), "NULL": range(500, 600), "TWO": [7, 8, 5000]}


def opened(path, sets=SETS, prefix="G", **said):
    workspace = Workspace()
    workspace.open(path, **said)
    text = "".join("\t".join([name, "na", *(f"{prefix}{i}" for i in genes)]) + "\n" for name, genes in sets.items())
    use_gene_sets(workspace, InputFile("sets.gmt", text.encode()))
    return workspace


def table_of(workspace):
    return enrichment_table(workspace).to_pandas().set_index("set")


def from_matrix(path, groups=("treated", "plain")):
    workspace = Workspace()
    workspace.open(path, samples=CAMERA / "samples.csv", design=Design(groups=groups, adjust=("batch", "age")))
    use_gene_sets(workspace, InputFile.at(CAMERA / "sets.gmt"))
    return workspace


def test_a_matrix_gives_cameras_test_under_the_design(tmp_path, capsys):
    inputs = [CAMERA / "matrix.csv", "--samples", CAMERA / "samples.csv", "--gene-sets", CAMERA / "sets.gmt"]
    flags = ["--groups", "treated", "plain", "--adjust", "batch", "age", "--enrichment", tmp_path / "sets.csv"]
    assert main(["fit", *map(str, inputs + flags)]) == 0
    ours, camera = pd.read_csv(tmp_path / "sets.csv"), pd.read_csv(CAMERA / "camera.csv")
    assert ours[["set", "genes", "direction"]].values.tolist() == [
        [*row[:2], row[2].lower()] for row in camera[["set", "NGenes", "Direction"]].values
    ]
    np.testing.assert_allclose(ours[["p", "fdr", "correlation"]], camera[["PValue", "FDR", "Correlation"]], rtol=1e-6)
    assert f"{(camera['FDR'] <= 0.05).sum()} of 12 gene sets stand" in capsys.readouterr().out


def test_missing_values_leave_each_genes_own_residuals():
    rng = np.random.default_rng(0)
    design = np.column_stack([np.eye(3).repeat(4, axis=0), rng.normal(size=12)])
    values = np.where(rng.random((40, 12)) < 0.15, np.nan, rng.normal(8, 1, (40, 12)))
    values[0, :4] = np.nan
    for row, residuals in zip(values, _residuals(values, design), strict=True):
        known = ~np.isnan(row)
        fitted = design[known] @ np.linalg.lstsq(design[known], row[known])[0]
        np.testing.assert_allclose(residuals[known], row[known] - fitted, atol=1e-6)
        assert not residuals[~known].any()


def test_a_matrix_with_gaps_and_flat_rows_is_still_tested(save):
    matrix = pd.read_csv(CAMERA / "matrix.csv")
    values = matrix.iloc[:, 2:].mask(np.random.default_rng(0).random((200, 12)) < 0.03)
    values.iloc[100], values.iloc[101] = 7.0, np.nan
    table = table_of(from_matrix(save(matrix.iloc[:, :2].join(values))))
    assert set(table.index[table["fdr"] < 0.05]) == {"up", "down"}
    assert table["p"].notna().all()


def test_a_results_table_is_described_and_never_tested(limma_table, save):
    limma_table.loc[:79, "logFC"] = -limma_table["logFC"].abs()
    workspace = opened(save(limma_table))
    table, rows = table_of(workspace), results_frame(workspace.analysis()).dropna(subset="z")
    genes = rows.groupby("Gene.symbol").agg(
        z=("z", "mean"), effect=("recommended_effect", "mean"), listed=("horseshoe_selected", "any"), n=("z", "size")
    )
    genes["chance"] = genes.groupby("n")["listed"].transform("mean")
    for name in ("HIT", "MIXED", "NULL"):
        own = genes.loc[[f"G{i}" for i in SETS[name]]]
        expected = [len(own), own["effect"].mean(), own["listed"].sum(), own["chance"].sum()]
        assert table.loc[
            name, ["genes", "mean_effect", "horseshoe_count", "horseshoe_expected"]
        ].tolist() == pytest.approx(expected)
    assert table.loc["HIT", ["rank", "direction"]].tolist() == [1, "down"]
    assert table.loc["HIT", "driving_genes"].split(", ") == list(
        genes.loc[[f"G{i}" for i in range(40)], "z"].nsmallest(10).index
    )
    assert pd.isna(table.loc["TWO", ["rank", "direction", "mean_effect"]]).all()
    assert not {"p", "fdr"} & set(table)
    assert "200 of the 201 genes" in " ".join(summary_lines(workspace))


def test_genes_with_many_probes_are_not_favoured(save):
    """Every probe has the same chance of changing, in a table that is sorted by p and has no direction."""
    rng = np.random.default_rng(1)
    genes = np.append(np.arange(400).repeat(10), np.arange(400, 4000))
    z = np.abs(rng.normal(size=len(genes)) + 7 * (rng.random(len(genes)) < 0.05))
    table = pd.DataFrame({"id": [f"{i}_at" for i in range(len(z))], "symbol": [f"G{i}" for i in genes], "z": z})
    workspace = opened(save(table.sort_values("z", ascending=False)), {"MANY": range(200), "ONE": range(400, 600)})
    sets = table_of(workspace)
    assert np.abs(enrichment(workspace).standing.score).max() < 1.5
    assert sets.loc["MANY", "recommended_count"] > 4 * sets.loc["ONE", "recommended_count"]
    assert sets.loc["MANY", "recommended_count"] == pytest.approx(sets.loc["MANY", "recommended_expected"], rel=0.2)
    assert "direction" not in sets
    assert not leading_sets(enrichment(workspace)).direction
    assert "(up)" not in " ".join(summary_lines(workspace))


def test_sets_of_ids_match_a_table_that_also_has_symbols(limma_table, save):
    limma_table["ID"] = [f"ENSG{i:011}.{i % 9}" for i in range(2000)]
    workspace = opened(save(limma_table), {"A": [f"{i:011}" for i in (3, 3, 4, 9)]}, "ENSG")
    workspace.output = Output(gene_set="A")
    assert (table_of(workspace).loc["A", "genes"], gene_set_rows(workspace).tolist()) == (3, [3, 4, 9])
    workspace.output = Output(gene_set="B")
    with pytest.raises(Refusal, match="No gene set is called B"):
        gene_set_rows(workspace)


@pytest.mark.parametrize(
    ("change", "prefix", "reading", "cause"),
    [
        (lambda t: t, "ENSG", Reading(), "^0 of the 201 genes .* such as ENSG.* such as G"),
        (lambda t: t, "g", Reading(), "200 would match in another letter case"),
        (lambda t: t.drop(columns="Gene.symbol").assign(ID=range(2000)), "", Reading(), "no gene symbols"),
        (lambda t: t.nsmallest(250, "P.Value"), "G", Reading(total_tests=2000), "no background"),
        (lambda t: t[150:].drop(columns="adj.P.Val"), "G", Reading(), "No gene is recommended"),
    ],
)
def test_no_result_says_why(limma_table, save, change, prefix, reading, cause):
    workspace = opened(save(change(limma_table)), prefix=prefix, reading=reading)
    with pytest.raises(Refusal, match=cause):
        enrichment_table(workspace)
    assert summary_lines(workspace)[0] == "Gene sets: no result"


def test_swapped_groups_mirror_every_set():
    workspace = from_matrix(CAMERA / "matrix.csv")
    workspace.add(workspace.current.sibling(design=workspace.current.design.swapped()))
    first, second = (part for _, part in table_of(workspace).groupby("comparison"))
    np.testing.assert_allclose(first[["p", "mean_effect"]] * [1, -1], second[["p", "mean_effect"]], atol=1e-9)
    assert (first["direction"] != second["direction"]).all()
    assert (first["higher_in"] == second["higher_in"]).all()
    assert first.loc["up", "higher_in"] == "treated"
    chart = sets_by_comparison(enrichments(workspace))
    assert "higher in plain than in treated" in chart.direction
    assert "higher in treated than in plain" in chart.direction
    np.testing.assert_allclose(chart.layers[0].values.sum(axis=1), 0, atol=1e-9)
