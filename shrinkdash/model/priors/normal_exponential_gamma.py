"""The normal-exponential-gamma prior: λ² has the density k(1 + λ²)^−(k + 1), with k = (α − 1)/2."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.tail_order import TailOrderPrior


@dataclass(frozen=True)
class NormalExponentialGamma(TailOrderPrior):
    label = "Normal-exponential-gamma"
    name = "the normal-exponential-gamma prior"
    about = "A strict shortlist, much like the Student t's, from a prior of another shape."
    colour = "#56B4E9"
    reference = (
        "Griffin JE, Brown PJ (2011). Bayesian hyper-lassos with non-convex penalization. "
        "Australian & New Zealand Journal of Statistics 53(4), 423–442."
    )
    position = 5

    @property
    def description(self) -> str:
        return f"a normal-exponential-gamma prior with {self.settings_in_words} (Griffin and Brown 2011)"

    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        shape = (self.alpha - 1) / 2
        return math.log(shape) + log_lambda_squared - (shape + 1) * np.logaddexp(0, log_lambda_squared)
