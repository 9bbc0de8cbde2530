"""Plain lists for enrichment tools: symbols where the table has them, each gene once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.ranking import blank_symbols
from shrinkdash.analysis.search import split_symbols
from shrinkdash.arrays import Ints
from shrinkdash.exports.delimited import inert


@dataclass(frozen=True)
class ListFile:
    name: str
    label: str
    make: Callable[[], bytes]


def _genes(analysis: Analysis, rows: Ints) -> pd.Series:
    """Each gene's first row among these, indexed by its name."""
    study = analysis.study
    if study.symbols is None:
        names = study.ids.take(rows)
    else:
        parts, positions = split_symbols(study.symbols.take(rows))
        names, rows = parts.to_pandas(), rows[positions]
    names = names.str.replace(r"[\t\r\n]", " ", regex=True)
    kept = ~blank_symbols(names) & ~names.duplicated().to_numpy()
    return pd.Series(rows[kept], inert(pa.array(names[kept], pa.large_string())).to_pylist())


def _list(analysis: Analysis, rows: Ints) -> bytes:
    return "".join(f"{name}\n" for name in _genes(analysis, rows).index).encode()


def _ranked(analysis: Analysis) -> bytes:
    """GSEA's format. Every prior ranks genes as z does, and z has no ties near zero."""
    genes = _genes(analysis, analysis.ranking.rows)
    z = analysis.ranking.z_by_row[genes.to_numpy()]
    order = np.argsort(-z, kind="stable")
    return "".join(f"{name}\t{score:.10g}\n" for name, score in zip(genes.index[order], z[order], strict=True)).encode()


def gene_list_files(analysis: Analysis) -> dict[str, list[ListFile]]:
    """The files under each heading. A partial table has no background and no whole ranking."""
    ranking, files = analysis.ranking, {}
    for gene_list in analysis.lists.values():
        parts = {"selected": ranking.rows[gene_list.places]}
        if gene_list.up_and_down:
            parts["up"], parts["down"] = gene_list.up_and_down
        files[gene_list.label] = [
            ListFile(f"{gene_list.key}_{part}.txt", part.capitalize(), partial(_list, analysis, rows))
            for part, rows in parts.items()
        ]
    if not ranking.is_partial:
        files["All tested"] = [
            ListFile("background.txt", "Background", partial(_list, analysis, ranking.rows)),
            ListFile("ranked.rnk", "Ranked, for GSEA", partial(_ranked, analysis)),
        ]
    return files
