"""Conversions to z that keep their precision where a p-value underflows."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from shrinkdash.common.arrays import Floats

SMALLEST_PLAIN_P = 1e-300  # below this, floats soon lose digits and then become 0


def z_from_log_p(log_p: ArrayLike) -> Floats:
    """|z| from the natural log of a two-sided p-value."""
    return np.abs(special.ndtri_exp(np.minimum(log_p, 0.0) - np.log(2)))


def z_from_t(t: ArrayLike, df: ArrayLike) -> Floats:
    """The z with the same sign and tail area as t. `df` may be infinite; where it is not positive, z is NaN."""
    statistic, freedom = np.broadcast_arrays(np.asarray(t, dtype=float), np.asarray(df, dtype=float))
    size = np.abs(statistic)
    p = 2 * special.stdtr(freedom, -size)
    log_p = np.asarray(np.log(np.maximum(p, SMALLEST_PLAIN_P)))
    far = (p < SMALLEST_PLAIN_P) & np.isfinite(freedom)
    log_p[far] = _far_log_p(size[far], freedom[far])
    return np.where(np.isposinf(freedom), statistic, np.copysign(z_from_log_p(log_p), statistic))


def _far_log_p(size: Floats, df: Floats) -> Floats:
    """The incomplete beta function in logs (DLMF 8.17.9). Beyond t = 37 its series falls by 1/t² a term."""
    half = df / 2
    log_odds = 2 * np.log(size) - np.log(df)
    term, series = np.ones_like(size), np.ones_like(size)
    for k in range(6):
        term = -term * (k + 0.5) / (half + 1 + k) * np.exp(-log_odds)
        series += term
    leading = -half * np.logaddexp(0, log_odds) + np.logaddexp(0, -log_odds) / 2
    return leading - np.log(half) - special.betaln(half, 0.5) + np.log(series)


def p_from_z(z: ArrayLike) -> Floats:
    """The two-sided p-value."""
    return 2 * special.ndtr(-np.abs(z))
