"""A linear model's terms, as numbers. A unit is a sample, or the mean of one individual's samples in a group."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Terms:
    groups: tuple[str, ...]
    group: Ints  # each unit's place in `groups`
    block: Ints  # its level of the adjustment with most levels, such as its pair; 0 where there is none
    covariates: Floats  # units × the columns of every other adjustment
    strata: Ints  # equal for units that share every pair and batch
    individual: Ints  # equal for units from one individual

    @classmethod
    def unadjusted(cls, groups: tuple[str, ...], group: Ints) -> "Terms":
        alike = np.zeros_like(group)
        return cls(groups, group, alike, np.empty((len(group), 0)), alike, np.arange(len(group)))

    @property
    def _by_unit(self) -> tuple[np.ndarray, ...]:
        return self.group, self.block, self.covariates, self.strata, self.individual

    @property
    def key(self) -> tuple[object, ...]:
        """Equal keys give equal fits."""
        return (self.groups, *(array.tobytes() for array in self._by_unit))

    @property
    def group_columns(self) -> Floats:
        return np.eye(len(self.groups))[self.group]

    @cached_property
    def design_matrix(self) -> Floats:
        """A column for each group, then those of the adjustments that add to the rank."""
        columns = np.hstack([self.group_columns, indicators(self.block), self.covariates])
        kept = is_independent(columns)
        kept[: len(self.groups)] = True
        return columns[:, kept]

    def take(self, units: Ints) -> "Terms":
        return Terms(self.groups, *(array[units] for array in self._by_unit))

    def shuffled(self, rng: np.random.Generator) -> "Terms":
        """With the group labels exchanged at random within each pair and batch."""
        group = np.empty_like(self.group)
        group[np.argsort(self.strata, kind="stable")] = self.group[np.lexsort([rng.random(len(group)), self.strata])]
        return replace(self, group=group)


def codes(labels: object) -> Ints:
    """0, 1, 2 and so on for the different labels, or for the different rows of them."""
    return np.unique(np.asarray(labels), axis=0, return_inverse=True)[1].ravel()


def indicators(labels: Ints) -> Floats:
    """A column for each label that occurs."""
    return (labels[:, None] == np.unique(labels)).astype(float)


def is_independent(columns: Floats) -> Mask:
    """Which columns are no combination of those before them."""
    basis = np.zeros((min(columns.shape), len(columns)))
    kept, rank = np.zeros(columns.shape[1], bool), 0
    for place, column in enumerate(columns.T):
        rest = column - (basis[:rank] @ column) @ basis[:rank]
        if rest @ rest > 1e-9 * (column @ column):
            basis[rank], kept[place], rank = rest / np.sqrt(rest @ rest), True, rank + 1
    return kept
