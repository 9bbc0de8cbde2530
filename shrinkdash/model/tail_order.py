"""Song's (2020) priors: θ/τ has tails that fall as |x|^−α, and τ = τ₀^c with τ₀ ~ Beta(1, n)."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.global_scale import GlobalScalePrior
from shrinkdash.model.tau import NEGLIGIBLE
from shrinkdash.refusal import Refusal

ALPHA_RANGE = (1.01, 10.0)


@dataclass(frozen=True)
class TailOrderPrior(GlobalScalePrior):
    alpha: float = option(
        1.1,
        "the tail order of the t prior and its kin, from 1.01 to 10",
        label="Tail order α",
        hint="The paper advises 1.1. Values nearer 1 come closer to keeping a gene whole or not at all.",
        limits=ALPHA_RANGE,
        step=0.1,
        type=float,
    )
    _: KW_ONLY
    c: float | None = option(
        None,
        "the power in tau = tau0^c, if not (alpha + 0.05)/(alpha - 1)",
        label="Power c in τ = τ₀^c",
        hint="Left empty, it is the paper's (α + 0.05)/(α − 1). The paper also tries 1/(α − 1).",
        limits=(0.0, None),
        step=0.5,
        type=float,
    )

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
    def settings_in_words(self) -> str:
        return f"α = {self.alpha:g}, c = {self.power:.4g} and {self.treatment}"

    @property
    def power(self) -> float:
        return (self.alpha + 0.05) / (self.alpha - 1) if self.c is None else self.c

    @property
    def tail_order(self) -> float:
        return self.alpha

    def log_tau_limits(self, n: int) -> tuple[float, float]:
        # Below 1/n the Beta prior's mass falls in step with τ₀, and the likelihood no longer rises.
        margin = NEGLIGIBLE if self.tau == "adaptive" else 0
        return -self.power * (math.log(n) + margin), 0.0

    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        log_tau0 = log_tau / self.power
        log_kept = n * math.log1p(-1 / n) if self.tau == "truncated" else 0
        return math.log(n / self.power) - log_kept + log_tau0 + (n - 1) * np.log(-np.expm1(log_tau0))

    def log_tau_for(self, signals: float, n: int) -> float:
        return self.power * math.log(signals / n)
