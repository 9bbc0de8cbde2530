"""What a whole table's tests look like beside chance."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.common.arrays import Floats, log_spaced
from shrinkdash.inputs.tails import z_from_log_p
from shrinkdash.model.null import MATERIAL_SHIFT, Null

_FEW_TESTS = 200
_BINS = 20
_MEDIAN_NULL_Z = 0.67449
_CHANCE_SDS = 4
_PILE = 1.3  # times the usual height of a bar
_EARLY = 1.2  # times the median |z| that chance gives
_FAMILY_RATE = 0.05
_OFF_WIDTH = 0.05


class Histogram(Enum):
    FEW_TESTS = auto()
    PILE_AT_ONE = auto()
    FLAT = auto()
    EXCESS = auto()


@dataclass(frozen=True)
class HistogramFinding:
    kind: Histogram
    first_share: float  # of the tests, in the bar from p = 0 to 0.05
    last_share: float


class Quantiles(Enum):
    FLOOR = auto()
    LEAVE_EARLY = auto()
    RISE_AT_END = auto()
    ON_THE_LINE = auto()


class Bulk(Enum):
    SHIFTED = auto()
    WIDE = auto()
    NARROW = auto()


def p_histogram(ranking: Ranking) -> tuple[Floats, Floats]:
    edges = np.linspace(0, 1, _BINS + 1)
    below = [ranking.count_above(z) for z in z_from_log_p(np.log(edges[1:-1]))]
    return edges, np.diff([0, *below, ranking.used]).astype(float)


def quantile_pairs(ranking: Ranking, most: int) -> tuple[Floats, Floats]:
    """Expected and observed −log10 p, at ranks that thin out away from the top."""
    ranks = log_spaced(ranking.used, most)
    return -np.log10((ranks - 0.5) / ranking.used), -log10_p(ranking.z[ranks - 1])


def histogram_finding(ranking: Ranking) -> HistogramFinding:
    counts, chance = p_histogram(ranking)[1], ranking.used / _BINS
    usual = np.median(counts[_BINS // 2 :])
    if ranking.used < _FEW_TESTS:
        kind = Histogram.FEW_TESTS
    elif counts[-1] > _PILE * usual + _CHANCE_SDS * np.sqrt(usual + 1):
        kind = Histogram.PILE_AT_ONE
    else:
        kind = Histogram.FLAT if counts[0] < chance + _CHANCE_SDS * np.sqrt(chance) else Histogram.EXCESS
    return HistogramFinding(kind, counts[0] / ranking.used, counts[-1] / ranking.used)


def quantile_finding(ranking: Ranking) -> Quantiles:
    if ranking.tied_at_top:
        return Quantiles.FLOOR
    if ranking.used >= _FEW_TESTS and abs(ranking.z[ranking.used // 2]) > _EARLY * _MEDIAN_NULL_Z:
        return Quantiles.LEAVE_EARLY
    stands_out = log10_p(ranking.z[0]) < np.log10(_FAMILY_RATE / ranking.used)
    return Quantiles.RISE_AT_END if stands_out else Quantiles.ON_THE_LINE


def bulk_findings(ranking: Ranking) -> list[Bulk]:
    """The ways in which the bulk of z is clearly not N(0, 1)."""
    bulk = ranking.bulk
    if not (isinstance(bulk, Null) and bulk.clearly_off):
        return []
    found = {
        Bulk.SHIFTED: abs(bulk.centre) > MATERIAL_SHIFT,
        Bulk.WIDE: bulk.width > 1 + _OFF_WIDTH,
        Bulk.NARROW: bulk.width < 1 - _OFF_WIDTH,
    }
    return [kind for kind, holds in found.items() if holds]
