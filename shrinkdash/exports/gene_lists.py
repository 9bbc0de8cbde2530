"""Plain lists for enrichment tools: symbols where the table has them, each gene once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.naming import genes_in
from shrinkdash.arrays import Ints
from shrinkdash.exports.delimited import inert
from shrinkdash.inputs.numbers import arrow


@dataclass(frozen=True)
class ListFile:
    name: str
    label: str
    make: Callable[[], bytes]
    is_empty: bool = False


def _lines(names: pd.Series) -> list[str]:
    return inert(arrow(names.str.replace(r"[\t\r\n]", " ", regex=True))).to_pylist()


def _list(analysis: Analysis, rows: Ints) -> bytes:
    return "".join(f"{name}\n" for name in _lines(genes_in(analysis.study, rows)[0])).encode()


def _ranked(analysis: Analysis) -> bytes:
    """GSEA's format. Every prior ranks genes as z does, and z has no ties near zero."""
    ranking = analysis.ranking
    names, rows = genes_in(analysis.study, ranking.rows[ranking.directed[ranking.rows]])
    z = ranking.z_by_row[rows]
    order = np.argsort(-z, kind="stable")
    return "".join(
        f"{name}\t{score:.10g}\n" for name, score in zip(_lines(names.iloc[order]), z[order], strict=True)
    ).encode()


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
            ListFile("background.txt", "Background", partial(_list, analysis, ranking.rows)),
            ListFile("ranked.rnk", "Ranked, for GSEA", partial(_ranked, analysis)),
        ]
    return files
