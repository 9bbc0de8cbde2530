"""How likely genes are to replicate in a follow-up, and how many samples that takes."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.linear_model import Contrast
from shrinkdash.replication.chances import chance_to_replicate

TARGET = 0.8
SIZES = (*range(3, 21), 25, 30, 40, 50, 75, 100)
FEWEST_TO_PLAN_FROM = 6  # samples a group; docs/replication.md shows the chances to be too hopeful with fewer


@dataclass(frozen=True)
class Basis:
    """The study in hand. The follow-up is taken to have its design and its noise."""

    samples: float  # a group
    is_paired: bool = False

    @classmethod
    def of(cls, contrast: Contrast) -> "Basis":
        """Unequal groups and batches count as the two equal groups that would be as precise."""
        terms, variances = contrast.model.terms, contrast.model.fit.contrast(contrast.weights)[1]
        both = np.intersect1d(*(terms.individual[terms.group == group] for group in np.flatnonzero(contrast.weights)))
        return cls(round(2 / float(np.nanmedian(variances)), 6), len(both) > 0)


@dataclass(frozen=True, eq=False)
class FollowUp:
    rows: Ints  # strongest first
    chances: Floats  # `SIZES` × rows

    def at(self, samples: int) -> Floats:
        return self.chances[SIZES.index(samples)]

    def first(self, count: int) -> "FollowUp":
        return FollowUp(self.rows[:count], self.chances[:, :count])

    @property
    def needed(self) -> Floats:
        """For each gene, the least of `SIZES` that reaches `TARGET`; infinite where none does."""
        return np.where(self.chances >= TARGET, np.array(SIZES)[:, None], math.inf).min(axis=0)

    @property
    def needed_for_list(self) -> int | None:
        """The least size at which `TARGET` of the genes are expected to replicate."""
        return next((size for size in SIZES if self.at(size).mean() >= TARGET), None)


def plan(analysis: Analysis, rows: Ints, basis: Basis) -> FollowUp:
    """From the recommended prior's posterior, for a plain t-test of each gene. Unused rows are left out."""
    fit, places = analysis.fits[analysis.recommended_prior], np.sort(analysis.ranking.places[rows])
    places = places[places >= 0]
    chances = [
        chance_to_replicate(fit, places, math.sqrt(size / basis.samples), (size - 1) * (1 if basis.is_paired else 2))
        for size in SIZES
    ]
    return FollowUp(analysis.ranking.rows[places], np.array(chances))
