"""τ's one-dimensional posterior, in log τ, however narrow it is and even on a bound."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import legendre

from shrinkdash.common.arrays import Floats

LogDensity = Callable[[Floats], Floats]

NEGLIGIBLE = 18.0  # a drop in log density
_ORDERS = (40, 88, 176, 352, 704)
_FINE_POINTS = 1025


@cache
def _rule(order: int) -> tuple[Floats, Floats, Floats]:
    """Gauss–Legendre nodes and weights, and the map from values at the nodes to Legendre coefficients."""
    nodes, weights = legendre.leggauss(order)
    return nodes, weights, (legendre.legvander(nodes, order - 1) * weights[:, None] * (np.arange(order) + 0.5)).T


@cache
def _to_fine_grid(order: int) -> Floats:
    return legendre.legvander(np.linspace(-1, 1, _FINE_POINTS), order - 1) @ _rule(order)[2]


@dataclass(frozen=True, eq=False)
class TauPosterior:
    log_tau: Floats  # quadrature nodes; just one when τ is a single value
    weights: Floats  # they sum to 1
    span: tuple[float, float]  # of log τ, outside which the posterior is negligible
    limits: tuple[float, float] = (-np.inf, np.inf)  # of log τ, set by the prior

    @classmethod
    def at(cls, log_tau: float, limits: tuple[float, float] = (-np.inf, np.inf)) -> "TauPosterior":
        return cls(np.array([log_tau]), np.ones(1), (log_tau, log_tau), limits)

    @property
    def is_single(self) -> bool:
        return len(self.log_tau) == 1

    @property
    def mean_log(self) -> float:
        return float(self.weights @ self.log_tau)

    @property
    def sd_log(self) -> float:
        return float(np.sqrt(self.weights @ (self.log_tau - self.mean_log) ** 2))

    @property
    def mean(self) -> float:
        return float(self.weights @ np.exp(self.log_tau))

    @cached_property
    def density(self) -> tuple[Floats, Floats]:
        """Evenly spaced log τ and the posterior density there, unless τ is a single value."""
        if self.is_single:
            raise ValueError("τ is a single value, so it has no density.")
        order, (low, high) = len(self.log_tau), self.span
        at_nodes = self.weights / _rule(order)[1] * 2 / (high - low)
        return np.linspace(low, high, _FINE_POINTS), np.maximum(_to_fine_grid(order) @ at_nodes, 0)

    @property
    def bound(self) -> str:
        """'lower' or 'upper' when the density at that limit is at least half its peak; otherwise ''."""
        density = np.ones(1) if self.is_single else self.density[1]
        for name, end in (("upper", -1), ("lower", 0)):
            if self.span[end] == self.limits[end] and density[end] >= density.max() / 2:
                return name
        return ""

    def quantile(self, probability: Floats | float) -> Floats:
        """Quantiles of log τ."""
        if self.is_single:
            return np.full(np.shape(probability), self.log_tau[0])
        log_tau, density = self.density
        cdf = np.append(0, np.cumsum(density[1:] + density[:-1]))
        return np.asarray(np.interp(np.multiply(probability, cdf[-1]), cdf, log_tau))


def integrate(log_density: LogDensity, low: float, high: float) -> tuple[TauPosterior, float]:
    """The posterior and the log of its normalising constant, by closing in on the mass until a rule resolves it."""
    limits, level = (low, high), 0
    while True:
        nodes, weights, to_series = _rule(_ORDERS[level])
        half = (high - low) / 2
        log_tau = low + half * (nodes + 1)
        values = log_density(log_tau)
        peak = values.max()
        density = np.exp(values - peak)
        mass = density @ weights
        # The rule's error is about the square of the last coefficients.
        if np.abs(to_series[-4:] @ density).max() < 2e-4 * mass or level == len(_ORDERS) - 1:
            return TauPosterior(log_tau, density * weights / mass, (low, high), limits), peak + np.log(mass * half)
        low, high = _bracket(np.concatenate([[low], log_tau, [high]]), values - peak)
        if high - low > 0.4 * half:  # the mass now fills its bracket, so only more nodes can help
            level += 1


def _bracket(fenced_nodes: Floats, values: Floats) -> tuple[float, float]:
    # A second mode may lie between nodes, so a local peak is credited with its rise over its lower neighbour.
    left, right = values[1:-1] - values[:-2], values[1:-1] - values[2:]
    hopeful = values.copy()
    hopeful[1:-1] += np.maximum(left, right) * ((left > 0) & (right > 0))
    kept = np.flatnonzero(hopeful > -NEGLIGIBLE)
    return fenced_nodes[kept[0]], fenced_nodes[kept[-1] + 2]


def maximise(log_density: LogDensity, low: float, high: float) -> TauPosterior:
    limits, points = (low, high), 257
    while True:
        log_tau = np.linspace(low, high, points)
        best = int(log_density(log_tau).argmax())
        if high - low < 1e-6:
            return TauPosterior.at(log_tau[best], limits)
        low, high, points = log_tau[max(best - 1, 0)], log_tau[min(best + 1, points - 1)], 33
