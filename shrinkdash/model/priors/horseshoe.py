"""The horseshoe: λ half-Cauchy, and τ half-Cauchy truncated to [1/n, 1]."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.global_scale import GlobalScalePrior


@dataclass(frozen=True)
class Horseshoe(GlobalScalePrior):
    label = "Horseshoe"
    name = "the horseshoe"
    about = "A broader list. Shrinks less, and lets more borderline genes through."
    colour = "#0072B2"
    reference = (
        "Carvalho CM, Polson NG, Scott JG (2010). The horseshoe estimator for sparse signals. "
        "Biometrika 97(2), 465–480."
    )
    main = True
    position = 2
    separate_options = ("tau",)  # its τ is far larger than the t prior's for the same shrinkage

    @property
    def description(self) -> str:
        return f"a horseshoe prior with {self.treatment} (Carvalho, Polson and Scott 2010)"

    @property
    def tail_order(self) -> float:
        return 2.0

    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        distance = np.abs(log_lambda_squared)
        return -0.5 * distance - np.log(math.pi * (1 + np.exp(-distance)))

    def log_tau_limits(self, n: int) -> tuple[float, float]:
        return -math.log(n), 0.0

    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        return log_tau - np.log1p(np.exp(2 * log_tau)) - math.log(math.pi / 4 - math.atan(1 / n))

    def log_tau_for(self, signals: float, n: int) -> float:
        return math.log(signals / n) + 0.5 * math.log(math.log(n / signals))
