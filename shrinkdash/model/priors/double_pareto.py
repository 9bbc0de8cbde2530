"""The generalised double Pareto prior: θ/τ has the density ½a(1 + |x|)^−(a + 1), with a = α − 1.

That is a Laplace whose rate r is Gamma(a, 1), and so a normal whose λ² is exponential with rate r²/2. With r
integrated out and y = 1/(1 + bλ) for any b > 0, log λ² has the density y^a·(1 − y)²·J(y)/(2b²·Γ(a)), where

    J(y) = ∫ w^(a + 1)·exp(−y·w − ½((1 − y)·w/b)²) dw.

J is smooth on all of [0, 1], so one short series serves every λ.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import Chebyshev

from shrinkdash.common.arrays import Floats
from shrinkdash.model.tail_order import TailOrderPrior

_B = 6.0
_DEGREE = 19  # errs by under 1e-9 for every α
_STEP = 0.1
_LOG_W = np.arange(-16, 5, _STEP)


@dataclass(frozen=True)
class DoublePareto(TailOrderPrior):
    label = "Double Pareto"
    name = "the double Pareto prior"
    about = "A strict shortlist, much like the Student t's, from a prior with a pointed peak."
    colour = "#999933"
    reference = (
        "Armagan A, Dunson DB, Lee J (2013). Generalized double Pareto shrinkage. Statistica Sinica 23(1), 119–143."
    )
    position = 6

    @property
    def description(self) -> str:
        return f"a generalised double Pareto prior with {self.settings_in_words} (Armagan, Dunson and Lee 2013)"

    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        a, log_odds = self.alpha - 1, log_lambda_squared / 2 + math.log(_B)  # of 1 − y against y
        log_y = -np.logaddexp(0, log_odds)
        return (a + 2) * log_y + 2 * log_odds + _log_integral(a)(np.exp(log_y)) - math.log(2 * _B**2) - math.lgamma(a)


@lru_cache(16)
def _log_integral(a: float) -> Chebyshev:
    """log J, from the trapezoid rule in log w."""

    def at(y: Floats) -> Floats:
        w, y = np.exp(_LOG_W), y[:, None]
        return np.log(_STEP * np.exp((a + 2) * _LOG_W - y * w - 0.5 * ((1 - y) * w / _B) ** 2).sum(axis=1))

    return Chebyshev.interpolate(at, _DEGREE, domain=[0, 1])
