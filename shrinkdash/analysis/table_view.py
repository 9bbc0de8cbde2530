"""Which lines a table of genes shows, and in what order. All rows are sorted, before any page is cut from them."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from shrinkdash.analysis.analysis import Analysis
from shrinkdash.analysis.by_gene import by_gene
from shrinkdash.analysis.effects import shrunken_effects
from shrinkdash.common.arrays import Ints
from shrinkdash.genes.index import gene_index
from shrinkdash.genes.naming import row_names, take
from shrinkdash.inputs.numbers import arrow


@dataclass(frozen=True)
class Order:
    """By "rank", "recommended", "name", "id", "raw", "probes", or a prior's key for its shrunken effect."""

    by: str = "rank"
    reverse: bool = False  # of the natural order: ranks and names upward, and amounts downward

    def after_click(self, by: str) -> "Order":
        return Order(by, by == self.by and not self.reverse)

    @property
    def ascends(self) -> bool:
        return (self.by in ("rank", "name", "id")) != self.reverse


@dataclass(frozen=True, eq=False)
class Lines:
    rows: Ints
    genes: Ints | None = None  # with one line for each gene, its position in `by_gene`

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | np.ndarray) -> "Lines":
        return Lines(self.rows[which], None if self.genes is None else self.genes[which])


def table_lines(analysis: Analysis, rows: Ints | None, *, each_gene_once: bool = False) -> Lines:
    """These rows or their genes, or else all that were tested, strongest first."""
    if not each_gene_once:
        return Lines(analysis.ranking.rows if rows is None else analysis.ranking.strongest_first(rows))
    genes = by_gene(analysis)
    lines = Lines(genes.rows, np.arange(len(genes)))
    return lines if rows is None else lines[np.isin(genes.genes, gene_index(analysis.study).pairs(rows)[0])]


def line_names(analysis: Analysis, lines: Lines) -> list[str]:
    if lines.genes is None:
        return row_names(analysis.study, lines.rows)
    return by_gene(analysis).names.take(lines.genes).to_pylist()


def in_order(analysis: Analysis, lines: Lines, order: Order) -> Lines:
    """Ties stay strongest first, and a line with no value comes last either way."""
    if order == Order() or not len(lines):
        return lines
    values = _values(analysis, lines, order.by)
    return lines if values is None else lines[np.argsort(values if order.ascends else -values, kind="stable")]


def _values(analysis: Analysis, lines: Lines, by: str) -> np.ndarray | None:
    """None for a column that has gone since it was chosen."""
    study, places = analysis.study, analysis.ranking.places[lines.rows]
    if by in ("name", "id"):
        text = line_names(analysis, lines) if by == "name" else arrow(take(study.ids, lines.rows))
        return np.asarray(pc.rank(pc.utf8_lower(text), tiebreaker="dense"), float)
    if by == "rank":
        return np.where(places < 0, np.nan, places)
    if by == "recommended":
        return analysis.recommended.holds(places).astype(float)
    if by == "raw":
        return (study.effect.values if study.effect else analysis.ranking.z_by_row)[lines.rows]
    if by == "probes" and lines.genes is not None:
        return by_gene(analysis).probes[lines.genes]
    return shrunken_effects(analysis.ranking, analysis.fits[by], lines.rows) if by in analysis.fits else None
