"""θ is 0 with probability 1 − w, and otherwise standard Cauchy, with w ~ Beta(1, 4n + 1). w takes the place of τ."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.likelihood import TINY
from shrinkdash.model.prior import VarianceGrid
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.model.selection import FALSE_SIGN, INCLUSION
from shrinkdash.model.sparse_prior import SparsePrior
from shrinkdash.model.tau import NEGLIGIBLE

_CAUCHY = StudentT(alpha=2)  # at τ = 1
_NARROWEST = -5.0  # the Cauchy has under 1e-30 of its mass at smaller log variances


@dataclass(frozen=True)
class SpikeAndSlab(SparsePrior):
    label = "Spike and slab"
    name = "the spike-and-slab prior"
    about = "Takes each gene to be either unchanged or changed, and lists those more likely changed than not."
    colour = "#E69F00"
    reference = (
        "Castillo I, van der Vaart A (2012). Needles and straw in a haystack: posterior concentration for possibly "
        "sparse sequences. Annals of Statistics 40(4), 2069–2101."
    )
    position = 4
    selections = (INCLUSION, FALSE_SIGN)
    point_mass = True

    @property
    def description(self) -> str:
        share = "a Beta(1, 4n + 1) share of" if self.signals is None else f"{self.signals:g} expected"
        return f"a spike-and-slab prior with a Cauchy slab and {share} signals (Castillo and van der Vaart 2012)"

    def grid(self, largest: float, log_tau: Floats) -> VarianceGrid:
        slab = _CAUCHY.grid(largest, np.zeros(1))
        used = slab.log_variances > _NARROWEST
        log_weights = np.column_stack([_log_spike(log_tau), log_tau[:, None] + slab.log_weights[:, used]])
        return VarianceGrid(np.append(-np.inf, slab.log_variances[used]), log_weights)

    def log_tau_limits(self, n: int) -> tuple[float, float]:
        return -math.log(4 * n + 1) - NEGLIGIBLE, 0.0

    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        return math.log(4 * n + 1) + log_tau + 4.0 * n * _log_spike(log_tau)

    def log_tau_for(self, signals: float, n: int) -> float:
        return math.log(signals / n)


def _log_spike(log_w: Floats) -> Floats:
    return np.log(np.maximum(-np.expm1(log_w), TINY))
