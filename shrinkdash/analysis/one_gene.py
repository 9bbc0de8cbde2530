"""One gene: what keeps it out of a list, its posterior, and its rank."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from shrinkdash.analysis.lists import GeneList
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.model.fitting import Fit

BIN_WIDTH = 0.1
_RANK_VALUES = 200_000_000


class Obstacle(Enum):
    UNUSED = auto()
    NO_SIGNAL = auto()  # no p would do
    P_TOO_LARGE = auto()
    P_IS_A_BOUND = auto()  # the file's bound on p does not reach the cut-off, though p itself might
    NO_EFFECT = auto()
    RAW_TOO_SMALL = auto()
    TRUE_MAY_BE_SMALL = auto()


def obstacles(gene_list: GeneList, row: int) -> list[Obstacle]:
    """All that keeps this row out of the list; nothing if it is in."""
    ranking, study = gene_list.ranking, gene_list.ranking.study
    place, found = int(ranking.places[row]), []
    if place < 0:
        return [Obstacle.UNUSED]
    if place >= gene_list.passing and not math.isfinite(gene_list.cut_off):
        found.append(Obstacle.NO_SIGNAL)
    elif place >= gene_list.passing:
        found.append(Obstacle.P_IS_A_BOUND if study.at_least[row] else Obstacle.P_TOO_LARGE)
    if gene_list.is_filtered and study.effect:
        if np.isnan(effect := study.effect.values[row]):
            return [*found, Obstacle.NO_EFFECT]
        if abs(effect) < gene_list.least_effect:
            found.append(Obstacle.RAW_TOO_SMALL)
    if gene_list.large_enough is not None and place < gene_list.passing and not gene_list.large_enough[place]:
        found.append(Obstacle.TRUE_MAY_BE_SMALL)
    return found


def posterior_bins(fit: Fit, z: float) -> tuple[Floats, Floats]:
    """Edges in θ and the exact probability between each pair. Zero is at the middle of a bin."""
    low, high = (z - 4, z + 4) if abs(z) > 20 else (min(z - 3.5, -1.5), max(z + 3.5, 1.5))
    edges = (np.floor(low / BIN_WIDTH) + np.arange(round((high - low) / BIN_WIDTH) + 2) - 0.5) * BIN_WIDTH
    return edges, np.maximum(np.diff(fit.at(np.full(len(edges), z)).cdf(edges)), 0)


def rank_draw_count(tests: int) -> int:
    return int(np.clip(_RANK_VALUES // tests, 100, 1000))


def rank_draws(fit: Fit, place: int) -> Iterator[Ints]:
    """Batches of the gene's rank by |θ| in seeded joint draws. Ties, as at zero, are broken at random."""
    rng = np.random.default_rng(0)
    for batch in fit.draws(rank_draw_count(len(fit.z)), rng):
        sizes = np.abs(batch.theta)
        own = sizes[:, place, None]
        yield 1 + (sizes > own).sum(axis=1) + rng.integers((sizes == own).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Ranks:
    draws: Ints

    def interval(self, level: float) -> tuple[int, int]:
        low, high = np.quantile(self.draws, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
        return int(low), int(high)

    def chance_in_top(self, count: int) -> float:
        return float(np.mean(self.draws <= count))
