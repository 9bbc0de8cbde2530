"""The paper's Gibbs sampler: λ given θ, then τ with θ integrated out, then θ.

τ can underflow and λ² overflow, so both are kept as logs, and θ only as θ²/(τ²λ²).
"""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.fitting import Fit
from shrinkdash.model.priors.horseshoe import Horseshoe
from shrinkdash.model.priors.student_t import StudentT

GIBBS_PRIORS = (StudentT, Horseshoe)

_SLICE_WIDTH = 2.0  # in log τ
_LOG_RANGE = 300.0  # a variance or precision beyond e^±300 acts as 0 or ∞


@dataclass(frozen=True)
class Start:
    label: str
    small_tau: bool
    at_data: bool


STARTS = (
    Start("θ = z, small τ", small_tau=True, at_data=True),
    Start("θ = z, large τ", small_tau=False, at_data=True),
    Start("θ = 0, small τ", small_tau=True, at_data=False),
    Start("θ = 0, large τ", small_tau=False, at_data=False),
)


def _exp(logs: Floats) -> Floats:
    return np.exp(np.clip(logs, -_LOG_RANGE, _LOG_RANGE))


class Chain:
    """Takes z and the prior from an exact fit, and τ too where that is a single value."""

    def __init__(self, exact: Fit, start: Start, rng: np.random.Generator) -> None:
        assert isinstance(exact.prior, GIBBS_PRIORS) and exact.tau is not None
        self._prior, self._z, self._z_squared, self._rng = exact.prior, exact.z, exact.z**2, rng
        n = len(exact.z)
        self._tau_is_fixed, self._limits = exact.tau.is_single, self._prior.log_tau_limits(n)
        power = self._prior.power if isinstance(self._prior, StudentT) else 1.0
        starting_tau = -power * math.log(max(n, 2) if start.small_tau else 2)
        self.log_tau = exact.tau.mean_log if self._tau_is_fixed else starting_tau
        self._log_local = np.full(n, -2 * self.log_tau if start.at_data else 0.0)  # log λ²
        self._standardised = self._z_squared if start.at_data else np.zeros(n)  # θ²/(τ²λ²)

    def sweep(self) -> Floats:
        """One iteration. Gives each k = v/(1 + v), whose average is the shrinkage coefficient."""
        self._draw_local_scales()
        variance = _exp(self._log_local + 2 * self.log_tau)
        if not self._tau_is_fixed:
            shift = self._draw_tau_shift(variance)
            self.log_tau += shift
            variance *= math.exp(2 * shift)
        rest = 1 / (1 + variance)
        k = variance * rest
        # θ = √k (√k z + ε) is N(kz, k).
        self._standardised = rest * (np.sqrt(k) * self._z + self._rng.standard_normal(len(k))) ** 2
        return k

    def _draw_local_scales(self) -> None:
        """An inverse gamma draw, with its rate taken relative to the present λ²."""
        precision, n = _exp(-self._log_local), len(self._z)
        if isinstance(self._prior, StudentT):
            prior_rate, shape = np.asarray((self._prior.alpha - 1) / 2), self._prior.alpha / 2
        else:
            prior_rate, shape = self._rng.standard_exponential(n) / (1 + precision), 1.0  # 1/ξ
        rate = prior_rate * precision + self._standardised / 2
        self._log_local += np.log(rate / self._rng.standard_gamma(shape, n))

    def _draw_tau_shift(self, variance: Floats) -> float:
        """A slice step in log τ (Neal 2003), which has the same target as the paper's inverse CDF."""

        def log_density(shift: float) -> float:
            total = 1 + variance * math.exp(2 * shift)
            prior = self._prior.log_tau_prior(np.asarray(self.log_tau + shift), len(total))
            return float(prior - 0.5 * (np.log(total).sum() + (self._z_squared / total).sum()))

        level = log_density(0.0) - self._rng.standard_exponential()
        left = -_SLICE_WIDTH * self._rng.random()
        left, right = max(left, self._limits[0] - self.log_tau), min(left + _SLICE_WIDTH, -self.log_tau)
        while log_density(shift := self._rng.uniform(left, right)) < level:
            left, right = (shift, right) if shift < 0 else (left, shift)
        return shift
