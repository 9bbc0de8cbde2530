"""Benjamini and Hochberg's adjustment of p-values."""

import numpy as np

from shrinkdash.common.arrays import Floats


def adjusted_in_order(rising_p: Floats, tests: int) -> Floats:
    """For the smallest p-values of this many tests."""
    scaled = rising_p * tests
    scaled /= np.arange(1, len(rising_p) + 1)
    return np.ascontiguousarray(np.minimum(np.minimum.accumulate(scaled[::-1]), 1)[::-1])


def adjusted(p: Floats) -> Floats:
    """In any order. A NaN is no test, and stays NaN."""
    tested = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    q[tested] = adjusted_in_order(p[tested], len(tested))
    return q
