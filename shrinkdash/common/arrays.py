"""Array types and a spacing shared by every layer."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def log_spaced(last: int, most: int) -> Ints:
    """At most `most` whole numbers from 1 to `last`, even on a log scale."""
    return np.unique(np.geomspace(1, last, most).round().astype(np.intp))
