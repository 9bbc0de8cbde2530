"""How each set stands among the genes that were measured. No prior and no selection rule changes this."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from shrinkdash.analysis.ranking import Ranking, step_up
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.enrichment.competitive import competitive_tests, contrast_with_rest, gene_evidence
from shrinkdash.enrichment.overlap import Overlap
from shrinkdash.expression.linear_model import Contrast
from shrinkdash.refusal import Refusal

FEWEST_GENES = 3
SET_FDR = 0.05
# Only for the order of a results table's sets. With none, the largest sets would always lead.
_USUAL_CORRELATION = 0.01


@dataclass(frozen=True, eq=False)
class Genes:
    """The genes with a result, numbered from the lowest z up."""

    in_index: Ints  # each one's position in the overlap's index
    z: Floats  # one value a gene
    pairs: tuple[Ints, Ints]  # the genes, and the rows from which they take their values

    def mean(self, by_pair: Floats) -> Floats:
        return _means(self.pairs[0], by_pair, len(self.z))


@dataclass(frozen=True, eq=False)
class Standing:
    """Arrays run over the file's sets. A set with too few genes has NaN, and is not in `order`."""

    overlap: Overlap
    genes: Genes
    membership: csr_array  # sets × genes, with each set's genes in order
    score: Floats  # a t statistic against the other genes; without samples it only orders the sets
    order: Ints  # strongest first
    p: Floats | None = None
    fdr: Floats | None = None
    correlation: Floats | None = None

    @property
    def sizes(self) -> Ints:
        return np.diff(self.membership.indptr)

    @property
    def matched(self) -> int:
        return int(np.isin(self.overlap.gene_of, self.genes.in_index).sum())

    @property
    def passing(self) -> int | None:
        """How many sets, from the top of `order`, pass the false discovery rate. None when they are not tested."""
        return None if self.fdr is None else int((self.fdr <= SET_FDR).sum())


def stand(overlap: Overlap, ranking: Ranking, contrast: Contrast | None) -> Standing:
    if ranking.is_partial:
        raise Refusal(
            "This table holds only some of the tests, so there is no background to compare a gene set with. "
            "Use the whole table."
        )
    used = np.flatnonzero((ranking.places >= 0) & ranking.directed)
    if np.count_nonzero(np.bincount(overlap.index.pairs(used)[0])) <= FEWEST_GENES:
        raise Refusal("Too few of your genes have a result for gene sets to be compared.")
    return _ranked(overlap, ranking, used) if contrast is None else tested(overlap, contrast, used)


def _best_measured_first(values: Floats, rows: Ints) -> Ints:
    """By fewest missing values and then highest mean. Neither looks at the groups."""
    sums, missing = values.sum(axis=1), np.zeros(len(values), np.intp)
    gaps = np.isnan(sums)
    sums[gaps], missing[gaps] = np.nansum(values[gaps], axis=1), np.isnan(values[gaps]).sum(axis=1)
    return rows[np.lexsort((-sums[rows], missing[rows]))]


def _ranked(overlap: Overlap, ranking: Ranking, used: Ints) -> Standing:
    """A gene has its rows' mean. Their strongest, or the first in a sorted table, would favour genes with many."""
    in_index, rows = overlap.index.pairs(used)
    z = _means(in_index, ranking.z_by_row[rows], len(overlap.index))
    rising = np.argsort(z, kind="stable")[: np.count_nonzero(~np.isnan(z))]
    genes = Genes(rising, z[rising], (_numbers(rising, len(z))[in_index], rows))
    membership = _membership(overlap, genes)
    sizes = np.diff(membership.indptr)
    score = contrast_with_rest(membership, genes.z, 1 + (sizes - 1) * _USUAL_CORRELATION)
    score[sizes < FEWEST_GENES] = np.nan
    return Standing(overlap, genes, membership, score, _order(np.abs(score) if ranking.study.signed else score))


def tested(overlap: Overlap, contrast: Contrast, used: Ints) -> Standing:
    """A gene has the best measured of its `used` rows."""
    in_index, rows = overlap.index.first(_best_measured_first(contrast.model.values, used))
    evidence = gene_evidence(contrast.model.values[rows], contrast)
    rising = np.argsort(evidence.z)
    genes = Genes(in_index[rising], evidence.z[rising], (np.arange(len(rows)), rows[rising]))
    membership = _membership(overlap, genes)
    tests = competitive_tests(membership, replace(evidence, z=genes.z, residuals=evidence.residuals[rising]))
    score, p, correlation = np.where(
        np.diff(membership.indptr) < FEWEST_GENES, np.nan, [tests.t, tests.p, tests.correlation]
    )
    order, fdr = _order(np.abs(score)), np.full(len(p), np.nan)
    fdr[order] = step_up(p[order], len(order))
    return Standing(overlap, genes, membership, score, order, p, fdr, correlation)


def _means(groups: Ints, values: Floats, count: int) -> Floats:
    known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.bincount(groups[known], values[known], count) / np.bincount(groups[known], minlength=count)


def _numbers(chosen: Ints, count: int) -> Ints:
    """For each of `count` things its place among those chosen, or −1. So has the thing −1."""
    numbers = np.full(count + 1, -1)
    numbers[chosen] = np.arange(len(chosen))
    return numbers


def _membership(overlap: Overlap, genes: Genes) -> csr_array:
    sets = overlap.sets
    members = _numbers(genes.in_index, len(overlap.index))[overlap.gene_of].astype(np.int32)[sets.members]
    measured = members >= 0
    starts = (sets.starts - np.flatnonzero(~measured).searchsorted(sets.starts)).astype(np.int32)
    shape = len(sets.names), len(genes.z)
    # Turning it over and back sorts each set in linear time, after which a gene that is listed twice is easily found.
    listed = csr_array((np.ones(starts[-1], bool), members[measured], starts), shape).tocsc().tocsr()
    listed.sum_duplicates()
    return csr_array((np.ones(listed.nnz), listed.indices, listed.indptr), shape)


def _order(strength: Floats) -> Ints:
    if not (ranked := np.count_nonzero(~np.isnan(strength))):
        raise Refusal(
            f"No gene set holds at least {FEWEST_GENES} of your genes and leaves others to compare them with."
        )
    return np.argsort(-strength, kind="stable")[:ranked]
