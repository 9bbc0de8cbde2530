"""Tables of z with a known truth."""

import numpy as np
import pandas as pd

from shrinkdash.analysis import Source
from shrinkdash.inputs import Reading


def of_z(save, z, **reading):
    return Source.open(save(pd.DataFrame({"gene": [f"g{i}" for i in range(len(z))], "z": z})), Reading(**reading))


def with_signals(signals, size, seed=0, n=6000):
    """θ and z."""
    theta = np.zeros(n)
    theta[:signals] = size
    return theta, theta + np.random.default_rng(seed).normal(size=n)
