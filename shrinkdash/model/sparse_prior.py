"""Priors whose weights depend on one number that all genes share, τ, which is integrated out.

τ is a scale in most of them. Under a spike and slab it is the share of genes with a signal.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.likelihood import TINY, Likelihood, scaled_exp
from shrinkdash.model.prior import Learned, Prior, VarianceGrid
from shrinkdash.model.tau import TauPosterior, integrate
from shrinkdash.refusal import Refusal

LEAST_SPAN = 12.0  # every grid serves |z| up to here, whatever the data

LogLikelihood = Callable[[Floats], Floats]  # of log τ


@dataclass(frozen=True)
class SparsePrior(Prior):
    _: KW_ONLY
    signals: float | None = option(
        None,
        "fix tau, or the share of signals, from an expected number of signals",
        label="Expected number of signals",
        hint="Sets how sparse the prior is, as the paper does when that is known. Left empty, it is learned.",
        limits=(1.0, None),
        step=1.0,
        type=float,
        metavar="S",
    )

    @abstractmethod
    def grid(self, largest: float, log_tau: Floats) -> VarianceGrid:
        """Weights that serve |z| up to `largest`, with a row for each τ."""

    @abstractmethod
    def log_tau_limits(self, n: int) -> tuple[float, float]: ...

    @abstractmethod
    def log_tau_prior(self, log_tau: Floats, n: int) -> Floats:
        """The log density of log τ."""

    @abstractmethod
    def log_tau_for(self, signals: float, n: int) -> float: ...

    def fixed_log_tau(self, n: int) -> float | None:
        if self.signals is None:
            return None
        if not 0 < self.signals < n:
            raise Refusal(
                f"The number of signals must be above 0 and under the {n:,} tests; got {self.signals:g}.",
                setting="signals",
            )
        return self.log_tau_for(self.signals, n)

    def learn_tau(self, log_likelihood: LogLikelihood, low: float, high: float, n: int) -> tuple[TauPosterior, float]:
        """τ's posterior and the log evidence."""
        return integrate(lambda log_tau: log_likelihood(log_tau) + self.log_tau_prior(log_tau, n), low, high)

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
            nonlocal grid  # the last call is at the final nodes, so its grid is kept
            grid = self.grid(largest, log_tau)
            return counts @ np.log(np.maximum(kernel @ np.exp(grid.log_weights - tail).T, TINY)) + constant

        if low < high:
            tau, log_evidence = self.learn_tau(log_likelihood, low, high, n)
        else:
            tau, log_evidence = TauPosterior.at(low), log_likelihood(np.array([low]))[0]
        span = max(largest, LEAST_SPAN)
        return _Integrated(grid, float(log_evidence), tau, self.point_mass, prior=self, span=span)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Integrated(Learned):
    prior: SparsePrior
    span: float  # the largest |z| that its own grid serves

    def grid_for(self, largest: float, log_tau: Floats | None = None) -> VarianceGrid:
        assert self.tau is not None
        if log_tau is None and largest <= 1.1 * self.span:  # nodes lie a little beyond the largest gene
            return self.grid
        return self.prior.grid(largest, self.tau.log_tau if log_tau is None else log_tau)
