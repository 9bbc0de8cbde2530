"""The empirical null: a normal fitted to the bulk of z by Efron's (2007) truncated maximum likelihood."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from shrinkdash.common.arrays import Floats
from shrinkdash.refusal import Refusal

FEWEST_TESTS = 100
LARGEST_PILE = 0.2  # the share of tests that may have one and the same z

# A null is clearly off when it differs from N(0, 1) by this much, and by this many standard errors.
MATERIAL_SHIFT = 0.2
MATERIAL_STRETCH = 1.1
STANDARD_ERRORS = 3.5

_BINS = 12  # of equal counts, in which a valley is looked for
_VALLEY = 2.0  # how many times denser the humps on both sides of one are
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(48)
_NO_PEAK = "The middle of the z-scores is not bell-shaped, so no null can be estimated from it."


@dataclass(frozen=True)
class Null:
    centre: float
    width: float
    share: float  # of tests that are null, leaving out any pile at z = 0
    width_se: float  # both standard errors take the tests to be independent
    centre_se: float

    @property
    def clearly_off(self) -> bool:
        shifted = abs(self.centre) > max(MATERIAL_SHIFT, STANDARD_ERRORS * self.centre_se)
        chance_stretch = STANDARD_ERRORS * self.width_se / self.width
        return shifted or abs(math.log(self.width)) > max(math.log(MATERIAL_STRETCH), chance_stretch)


def estimate_null(z: Floats, signed: bool) -> Null:
    """Fit the null to the finite z of a whole table. Without signs, the centre is held at 0."""
    if len(z) < FEWEST_TESTS:
        raise Refusal(f"Estimating the null takes at least {FEWEST_TESTS} tests, and there are {len(z)}.")
    ordered = np.sort(z if signed else np.abs(z))
    _refuse_large_pile(ordered)
    ordered = _without_surplus_zeros(ordered, signed)

    lower, median, upper = np.interp(np.array([0.25, 0.5, 0.75]), *_quartile_neighbours(ordered))
    centre, width = (median, (upper - lower) / 2 / ndtri(0.75)) if signed else (0.0, median / ndtri(0.75))
    # Efron's window, in null widths: more tests can afford a narrower one, which lets in fewer signals.
    half_window = max(1.0, 4.3 * math.exp(-0.26 * math.log10(len(ordered))))
    first = _fit_window(ordered, centre, half_window * width, signed)
    null = _fit_window(ordered, first.centre, half_window * first.width, signed)
    _refuse_two_humps(
        ordered, first.centre - half_window * first.width, first.centre + half_window * first.width, signed
    )
    if abs(null.centre) > ndtri(0.975) * null.width:  # the window has settled on one hump of changed genes
        raise Refusal(f"Most z-scores lie around {null.centre:.1f} and few near 0, so no null can be estimated.")
    return null


def _quartile_neighbours(ordered: Floats) -> tuple[Floats, Floats]:
    """The order statistics around each quartile and their levels; `np.quantile` would copy and partition again."""
    last = len(ordered) - 1
    ranks = np.array([last * quarter // 4 + step for quarter in (1, 2, 3) for step in (0, 1)])
    return ranks / last, ordered[ranks]


def _ties(ordered: Floats, value: float) -> slice:
    return slice(int(np.searchsorted(ordered, value, "left")), int(np.searchsorted(ordered, value, "right")))


def _refuse_large_pile(ordered: Floats) -> None:
    # Any pile over the limit covers one of these evenly spaced ranks.
    for value in ordered[:: int(LARGEST_PILE * len(ordered))]:
        share = len(ordered[_ties(ordered, value)]) / len(ordered)
        if share > LARGEST_PILE:
            shared = "p = 1, or z = 0" if value == 0 else f"the same z, {value:.3g}"
            raise Refusal(f"{share:.0%} of the tests have {shared}, so no null can be estimated from the bulk.")


def _refuse_two_humps(ordered: Floats, low: float, high: float, signed: bool) -> None:
    """Two humps can have the mean and variance of a bell, so the window's own density must have no valley."""
    start, stop = np.searchsorted(ordered, [low, high])
    edges = np.unique(ordered[np.linspace(start, stop - 1, _BINS + 1).astype(np.intp)])
    # A tied value stands at the middle of its ranks, so that rounding makes no valleys.
    ranks = (np.searchsorted(ordered, edges, "left") + np.searchsorted(ordered, edges, "right")) / 2
    if not signed:
        edges[0] = ranks[0] = 0
    density = np.diff(ranks) / np.diff(edges)
    if not signed:
        density = np.append(density[::-1], density)
    lower_hump = np.minimum(np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1])
    by_chance = math.exp(STANDARD_ERRORS * math.sqrt(2 * _BINS / (stop - start)))
    if (lower_hump > max(_VALLEY, by_chance) * density).any():
        raise Refusal(_NO_PEAK)


