"""Plain lists for enrichment tools: symbols where the table has them, each gene once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.exports.delimited import inert
from shrinkdash.genes.naming import genes_in
from shrinkdash.inputs.numbers import arrow


@dataclass(frozen=True)
class ListFile:
    name: str
    label: str
    make: Callable[[], bytes]
    is_empty: bool = False


def _lines(names: pd.Series, *scores: Floats) -> bytes:
    """Enrichment tools read no quotes, so a line break or tab in a name becomes a space."""
    cells = [inert(arrow(names.str.replace(r"[\t\r\n]", " ", regex=True))), *map(pa.array, scores)]
    lines = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in cells), "\t")
    return "\n".join([*lines.to_pylist(), ""]).encode()


def _list(analysis: Analysis, rows: Ints) -> bytes:
    return _lines(genes_in(analysis.study, rows)[0])


def _ranked(analysis: Analysis) -> bytes:
    """GSEA's format. Every prior ranks genes as z does, and z has no ties near zero."""
    ranking = analysis.ranking
    names, rows = genes_in(analysis.study, ranking.rows[ranking.directed[ranking.rows]])
    z = ranking.z_by_row[rows]
    order = np.argsort(-z, kind="stable")
    return _lines(names.iloc[order], z[order])


def gene_list_files(analysis: Analysis) -> dict[str, list[ListFile]]:
    """The files under each heading. A partial table has no background and no whole ranking."""
    ranking, files = analysis.ranking, {}
    for gene_list in analysis.all_lists:
        parts = {"selected": ranking.rows[gene_list.places]}
        if gene_list.up_and_down:
            parts["up"], parts["down"] = gene_list.up_and_down
        files[gene_list.label] = [
            ListFile(f"{gene_list.key}_{part}.txt", part.capitalize(), partial(_list, analysis, rows), not len(rows))
            for part, rows in parts.items()
        ]
    if not ranking.is_partial:
        files["All tested"] = [
            ListFile("background.txt", "Background", partial(_list, analysis, np.flatnonzero(ranking.places >= 0))),
            ListFile("ranked.rnk", "Ranked, for GSEA", partial(_ranked, analysis)),
        ]
    return files
