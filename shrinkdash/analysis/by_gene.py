"""One row for each gene. The fit stays on probes, and a gene is shown by its strongest."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from shrinkdash.analysis.analysis import Analysis
from shrinkdash.analysis.results import results
from shrinkdash.common.arrays import Ints
from shrinkdash.genes.index import gene_index

DISSENTING_Z = 1.959964  # p = 0.05: a weaker probe that points the other way may only be noise
AGREEMENTS = ("", "yes", "partly", "no")


@dataclass(frozen=True, eq=False)
class ByGene:
    """Each tested gene once: those of the recommended list first, and then by strength."""

    genes: Ints  # in the study's `gene_index`
    names: pa.Array
    rows: Ints  # its strongest probe, or the strongest that is recommended
    probes: Ints  # how many were tested
    recommended: Ints  # how many of them are in the recommended list
    agreement: Ints  # in AGREEMENTS; the first where there is one probe, or no direction
    nameless: int  # tested rows that name no gene, and so are not here

    def __len__(self) -> int:
        return len(self.rows)


_MADE: WeakKeyDictionary[Analysis, ByGene] = WeakKeyDictionary()


def by_gene(analysis: Analysis) -> ByGene:
    if analysis not in _MADE:
        _MADE[analysis] = _by_gene(analysis)
    return _MADE[analysis]


def recommended_first(analysis: Analysis) -> Ints:
    """The tested rows. It is the ranking's order, unless a least fold change has thinned the list."""
    listed, rows = analysis.recommended, analysis.ranking.rows
    return np.append(listed.rows, np.delete(rows, listed.places)) if listed.is_filtered else rows


def _by_gene(analysis: Analysis) -> ByGene:
    ranking, index = analysis.ranking, gene_index(analysis.study)
    genes, rows = index.first(recommended_first(analysis))
    places = ranking.places[index.rows]

    def count(pairs: np.ndarray) -> Ints:
        return np.bincount(index.genes[pairs], minlength=len(index))[genes]

    agreement = np.zeros(len(genes), np.intp)
    if analysis.study.signed:
        leading = np.zeros(len(index))
        leading[genes] = ranking.directions(rows)
        along = ranking.directions(index.rows) * leading[index.genes]
        clear = np.abs(ranking.z_by_row[index.rows]) >= DISSENTING_Z
        agreement = np.select([count((along < 0) & clear) > 0, count(along < 0) > 0, count(along > 0) > 1], [3, 2, 1])
    named = np.count_nonzero(np.bincount(index.rows[places >= 0]))
    listed = count(analysis.recommended.holds(places))
    return ByGene(
        genes, index.names.take(genes), rows, count(places >= 0), listed, agreement, ranking.used - int(named)
    )


def gene_results(analysis: Analysis, lines: Ints) -> pa.Table:
    """These lines of `by_gene`, each followed by its probe's row of the results."""
    genes = by_gene(analysis)
    ours = {
        "gene": genes.names.take(lines),
        "probes": pa.array(genes.probes[lines]),
        "probes_recommended": pa.array(genes.recommended[lines]),
        "probes_agree": pa.array(AGREEMENTS).take(genes.agreement[lines]),
    }
    probes = results(analysis, genes.rows[lines])
    for name in probes.column_names:
        unique = name
        while unique in ours or (unique != name and unique in probes.column_names):
            unique += "_input"
        ours[unique] = probes[name]
    return pa.table(ours)


def probes_of(analysis: Analysis, row: int) -> Ints:
    """Every row of the genes that this row stands for, strongest first."""
    index = gene_index(analysis.study)
    return analysis.ranking.strongest_first(np.union1d(index.rows_of(index.pairs(np.array([row]))[0]), [row]))
