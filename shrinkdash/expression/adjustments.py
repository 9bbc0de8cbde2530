"""Which annotations the model allows for, and which it cannot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.covariates import Covariate
from shrinkdash.expression.terms import Terms, codes, indicators, is_independent

# Why an annotation is not in the model.
Obstacle = Literal["constant", "unique", "repeats", "incomplete", "confounded", "averaged"]


@dataclass(frozen=True, eq=False)
class Adjustments:
    terms: Terms
    unit: Ints  # of each sample
    kept: tuple[Covariate, ...]
    set_aside: tuple[tuple[Covariate, Obstacle], ...]
    averaged_by: Covariate | None  # the individuals, if any has several samples in a group

    @property
    def confounded(self) -> list[Covariate]:
        return [covariate for covariate, obstacle in self.set_aside if obstacle == "confounded"]

    @property
    def residual_df(self) -> int:
        return len(self.terms.group) - self.terms.design_matrix.shape[1]

    def by_unit(self, values: Floats) -> Floats:
        """Rows × samples to rows × units. A unit's value is the mean of those that its samples have."""
        if self.averaged_by is None:
            return values
        members, present = indicators(self.unit).T, np.isfinite(values.T)
        counts = members @ present
        return (members @ np.where(present, values.T, 0) / np.where(counts > 0, counts, np.nan)).T


def adjust(wanted: Sequence[Covariate], groups: tuple[str, ...], group: Ints, weights: Floats) -> Adjustments:
    """Take each covariate in turn, individuals first, unless the contrast of `weights` would be lost with it."""
    set_aside = [(covariate, obstacle) for covariate in wanted if (obstacle := _obstacle_alone(covariate))]
    usable = [covariate for covariate in wanted if covariate not in dict(set_aside)]
    individuals = sorted((one for one in usable if one.kind == "individual"), key=lambda one: -one.levels.max())
    individual = individuals[0].levels if individuals else np.arange(len(group))
    # Samples of one individual in one group are not independent, so they count once.
    _, first, unit = np.unique(np.column_stack([individual, group]), axis=0, return_index=True, return_inverse=True)
    unit, first = codes(first[unit.ravel()]), np.sort(first)  # in the samples' order
    averaged_by = individuals[0] if len(first) < len(group) else None

    kept: dict[Covariate, Floats] = {}
    basis = np.ones((len(first), 1))
    group_columns = np.eye(len(groups))[group[first]]
    for covariate in [*individuals, *(one for one in usable if one not in individuals)]:
        columns = np.zeros((len(first), covariate.columns.shape[1]))
        np.add.at(columns, unit, covariate.columns / np.bincount(unit)[unit, None])
        wider = np.hstack([basis, columns])
        wider = wider[:, is_independent(wider)]
        if covariate.numbers is None and columns.shape[1] >= len(first) == wider.shape[1]:
            set_aside.append((covariate, "averaged" if covariate is averaged_by else "unique"))
        elif wider.shape[1] == basis.shape[1]:
            set_aside.append((covariate, "repeats"))
        elif not _is_estimable(weights, group_columns, wider):
            set_aside.append((covariate, "confounded"))
        else:
            kept[covariate], basis = columns, wider

    factors = [one for one, columns in kept.items() if one.numbers is None and np.isin(columns, (0, 1)).all()]
    block = max(factors, key=lambda one: one.levels.max(), default=None)
    none = np.zeros(len(first), np.intp)
    terms = Terms(
        groups,
        group[first],
        block=none if block is None else block.levels[first],
        covariates=np.hstack([basis[:, :0], *(columns for one, columns in kept.items() if one is not block)]),
        strata=codes(np.column_stack([none, *(one.levels[first] for one in factors)])),
        individual=individual[first],
    )
    return Adjustments(terms, unit, tuple(kept), tuple(set_aside), averaged_by)


def _obstacle_alone(covariate: Covariate) -> Obstacle | None:
    if covariate.numbers is not None and np.isnan(covariate.numbers).any():
        return "incomplete"
    if len(set(covariate.labels)) == 1:
        return "constant"
    if covariate.numbers is not None:
        return None
    return "unique" if covariate.levels.max() + 1 == len(covariate.labels) else None


def _is_estimable(weights: Floats, group_columns: Floats, others: Floats) -> bool:
    """Whether some combination of the units gives the contrast, whatever the other columns' coefficients are."""
    design = np.hstack([group_columns, others]).T
    target = np.pad(weights, (0, others.shape[1]))
    return bool(np.allclose(design @ np.linalg.lstsq(design, target, rcond=1e-8)[0], target, atol=1e-6))
