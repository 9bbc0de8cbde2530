"""What a posterior predicts of a second test of the same gene.

A gene replicates when the second test has the same direction and a two-sided p under `LEVEL`.
"""

import math
from functools import partial

import numpy as np
from scipy.special import expit, ndtr, stdtrit

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.model.fitting import Fit
from shrinkdash.model.posterior import Posterior

LEVEL = 0.05
_TOLERANCE = 1e-4


def critical_t(df: Floats | float) -> Floats:
    return stdtrit(df, 1 - LEVEL / 2)


def _chance(posterior: Posterior, precision: float, df: float) -> Floats:
    # The second t passes when θ·precision + noise exceeds critical·s, and its estimated sd, s, is nearly normal.
    critical, kept = float(critical_t(df)), expit(posterior.log_variances)
    mean_s = 1.0 if math.isinf(df) else math.sqrt(2 / df) * math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2))
    spread = np.sqrt(1 + critical**2 * (1 - mean_s**2) + precision**2 * kept)
    margin = np.multiply.outer(np.abs(posterior.z), precision * kept) - critical * mean_s
    return np.vecdot(posterior.weights, ndtr(margin / spread))


def chance_to_replicate(fit: Fit, places: Ints, precision: float, df: float = math.inf) -> Floats:
    """`precision` is this study's standard error over the second's. Without `df`, the second gives a z as this did."""
    return np.clip(fit.subset(places).per_gene(partial(_chance, precision=precision, df=df), _TOLERANCE), 0, 1)
