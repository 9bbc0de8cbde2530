"""What priors of the form θ ~ N(0, τ²λ²) share: their variance grid, and each treatment of τ."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.likelihood import TINY, Likelihood, scaled_exp
from shrinkdash.model.prior import Grid, Learned, Prior
from shrinkdash.model.tau import TauPosterior, integrate, maximise
from shrinkdash.refusal import Refusal

TAU_TREATMENTS = {
    "adaptive": "Adaptive: learned from the data",
    "truncated": "Adaptive, truncated to [1/n, 1]",
    "empirical-bayes": "Empirical Bayes: the likeliest value",
}
LARGEST_TAU = 1e6

_FLOOR = -36.0  # smaller log variances are lumped at zero
_HEADROOM = 16.0  # this far above log z² and log τ², the remaining terms are a geometric series
_LEAST_REACH = 12.0


def treatment_or_number(text: str) -> str | float:
    """Other words pass too, so that the prior can refuse them and list the choices."""
    try:
        return float(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class GlobalScalePrior(Prior):
    _: KW_ONLY
    tau: str | float = option(
        "adaptive",
        f"{', '.join(TAU_TREATMENTS)}, or a fixed value",
        label="Overall scale τ",
        hint="The smaller τ is, the more every gene is shrunk.",
        limits=(1e-300, LARGEST_TAU),
        type=treatment_or_number,
    )
    signals: float | None = option(
        None,
        "fix tau from an expected number of signals",
        label="Expected number of signals",
        hint="Fixes τ as the paper does when that number is known. Left empty, τ is learned from the data.",
        limits=(1.0, None),
        step=1.0,
        type=float,
        metavar="S",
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

    @abstractmethod
    def log_tau_limits(self, n: int) -> tuple[float, float]: ...

    @abstractmethod
    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        """The log density of log τ."""

    @abstractmethod
    def log_tau_for(self, signals: float, n: int) -> float: ...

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
        if self.signals is not None:
            if not 0 < self.signals < n:
                raise Refusal(
                    f"The number of signals must be above 0 and under the {n:,} tests; got {self.signals:g}.",
                    setting="signals",
                )
            return self.log_tau_for(self.signals, n)
        return None if isinstance(self.tau, str) else float(np.log(self.tau))

    def grid(self, largest: float, log_tau: Floats) -> Grid:
        """The trapezoid rule in log v, for |z| up to `largest`."""
        step = 0.4 if self.tail_order < 2.2 else 0.25  # either errs by under 1e-9
        ceiling = 2 * max(np.log(max(largest, _LEAST_REACH)), log_tau.max()) + _HEADROOM
        log_variances = np.arange(_FLOOR - step, ceiling + step, step)
        log_weights = self.log_local_density(log_variances - 2 * log_tau[:, None])
        log_weights += np.log(step)

        weights = np.exp(log_weights[:, 1:])
        above_floor = weights.sum(axis=1) + weights[:, -1] / np.expm1((self.tail_order - 1) * step / 2)
        # Where τ is far above the floor, that subtraction would leave only rounding, so the series is summed.
        below_floor = np.where(2 * log_tau > _FLOOR / 2, weights[:, 0] / np.expm1(step / 2), 1 - above_floor)
        log_variances[0], log_weights[:, 0] = -np.inf, np.log(np.maximum(below_floor, TINY))
        log_weights[:, -1] -= np.log(-np.expm1(-self.tail_order * step / 2))
        return Grid(log_variances, log_weights)

    def learn(self, likelihood: Likelihood) -> Learned:
        n, largest, counts = likelihood.total, likelihood.largest, likelihood.counts
        fixed = self.fixed_log_tau(n)
        low, high = self.log_tau_limits(n) if fixed is None else (fixed, fixed)

        # Weights are taken relative to the widest prior's tail, so that neither they nor the kernel underflow.
        grid = self.grid(largest, np.array([high]))
        tail = np.maximum(grid.log_weights[0], -1 / TINY)
        if low < high:
            tail[grid.log_variances < 2] = 0
        kernel, scale = scaled_exp(likelihood.log_rows(grid.log_variances) + tail)
        constant = counts @ scale

        def log_likelihood(log_tau: Floats) -> Floats:
            nonlocal grid
            grid = self.grid(largest, log_tau)
            return counts @ np.log(np.maximum(kernel @ np.exp(grid.log_weights - tail).T, TINY)) + constant

        if low < high and self.tau != "empirical-bayes":
            tau, log_evidence = integrate(lambda x: log_likelihood(x) + self.log_tau_prior(x, n), low, high)
        else:
            tau = maximise(log_likelihood, low, high) if low < high else TauPosterior.at(low)
            log_evidence = log_likelihood(tau.log_tau)[0]
        return _LearnedScale(grid, float(log_evidence), tau, prior=self, reach=max(largest, _LEAST_REACH))


@dataclass(frozen=True, eq=False, kw_only=True)
class _LearnedScale(Learned):
    prior: GlobalScalePrior
    reach: float

    def grid_for(self, largest: float, log_tau: Floats | None = None) -> Grid:
        assert self.tau is not None
        if log_tau is None and largest <= 1.1 * self.reach:  # nodes lie a little beyond the largest gene
            return self.grid
        return self.prior.grid(largest, self.tau.log_tau if log_tau is None else log_tau)
