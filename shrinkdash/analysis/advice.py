"""Which prior estimates these tests best, by Stein's unbiased estimate of each one's squared error.

A posterior mean's slope in z is the posterior variance, so a test adds (z − mean)² + 2 sd² − 1 to the estimate.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from shrinkdash.common.arrays import Floats
from shrinkdash.model.fitting import Fit
from shrinkdash.model.posterior import Posterior
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import MAIN_PRIORS

FAVOURED = "student_t"  # correlated noise does not fool it, so it is kept unless another is clearly better
_FLEXIBLE = "adaptive_mixture"  # follows any histogram, so it stands in for the tests that a partial table lacks

_TOLERANCE = 1e-4
_UNLISTED_NODES = 64


@dataclass(frozen=True)
class SquaredError:
    """Of the shrunken z, summed over all tests. Noise can make a small one negative."""

    total: float
    excess: float  # over the favoured prior's; far more precise, as the noise of null tests cancels
    excess_se: float


@dataclass(frozen=True)
class Advice:
    prior: str
    errors: dict[str, SquaredError]
    unshrunken: float  # the squared error of z itself
    is_partial: bool  # the errors then count the unlisted tests by their fitted distribution

    @property
    def lowest(self) -> str:
        """The candidate with the least error, which may be too close to the favoured prior to be advised."""
        return min(MAIN_PRIORS, key=lambda key: self.errors[key].total)


def _stein_terms(posterior: Posterior) -> Floats:
    removed = posterior.z * (posterior.weights @ expit(-posterior.log_variances))  # z − mean would cancel at large z
    return removed**2 + 2 * posterior.sd**2 - 1


def _unlisted(fit: Fit, count: int) -> tuple[Floats, Floats]:
    """Values of |z| under the table's smallest, and how many of the unlisted tests each stands for."""
    nodes, weights = np.polynomial.legendre.leggauss(_UNLISTED_NODES)
    sizes = np.abs(fit.z).min() * (nodes + 1) / 2
    log_density = fit.at(sizes).log_marginal
    weights *= np.exp(log_density - log_density.max())
    return sizes, count * weights / weights.sum()


def advise(fit: Callable[[Prior], Fit], total_tests: int, priors: tuple[tuple[str, Prior], ...]) -> Advice:
    """`priors` holds the main ones, which are the candidates, and any others whose error is to be shown."""
    fits = {key: fit(prior) for key, prior in priors}
    terms = {key: one.per_gene(_stein_terms, _TOLERANCE) for key, one in fits.items()}
    counts = np.ones(len(terms[FAVOURED]))
    if missing := total_tests - len(counts):
        sizes, unlisted = _unlisted(fits[_FLEXIBLE], missing)
        counts = np.append(counts, unlisted)
        terms = {key: np.append(terms[key], _stein_terms(one.at(sizes))) for key, one in fits.items()}

    errors = {}
    for key, own in terms.items():
        gaps = own - terms[FAVOURED]
        excess = float(counts @ gaps)
        gaps -= excess / total_tests
        errors[key] = SquaredError(float(counts @ own), excess, math.sqrt(counts @ np.square(gaps, out=gaps)))
    better = [key for key in MAIN_PRIORS if errors[key].excess < -errors[key].excess_se]
    advised = min(better, key=lambda key: errors[key].total, default=FAVOURED)
    return Advice(advised, errors, float(total_tests), bool(missing))
