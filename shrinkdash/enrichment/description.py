"""What the priors and their lists say of each set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.effects import shrunken_effects
from shrinkdash.analysis.lists import GeneList
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.enrichment.standing import Standing
from shrinkdash.refusal import Refusal

MOST_DRIVERS = 10
_MANY_ROWS = 5  # genes with this many rows or more are taken together


@dataclass(frozen=True, eq=False)
class Held:
    """Of one list's genes, how many each set holds, and how many a set of such genes would hold by chance."""

    gene_list: GeneList
    count: Ints
    expected: Floats


class Enrichment:
    """Arrays run over the file's sets."""

    def __init__(self, standing: Standing, analysis: Analysis) -> None:
        if standing.p is None and not analysis.recommended.size:
            raise Refusal(
                "No gene is recommended, so the gene sets are not ranked: from a results table they cannot be "
                "tested, and chance alone would put some on top."
            )
        self.standing, self.analysis = standing, analysis
        self.sets, self.signed = standing.overlap.sets, analysis.study.signed
        self._fit = analysis.fits[analysis.recommended_prior]

    @property
    def effect_label(self) -> str:
        effect = self.analysis.study.effect
        label = effect.label if effect else "z"
        return label if self.signed else f"|{label}|"

    @cached_property
    def mean_effect(self) -> Floats:
        """Shrunken by the prior that gives the recommended effects."""
        return self._set_means(shrunken_effects(self.analysis.ranking, self._fit, self.standing.genes.pairs[1]))

    @property
    def mean_z(self) -> Floats:
        """Shrunken likewise, and on one scale whatever the file's effects are."""
        return self._set_means(self._fit.subset(self.analysis.ranking.places[self.standing.genes.pairs[1]]).mean)

    def _set_means(self, by_pair: Floats) -> Floats:
        by_gene, membership = (
            self.standing.genes.mean(by_pair if self.signed else np.abs(by_pair)),
            self.standing.membership,
        )
        known = np.isfinite(by_gene)
        with np.errstate(invalid="ignore"):
            means = membership @ np.where(known, by_gene, 0) / (membership @ known)
        return np.where(np.isnan(self.standing.score), np.nan, means)

    @cached_property
    def held(self) -> list[Held]:
        """For the recommended list, then each prior's own and Benjamini–Hochberg's.

        A gene is listed if any of its rows is, so chance is reckoned among genes with as many rows.
        """
        analysis, index, membership = self.analysis, self.standing.overlap.index, self.standing.membership
        genes = self.standing.genes.in_index
        rows = np.bincount(index.genes[analysis.ranking.places[index.rows] >= 0], minlength=len(index))[genes]
        alike = np.minimum(rows, _MANY_ROWS)
        held = []
        for gene_list in (analysis.recommended, *analysis.all_lists):
            listed = np.isin(genes, index.pairs(gene_list.rows)[0])
            share = np.bincount(alike, listed) / np.maximum(np.bincount(alike), 1)
            held.append(Held(gene_list, (membership @ listed).astype(np.intp), membership @ share[alike]))
        return held

    def directions(self, sets: Ints) -> Floats:
        """1 for a set that is higher than the other genes, and −1 for one that is lower. Of |z| if not `signed`."""
        return np.sign(self.standing.score[sets]) if self.signed else np.ones(len(sets))

    def drivers(self, sets: Ints, most: int = MOST_DRIVERS) -> pa.Array:
        """For each of these sets, the names of the genes that go furthest its way, as one text."""
        standing, way = self.standing, np.nan_to_num(self.directions(sets)).astype(np.intp)[:, None]
        starts, steps = standing.membership.indptr, np.arange(most)
        positions = np.where(way > 0, starts[sets + 1, None] - 1 - steps, starts[sets, None] + steps)
        genes = standing.membership.indices.take(positions, mode="clip")
        drives = (steps < standing.sizes[sets, None]) & (way * standing.genes.z[genes] > 0)
        names = standing.overlap.index.names.take(standing.genes.in_index[genes[drives]]).cast(pa.string())
        return pc.binary_join(pa.ListArray.from_arrays(np.append(0, drives.sum(axis=1).cumsum()), names), ", ")
