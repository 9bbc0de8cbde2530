"""The gene sets' table as a file."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa

from shrinkdash.enrichment.description import MOST_DRIVERS, Enrichment
from shrinkdash.enrichment.standing import FEWEST_GENES
from shrinkdash.exports.tables import write_rows
from shrinkdash.refusal import Refusal
from shrinkdash.wording import gene_sets as wording
from shrinkdash.wording.summary import up_means
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.gene_sets import enrichment, enrichments

COLUMN_KEY = {
    "set": "The set's name in the GMT file",
    "comparison": "Which comparison, where several are open",
    "rank": f"1 is the clearest. Empty for a set with under {FEWEST_GENES} measured genes, or all of them",
    "genes": "How many of the set's genes were measured",
    "direction": "up or down, against the other genes",
    "higher_in": "The side that this direction means, where the sides have names",
    "p": "Two-sided, allowing for the set's own correlation. Only from an expression matrix",
    "fdr": "Benjamini–Hochberg's, over the ranked sets",
    "correlation": "The mean correlation between the residuals of the set's genes",
    "mean_effect": "The mean of the genes' shrunken effects, or of their shrunken z if the table has no effects",
    "<list>_count": "How many of the set's genes are in this list",
    "<list>_expected": "How many a random set of measured genes, each with as many probes, would hold",
    "driving_genes": f"Up to {MOST_DRIVERS} genes that go furthest in the set's direction",
    "description": "From the GMT file",
}


def _table(result: Enrichment) -> pa.Table:
    """Every set of the file, the clearest first."""
    standing, sets = result.standing, result.sets
    order = np.append(standing.order, np.flatnonzero(np.isnan(standing.score)))
    unranked = np.arange(len(order)) >= len(standing.order)
    columns = {
        "set": pa.array(sets.names).take(order),
        "rank": pa.array(np.arange(1, len(order) + 1), mask=unranked),
        "genes": standing.sizes[order],
    }
    is_down = pa.array(1 * (result.directions(order) <= 0), mask=unranked)
    if result.signed:
        columns["direction"] = pa.array(["up", "down"]).take(is_down)
        if sides := result.analysis.study.sides:
            columns["higher_in"] = pa.array(sides).take(is_down)
    numbers: dict[str, np.ndarray | None] = {"p": standing.p, "fdr": standing.fdr, "correlation": standing.correlation}
    numbers["mean_effect"] = result.mean_effect
    for held in result.held:
        numbers |= {f"{held.gene_list.key}_count": held.count, f"{held.gene_list.key}_expected": held.expected}
    columns |= {name: pa.array(one[order], from_pandas=True) for name, one in numbers.items() if one is not None}
    texts = {"driving_genes": result.drivers(order), "description": pa.array(sets.descriptions).take(order)}
    return pa.table(columns | texts)


def _results(workspace: Workspace) -> dict[str, Enrichment]:
    results = {name: one for name, one in enrichments(workspace).items() if not isinstance(one, Refusal)}
    return results or {"": enrichment(workspace)}  # which raises the current comparison's reason


def enrichment_table(workspace: Workspace) -> pa.Table:
    """Several comparisons are stacked. A Refusal says why none has a result."""
    tables = {name: _table(result) for name, result in _results(workspace).items()}
    if len(workspace.comparisons) > 1:
        tables = {name: one.add_column(1, "comparison", pa.repeat(name, len(one))) for name, one in tables.items()}
    return pa.concat_tables(tables.values(), promote_options="default")


def write_enrichment(sink: BinaryIO, workspace: Workspace, kind: str) -> None:
    """`kind` is a key of `tables.FORMATS`."""
    about = {
        name: f"{wording.answer(one)[0]}. {wording.matching(one)} {up_means(one.analysis.study)}"
        for name, one in _results(workspace).items()
    }
    write_rows(sink, enrichment_table(workspace), kind, about, COLUMN_KEY)
