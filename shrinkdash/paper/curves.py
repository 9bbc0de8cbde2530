"""The priors and their posteriors as curves, with τ set from a known n/s. No data is needed."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.fitting import Fit, fit
from shrinkdash.model.likelihood import LOG_ROOT_2PI
from shrinkdash.model.priors.horseshoe import Horseshoe
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.paper.limits import require_within

POWERS = range(1, 13)  # n/s is 10 to one of these
FIGURE_3_T = 3.2
HARD_THRESHOLD = 2.0  # in y²/log(n/s)

PaperPrior = StudentT | Horseshoe


@dataclass(frozen=True)
class Sparsity:
    alpha: float = option(1.1, "the t prior's tail order, from 1.01 to 10", type=float)
    ratio: float = option(1e5, "n/s: the number of tests for each signal", type=float)

    def __post_init__(self) -> None:
        StudentT(self.alpha)
        require_within("n/s", self.ratio, 10 ** POWERS[0], 10 ** POWERS[-1])

    @property
    def priors(self) -> tuple[StudentT, Horseshoe]:
        return StudentT(self.alpha), Horseshoe()

    @property
    def limiting_threshold(self) -> float:
        """Where the t prior's coefficient leaps as n/s → ∞, in y²/log(n/s)."""
        return 2 * StudentT(self.alpha).power * (self.alpha - 1)


def log_tau(prior: PaperPrior, ratio: float) -> float:
    return prior.log_tau_for(1 / ratio, 1)


def log_prior_density(prior: PaperPrior, theta: Floats, log_tau: float = 0.0) -> Floats:
    """θ must not be 0, where the horseshoe's density is infinite."""
    grid = prior.grid(float(np.abs(theta).max()), np.array([log_tau]))
    log_v = grid.log_variances[1:]
    kernel = -0.5 * (np.multiply.outer(theta**2, np.exp(-log_v)) + log_v) - LOG_ROOT_2PI
    return logsumexp(kernel + grid.log_weights[0, 1:], axis=1)


def observation(t: float | Floats, ratio: float) -> Floats:
    return np.sqrt(np.atleast_1d(t) * math.log(ratio))


def _fitted(prior: PaperPrior, ratio: float) -> Fit:
    """One test with s/n expected signals has the wanted τ, even where that is too small for a float."""
    return fit(0.0, replace(prior, signals=1 / ratio))


def coefficient(prior: PaperPrior, ratio: float, t: Floats) -> Floats:
    """E(θ | y)/y at y² = t·log(n/s)."""
    return _fitted(prior, ratio).at(observation(t, ratio)).coefficient


def posterior_histogram(prior: PaperPrior, ratio: float, edges: Floats) -> Floats:
    """The probability of each bin, at Figure 3's y."""
    return np.diff(_fitted(prior, ratio).at(observation(FIGURE_3_T, ratio).repeat(len(edges))).cdf(edges))


def far_mode_share(prior: PaperPrior, ratio: float) -> float:
    """P(θ is nearer y than 0), at Figure 3's y."""
    y = observation(FIGURE_3_T, ratio)
    return float(1 - _fitted(prior, ratio).at(y).cdf(y / 2)[0])


def half_point(prior: PaperPrior, ratio: float) -> float:
    """The y²/log(n/s) at which the coefficient passes ½."""
    cut_off = _fitted(prior, ratio).cut_off(lambda posterior: posterior.coefficient > 0.5)
    return max(cut_off, 0) ** 2 / math.log(ratio)
