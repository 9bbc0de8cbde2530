"""The Student-t prior of Song (2020): λ² ~ InvGamma(ν/2, ν/2) with ν = α − 1."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.tail_order import TailOrderPrior


@dataclass(frozen=True)
class StudentT(TailOrderPrior):
    label = "Student t"
    name = "the Student-t prior"
    about = "A strict shortlist. Suits a few strong changes among many unchanged genes."
    colour = "#D55E00"
    reference = "Song Q (2020). Bayesian shrinkage towards sharp minimaxity. Electronic Journal of Statistics 14(2)."
    main = True
    position = 1

    @property
    def description(self) -> str:
        return f"a Student-t prior with {self.settings_in_words} (Song 2020)"

    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        shape = (self.alpha - 1) / 2
        precision = np.exp(np.minimum(-log_lambda_squared, 600))
        return shape * math.log(shape) - math.lgamma(shape) - shape * (log_lambda_squared + precision)
