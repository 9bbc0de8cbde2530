"""Split R-hat and effective sample size, as in Gelman et al., Bayesian Data Analysis, 3rd edition, §11.4–11.5."""

from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats

MOST_R_HAT = 1.01
LEAST_EFFECTIVE_DRAWS = 400


@dataclass(frozen=True)
class Mixing:
    mean: float
    r_hat: float
    effective_draws: float

    @property
    def is_good(self) -> bool:
        return self.r_hat < MOST_R_HAT and self.effective_draws >= LEAST_EFFECTIVE_DRAWS


def mixing(draws: Floats) -> Mixing:
    """`draws` is chain × iteration, with at least four iterations."""
    length, mean = draws.shape[1] // 2, float(draws.mean())
    halves = np.concatenate([draws[:, :length], draws[:, -length:]]) - mean
    halves /= np.abs(halves).max() or 1.0  # the squares of tiny values would underflow
    means = halves.mean(axis=1)
    power = np.abs(np.fft.rfft(halves - means[:, None], 2 * length)) ** 2
    autocovariance = np.fft.irfft(power.mean(axis=0))[:length] / length
    within, pooled = autocovariance[0] * length / (length - 1), autocovariance[0] + means.var(ddof=1)
    if within < 1e-24:  # no chain moves
        return Mixing(mean, np.inf, 0.0)

    correlation = 1 - (within - autocovariance) / pooled
    correlation[0] = 1
    # Geyer's rule: sums of neighbouring lags are positive and falling, and what breaks that is noise.
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    correlation_time = 2 * np.minimum.accumulate(np.maximum(pairs, 0)).sum() - 1
    effective = halves.size / max(correlation_time, 1 / np.log10(halves.size))
    return Mixing(mean, float(np.sqrt(pooled / within)), float(effective))
