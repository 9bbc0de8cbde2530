"""The data as a prior sees them: a few weighted rows, whatever the number of genes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import erf, expit

from shrinkdash.common.arrays import Floats

LOG_ROOT_2PI = 0.5 * np.log(2 * np.pi)
TINY = 1e-300


def log_kernel(z: Floats, log_variances: Floats) -> Floats:
    """log N(z; 0, 1 + v), as z × v."""
    kernel = np.multiply.outer(-0.5 * z * z, expit(-log_variances))
    kernel -= 0.5 * np.logaddexp(0, log_variances) + LOG_ROOT_2PI
    return kernel


def scaled_exp(logs: Floats) -> tuple[Floats, Floats]:
    """Exponentiate in place with each row's largest entry as 1, and give the logs of the scales too."""
    scale = logs.max(axis=1)
    logs -= scale[:, None]
    return np.exp(logs, out=logs), scale


@dataclass(frozen=True, eq=False)
class Likelihood:
    nodes: Floats
    node_counts: Floats
    largest: float  # of |z|
    total: int  # tests, listed or not
    unlisted: int  # tests known only to have |z| under `smallest`
    smallest: float

    @property
    def counts(self) -> Floats:
        return np.append(self.node_counts, self.unlisted) if self.unlisted else self.node_counts

    def log_rows(self, log_variances: Floats) -> Floats:
        """Each row's log likelihood under each variance. The unlisted tests are one more row."""
        rows = log_kernel(self.nodes, log_variances)
        if not self.unlisted:
            return rows
        below = erf(self.smallest * np.sqrt(0.5 * expit(-log_variances)))
        return np.vstack([rows, np.log(np.maximum(below, TINY))])
