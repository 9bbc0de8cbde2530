"""Plain lists for enrichment tools: symbols where the table has them, each gene once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.lists import GeneList
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.exports.delimited import inert
from shrinkdash.genes.index import gene_index


@dataclass(frozen=True)
class ListFile:
    name: str
    label: str
    make: Callable[[], bytes]
    is_empty: bool = False


def _lines(analysis: Analysis, genes: Ints, *scores: Floats) -> bytes:
    """Enrichment tools read no quotes, so a line break or tab in a name becomes a space."""
    names = pc.replace_substring_regex(gene_index(analysis.study).names.take(genes), r"[\t\r\n]", " ")
    cells = [inert(pa.chunked_array([names])), *map(pa.array, scores)]
    lines = pc.binary_join_element_wise(*(column.cast(pa.string()) for column in cells), "\t")
    return "\n".join([*lines.to_pylist(), ""]).encode()


def _background(analysis: Analysis) -> bytes:
    return _lines(analysis, gene_index(analysis.study).first(np.flatnonzero(analysis.ranking.places >= 0))[0])


def _ranked(analysis: Analysis) -> bytes:
    """GSEA's format. Every prior ranks genes as z does, and z has no ties near zero."""
    ranking = analysis.ranking
    genes, rows = gene_index(analysis.study).first(ranking.rows[ranking.directed[ranking.rows]])
    z = ranking.z_by_row[rows]
    order = np.argsort(-z, kind="stable")
    return _lines(analysis, genes[order], z[order])


def _files_of(analysis: Analysis, gene_list: GeneList) -> list[ListFile]:
    """A gene goes up or down as its strongest listed probe does, so none is in both."""
    genes, rows = gene_index(analysis.study).first(gene_list.rows)
    parts = {"selected": genes}
    if analysis.study.signed:
        sign = analysis.ranking.directions(rows)
        parts |= {"up": genes[sign > 0], "down": genes[sign < 0]}
    return [
        ListFile(f"{gene_list.key}_{part}.txt", part.capitalize(), partial(_lines, analysis, some), not len(some))
        for part, some in parts.items()
    ]


def gene_list_files(analysis: Analysis) -> dict[str, list[ListFile]]:
    """The files under each heading, from the recommended list's on.

    A partial table has no background and no whole ranking. Nor is there a ranking without directions, since GSEA would
    take every gene for up.
    """
    files = {one.label: _files_of(analysis, one) for one in (analysis.recommended, *analysis.all_lists)}
    if not analysis.ranking.is_partial:
        files["All tested"] = [ListFile("background.txt", "Background", partial(_background, analysis))]
        if analysis.study.signed:
            files["All tested"].append(ListFile("ranked.rnk", "Ranked, for GSEA", partial(_ranked, analysis)))
    return files
