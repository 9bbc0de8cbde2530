"""What priors of the form θ ~ N(0, τ²λ²) share: their variance grid, and each treatment of τ."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.likelihood import TINY
from shrinkdash.model.prior import VarianceGrid
from shrinkdash.model.sparse_prior import LEAST_SPAN, LogLikelihood, SparsePrior
from shrinkdash.model.tau import TauPosterior, maximise
from shrinkdash.refusal import Refusal

TAU_TREATMENTS = {
    "adaptive": "Adaptive: learned from the data",
    "truncated": "Adaptive, truncated to [1/n, 1]",
    "empirical-bayes": "Empirical Bayes: the likeliest value",
}
LARGEST_TAU = 1e6

_FLOOR = -36.0  # smaller log variances are lumped at zero
_HEADROOM = 16.0  # this far above log z² and log τ², the remaining terms are a geometric series


def treatment_or_number(text: str) -> str | float:
    """Other words pass too, so that the prior can refuse them and list the choices."""
    try:
        return float(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class GlobalScalePrior(SparsePrior):
    _: KW_ONLY
    tau: str | float = option(
        "adaptive",
        f"{', '.join(TAU_TREATMENTS)}, or a fixed value",
        label="Overall scale τ",
        hint="The smaller τ is, the more every gene is shrunk.",
        limits=(1e-300, LARGEST_TAU),
        type=treatment_or_number,
    )

    def __post_init__(self) -> None:
        if self.tau is None:
            object.__setattr__(self, "tau", "adaptive")
        if not (self.tau in TAU_TREATMENTS if isinstance(self.tau, str) else 0 < self.tau <= LARGEST_TAU):
            raise Refusal(
                f"tau must be above 0 and at most {LARGEST_TAU:g}, or one of {', '.join(TAU_TREATMENTS)}; "
                f"got {self.tau}.",
                setting="tau",
            )
        if self.signals is not None and self.tau != "adaptive":
            raise Refusal("Give either tau or the number of signals, since each decides τ.", setting="signals")

    @property
    @abstractmethod
    def tail_order(self) -> float:
        """α, where the prior's density falls as |θ|^−α."""

    @abstractmethod
    def log_local_density(self, log_lambda_squared: Floats) -> Floats:
        """The log density of log λ²."""

    @property
    def treatment(self) -> str:
        if self.signals is not None:
            return f"τ set for {self.signals:g} expected signals"
        if isinstance(self.tau, str):
            return {"truncated": "a truncated adaptive τ", "empirical-bayes": "τ by empirical Bayes"}.get(
                self.tau, "an adaptive τ"
            )
        return f"τ fixed at {self.tau:g}"

    def fixed_log_tau(self, n: int) -> float | None:
        return super().fixed_log_tau(n) if isinstance(self.tau, str) else float(np.log(self.tau))

    def learn_tau(self, log_likelihood: LogLikelihood, low: float, high: float, n: int) -> tuple[TauPosterior, float]:
        if self.tau != "empirical-bayes":
            return super().learn_tau(log_likelihood, low, high, n)
        tau = maximise(log_likelihood, low, high)
        return tau, log_likelihood(tau.log_tau)[0]

    def grid(self, largest: float, log_tau: Floats) -> VarianceGrid:
        """The trapezoid rule in log v, for |z| up to `largest`."""
        step = 0.4 if self.tail_order < 2.2 else 0.25  # either errs by under 1e-9
        ceiling = 2 * max(np.log(max(largest, LEAST_SPAN)), log_tau.max()) + _HEADROOM
        log_variances = np.arange(_FLOOR - step, ceiling + step, step)
        log_weights = self.log_local_density(log_variances - 2 * log_tau[:, None])
        log_weights += np.log(step)

        weights = np.exp(log_weights[:, 1:])
        above_floor = weights.sum(axis=1) + weights[:, -1] / np.expm1((self.tail_order - 1) * step / 2)
        # Where τ is far above the floor, that subtraction would leave only rounding, so the series is summed.
        fall = -np.expm1(np.minimum(log_weights[:, 0] - log_weights[:, 1], -TINY))
        below_floor = np.where(2 * log_tau > _FLOOR / 2, np.exp(log_weights[:, 0]) / fall, 1 - above_floor)
        log_variances[0], log_weights[:, 0] = -np.inf, np.log(np.maximum(below_floor, TINY))
        log_weights[:, -1] -= np.log(-np.expm1(-self.tail_order * step / 2))
        return VarianceGrid(log_variances, log_weights)