def _without_surplus_zeros(ordered: Floats, signed: bool) -> Floats:
    """Keep only the zeros that rounding explains: as many as share the next value.

    The rest are p = 1 from genes too sparse to test. They would narrow the null and so select more genes.
    """
    zeros = _ties(ordered, 0.0)
    neighbour = ordered[zeros.stop] if zeros.stop < len(ordered) else ordered[zeros.start - 1]
    explained = len(ordered[_ties(ordered, neighbour)]) / (1 if signed else 2)  # folding doubles all values but 0
    surplus = slice(zeros.start + math.ceil(explained), zeros.stop)
    return np.delete(ordered, surplus) if surplus.start < surplus.stop else ordered


def _edge(ordered: Floats, rank: int, nominal: float) -> float:
    """Where the window ends just below `rank`. Rounded z stand for whole cells, so it ends where a cell does."""
    if 0 < rank < len(ordered) - 1 and ordered[rank] == ordered[rank + 1]:
        return float(ordered[rank - 1] + ordered[rank]) / 2
    return nominal


def _fit_window(ordered: Floats, around: float, half_width: float, signed: bool) -> Null:
    start, stop = (int(rank) for rank in np.searchsorted(ordered, [around - half_width, around + half_width]))
    high = _edge(ordered, stop, around + half_width)
    low = _edge(ordered, start, around - half_width) if signed else -high
    middle, half = (low + high) / 2, (high - low) / 2

    inside = ordered[start:stop] - middle
    moments = np.array([inside.sum() / half, np.einsum("i,i", inside, inside) / half**2]) / len(inside)
    free = slice(0 if signed else 1, 2)
    natural, covariance = np.zeros(2), np.zeros((2, 2))
    natural[free], information = _match_moments(np.array([_NODES, _NODES**2])[free], moments[free])
    covariance[free, free] = np.linalg.inv(information) / len(inside)

    slope, curvature = natural
    # The peak must lie in the window, and the density must fall visibly towards its edges.
    if curvature > -0.05 or abs(slope) > -2 * curvature:
        raise Refusal(_NO_PEAK)
    variance = -0.5 / curvature
    centre, width = middle + half * slope * variance, half * math.sqrt(variance)
    jacobian = half * np.array([[variance, 2 * slope * variance**2], [0, variance**1.5]])
    centre_se, width_se = np.sqrt(np.diag(jacobian @ covariance @ jacobian.T))
    share = len(inside) / len(ordered) / (ndtr((high - centre) / width) - ndtr((low - centre) / width))
    return Null(float(centre), float(width), min(1.0, float(share)), float(width_se), float(centre_se))


def _match_moments(powers: Floats, moments: Floats) -> tuple[Floats, Floats]:
    """Newton's method for the density ∝ exp(natural · powers) on [−1, 1]; also gives one test's information."""
    natural = np.zeros(len(moments))
    for _ in range(30):
        log_density = natural @ powers
        mass = _WEIGHTS * np.exp(log_density - log_density.max())
        mass /= mass.sum()
        expected = powers @ mass
        information = (powers * mass) @ powers.T - np.outer(expected, expected)
        if np.abs(moments - expected).max() < 1e-12:
            return natural, information
        natural += np.linalg.lstsq(information, moments - expected)[0]
    raise Refusal(_NO_PEAK)
