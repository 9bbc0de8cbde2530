"""The exact posterior of θ at given z: a mixture of N(kz, k) over the variance grid, with k = v/(1 + v)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtr, ndtri

from shrinkdash.common.arrays import Floats
from shrinkdash.model.likelihood import LOG_ROOT_2PI, TINY

NEAR_ZERO = 1e-12  # far inside the narrowest component
_MOST_STEPS = 80
_SURELY_BELOW = 8.3  # standard deviations, beyond which ndtr rounds to 1


def normal_density(x: Floats) -> Floats:
    logs = np.square(np.clip(x, -30, 30))  # farther out, exp would take its slow path to an underflow
    logs *= -0.5
    logs -= LOG_ROOT_2PI
    return np.exp(logs, out=logs)


@dataclass(frozen=True, eq=False)
class Posterior:
    """Every summary has one entry for each z."""

    z: Floats
    log_variances: Floats  # the first is −inf
    weights: Floats  # z × variance; each row sums to 1
    log_marginal: Floats  # the fitted density of z
    point_mass: bool  # whether the first variance is truly zero, or only stands for the very small ones

    @cached_property
    def _k(self) -> Floats:
        return expit(self.log_variances)

    @cached_property
    def coefficient(self) -> Floats:
        return self.weights @ self._k

    @property
    def mean(self) -> Floats:
        return self.coefficient * self.z

    @cached_property
    def sd(self) -> Floats:
        k, rest = self._k, expit(-self.log_variances)
        k_squared, rest_mean, rest_squared = (self.weights @ np.column_stack([k * k, rest, rest * rest])).T
        # Var(k) = Var(1 − k); the one nearer zero loses no digits.
        spread = np.where(self.coefficient < 0.5, k_squared - self.coefficient**2, rest_squared - rest_mean**2)
        return np.sqrt(self.coefficient + self.z**2 * np.maximum(spread, 0))

    @property
    def at_zero(self) -> Floats:
        """The weight of the first variance: with a point mass, the local false discovery rate."""
        return self.weights[:, 0]

    @property
    def wrong_sign(self) -> Floats:
        """P(θ lacks the sign of z). A point mass counts whole, which makes this the local false sign rate."""
        return self._beyond_zero + self.at_zero * (1.0 if self.point_mass else 0.5)

    @cached_property
    def _beyond_zero(self) -> Floats:
        return self._spread_cdf(np.zeros(len(self.z)), np.abs(self.z), self.weights)[0]

    def cdf(self, theta: Floats | float) -> Floats:
        """P(θ ≤ theta), for one theta, or one a row."""
        theta = np.broadcast_to(theta, self.z.shape)
        at_zero = np.heaviside(theta, 1.0 if self.point_mass else 0.5)
        return self._spread_cdf(theta, self.z, self.weights)[0] + self.at_zero * at_zero

    def mean_distance(self, theta: Floats) -> Floats:
        """E|θ − theta|, for one theta a row."""
        gap, root = self._standardise(theta, self.z), np.sqrt(self._k[1:])
        folded = root * (2 * normal_density(gap) + gap * (2 * ndtr(gap) - 1))
        return np.vecdot(self.weights[:, 1:], folded) + self.at_zero * np.abs(theta)

    def quantile(self, probability: float) -> Floats:
        below_zero = np.where(self.z < 0, 1 - self.at_zero - self._beyond_zero, self._beyond_zero)
        # A negative quantile is the mirror image of a positive one.
        side = np.where(below_zero > probability, -1.0, 1.0)
        target = np.where(side < 0, 1 - probability, probability) - self.at_zero
        rows = np.flatnonzero((side < 0) | (below_zero + self.at_zero < probability))
        result = np.zeros(len(self.z))
        result[rows] = side[rows] * self._solve(target[rows], (side * self.z)[rows], self.weights[rows])
        return result

    def _standardise(self, theta: Floats, z: Floats) -> Floats:
        root = np.sqrt(self._k[1:])
        return np.column_stack([theta, z]) @ np.array([1 / root, -root])

    def _spread_cdf(self, theta: Floats, z: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """The distribution function without the first variance, and the standardised theta."""
        gap = self._standardise(theta, z)
        # ndtr is slow. It is needless where a variance has no weight, as at large z, or lies wholly below theta.
        below = np.ones_like(gap)
        needed = (gap < _SURELY_BELOW) & (weights[:, 1:] > 0)
        below[needed] = ndtr(gap[needed])
        return np.vecdot(weights[:, 1:], below), gap

    def _rough_root(self, target: Floats, z: Floats, weights: Floats) -> Floats:
        """The root if the posterior were a spike at zero and one normal, with the same first two moments of k."""
        mean, square = (weights @ np.column_stack([self._k, self._k**2]) + TINY).T
        k = square / mean
        share_above = (1 - weights[:, 0] - target) * k / mean
        return k * z - np.sqrt(k) * ndtri(np.clip(share_above, 1e-9, 1 - 1e-9))

    def _solve(self, target: Floats, z: Floats, weights: Floats) -> Floats:
        """The positive root, by Halley's steps in log θ (roots span many orders of size) kept inside a bracket."""
        roots, rows, k = np.empty(len(z)), np.arange(len(z)), self._k[1:]
        low, high = np.full(len(z), NEAR_ZERO), np.maximum(z, 0) * (1 + 1e-12) + 10
        theta = np.clip(self._rough_root(target, z, weights), 1e-2, high)
        for _ in range(_MOST_STEPS):
            if not len(rows):
                break
            cdf, gap = self._spread_cdf(theta, z[rows], weights)
            miss = cdf - target[rows]
            low, high = np.where(miss < 0, theta, low), np.where(miss < 0, high, theta)
            heights = normal_density(gap)
            heights *= weights[:, 1:]
            density = np.maximum(heights @ k**-0.5, 1e-100)
            heights *= gap
            newton, bend = -miss / (theta * density), 1 - theta * (heights @ (1 / k)) / density
            step = newton / np.clip(1 + newton * bend / 2, 0.5, 2)
            better = theta * np.exp(np.clip(step, -50, 50))
            is_inside = (low <= better) & (better <= high)
            roots[rows] = better = np.where(is_inside, better, np.sqrt(low) * np.sqrt(high))
            # A step of Halley's leaves about the cube of its length, and halving the bracket as much as it moved.
            close_enough = np.where(is_inside, 2e-3, 1e-7) * np.minimum(theta, 1) + 1e-14 * theta
            moving = np.abs(better - theta) > close_enough
            rows, weights = rows[moving], weights[moving]
            theta, low, high = better[moving], low[moving], high[moving]
        return roots
