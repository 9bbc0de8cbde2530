"""The Student-t prior of Song (2020): λ² ~ InvGamma(ν/2, ν/2) with ν = α − 1, and τ = τ₀^c with τ₀ ~ Beta(1, n)."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.model.global_scale import GlobalScalePrior
from shrinkdash.model.tau import NEGLIGIBLE
from shrinkdash.refusal import Refusal

ALPHA_RANGE = (1.01, 10.0)


@dataclass(frozen=True)
class StudentT(GlobalScalePrior):
    label: ClassVar[str] = "Student t"
    about: ClassVar[str] = "A strict shortlist. Estimates best when signals are few and strong."
    colour: ClassVar[str] = "#D55E00"
    reference: ClassVar[str] = (
        "Song Q (2020). Bayesian shrinkage towards sharp minimaxity. Electronic Journal of Statistics 14(2)."
    )

    alpha: float = 1.1
    c: float | None = field(default=None, kw_only=True)  # None is the paper's (α + 0.05)/(α − 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        low, high = ALPHA_RANGE
        if not low <= self.alpha <= high:
            raise Refusal(f"alpha must be from {low:g} to {high:g}; got {self.alpha:g}.", setting="alpha")
        least, most = 0.5 / (self.alpha - 1), (self.alpha + 2) / (self.alpha - 1)
        if not least <= self.power <= most:
            raise Refusal(
                f"With alpha = {self.alpha:g}, c must be from {least:.4g} to {most:.4g}; got {self.c:g}.", setting="c"
            )

    @property
    def description(self) -> str:
        return f"a Student-t prior with α = {self.alpha:g}, c = {self.power:.4g} and {self.treatment} (Song 2020)"

    @property
    def power(self) -> float:
        return (self.alpha + 0.05) / (self.alpha - 1) if self.c is None else self.c

    @property
    def tail_order(self) -> float:
        return self.alpha

    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        shape = (self.alpha - 1) / 2
        precision = np.exp(np.minimum(-log_lambda_squared, 600))
        return shape * math.log(shape) - math.lgamma(shape) - shape * (log_lambda_squared + precision)

    def log_tau_limits(self, n: int) -> tuple[float, float]:
        # Below 1/n the Beta prior's mass falls in step with τ₀, and the likelihood no longer rises.
        margin = NEGLIGIBLE if self.tau in (None, "adaptive") else 0
        return -self.power * (math.log(n) + margin), 0.0

    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        log_tau0 = log_tau / self.power
        log_kept = n * math.log1p(-1 / n) if self.tau == "truncated" else 0
        return math.log(n / self.power) - log_kept + log_tau0 + (n - 1) * np.log(-np.expm1(log_tau0))

    def log_tau_for(self, signals: float, n: int) -> float:
        return self.power * math.log(signals / n)
