"""The priors and their posteriors as curves, with τ set from a known n/s. No data is needed."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logsumexp

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option, options_of
from shrinkdash.model.fitting import Fit, fit
from shrinkdash.model.likelihood import LOG_ROOT_2PI
from shrinkdash.model.priors import PRIORS
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.model.sparse_prior import SparsePrior
from shrinkdash.model.tail_order import TailOrderPrior
from shrinkdash.paper.limits import require_within
from shrinkdash.refusal import Refusal

POWERS = range(1, 13)  # n/s is 10 to one of these
FIGURE_3_T = 3.2
HARD_THRESHOLD = 2.0  # in y²/log(n/s)

_OFFERED = {key: kind for key, kind in PRIORS.items() if issubclass(kind, SparsePrior)}


@dataclass(frozen=True)
class Sparsity:
    alpha: float = field(default=StudentT.alpha, metadata={"option": options_of(StudentT)["alpha"]})
    ratio: float = option(1e5, "n/s: the number of tests for each signal", type=float)
    priors: tuple[str, ...] = option(
        ("student_t", "horseshoe"),
        "the priors to draw",
        label="Priors",
        nargs="+",
        choices={key: kind.label for key, kind in _OFFERED.items()},
    )

    def __post_init__(self) -> None:
        StudentT(self.alpha)
        require_within("n/s", self.ratio, 10 ** POWERS[0], 10 ** POWERS[-1])
        if not self.priors or not set(self.priors) <= set(_OFFERED):
            raise Refusal("Choose at least one prior.", flags=f"They are {', '.join(_OFFERED)}.")

    @property
    def shown(self) -> list[SparsePrior]:
        kinds = (_OFFERED[key] for key in dict.fromkeys(self.priors))
        return [kind(self.alpha) if issubclass(kind, TailOrderPrior) else kind() for kind in kinds]

    @property
    def takes_alpha(self) -> bool:
        return any(isinstance(prior, TailOrderPrior) for prior in self.shown)

    @property
    def limiting_threshold(self) -> float:
        """Where the t prior's coefficient leaps as n/s → ∞, in y²/log(n/s)."""
        return 2 * StudentT(self.alpha).power * (self.alpha - 1)


def log_tau(prior: SparsePrior, ratio: float) -> float:
    return prior.log_tau_for(1 / ratio, 1)


def log_prior_density(prior: SparsePrior, theta: Floats, log_tau: float = 0.0) -> Floats:
    """θ must not be 0, where a density can be infinite. A point mass is left out."""
    grid = prior.grid(float(np.abs(theta).max()), np.array([log_tau]))
    log_v = grid.log_variances[1:]
    kernel = -0.5 * (np.multiply.outer(theta**2, np.exp(-log_v)) + log_v) - LOG_ROOT_2PI
    return logsumexp(kernel + grid.log_weights[0, 1:], axis=1)


def observation(t: float | Floats, ratio: float) -> Floats:
    return np.sqrt(np.atleast_1d(t) * math.log(ratio))


def _fitted(prior: SparsePrior, ratio: float) -> Fit:
    """One test with s/n expected signals has the wanted τ, even where that is too small for a float."""
    return fit(0.0, replace(prior, signals=1 / ratio))


def coefficient(prior: SparsePrior, ratio: float, t: Floats) -> Floats:
    """E(θ | y)/y at y² = t·log(n/s)."""
    return _fitted(prior, ratio).at(observation(t, ratio)).coefficient


def posterior_histogram(prior: SparsePrior, ratio: float, edges: Floats) -> Floats:
    """The probability of each bin, at Figure 3's y."""
    return np.diff(_fitted(prior, ratio).at(observation(FIGURE_3_T, ratio).repeat(len(edges))).cdf(edges))


def far_mode_share(prior: SparsePrior, ratio: float) -> float:
    """P(θ is nearer y than 0), at Figure 3's y."""
    y = observation(FIGURE_3_T, ratio)
    return float(1 - _fitted(prior, ratio).at(y).cdf(y / 2)[0])


def half_point(prior: SparsePrior, ratio: float) -> float:
    """The y²/log(n/s) at which the coefficient passes ½."""
    cut_off = _fitted(prior, ratio).cut_off(lambda posterior: posterior.coefficient > 0.5)
    return max(cut_off, 0) ** 2 / math.log(ratio)
