"""Smyth's (2004) prior for the rows' variances."""

import numpy as np
from scipy.special import digamma, polygamma

from shrinkdash.common.arrays import Floats

VARIANCE_FLOOR = 1e-5  # as a share of the median variance; limma's way to give a variance of 0 a logarithm


def variance_prior(variances: Floats, df: Floats) -> tuple[float, float]:
    """The scale and degrees of freedom of the scaled F whose logarithm has the mean and variance of the data's."""
    typical = np.median(variances)
    if typical == 0:
        # Mostly unexpressed genes: they would set the prior near 0. limma only warns that it is unreliable here.
        return variance_prior(variances[variances > 0], df[variances > 0])
    if len(variances) == 1:
        return float(variances[0]), 0.0
    variances = np.maximum(variances, VARIANCE_FLOOR * typical)
    shares = np.bincount(df.astype(np.intp))[1:] / len(df)
    halves = np.arange(1, len(shares) + 1) / 2
    unbiased_logs = np.log(variances) - (digamma(halves) - np.log(halves))[df.astype(np.intp) - 1]
    spread = unbiased_logs.var(ddof=1) - shares @ polygamma(1, halves)
    if spread <= 0:
        return float(variances.mean()), np.inf
    half = _inverse_trigamma(spread)
    return float(np.exp(unbiased_logs.mean() + digamma(half) - np.log(half))), 2 * half


def _inverse_trigamma(target: float) -> float:
    from scipy.optimize import brentq  # slow to import

    # 1/x < trigamma(x) < 1/(x − 1) brackets the root.
    return float(brentq(lambda x: polygamma(1, x) - target, 1 / target, 1 / target + 2, xtol=1e-14))
