"""`fit`, the engine's one entry point, and its result."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.model.cells import Curve, Pieces, bin_genes, for_each_chunk, look_up
from shrinkdash.model.global_scale import GlobalScalePrior
from shrinkdash.model.likelihood import TINY, Likelihood
from shrinkdash.model.posterior import NEAR_ZERO, Posterior
from shrinkdash.model.prior import Learned, Prior
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.model.sampler import Draws, draw_batches
from shrinkdash.model.tau import TauPosterior
from shrinkdash.refusal import Refusal

LARGEST_Z = 1e150  # its square must be a float
MOST_TESTS = 10**12  # beyond it, rounding in one unlisted test's likelihood adds up
MOST_SAMPLE_VALUES = 500_000_000

_TOLERANCE = 1e-7
_SD_TOLERANCE = 1e-6
_BOUND_TOLERANCE = 2e-5

Summary = Callable[[Posterior], Floats]
Seed = int | np.random.Generator | None


def fit(z: ArrayLike, prior: Prior | None = None, *, tau: float | None = None, total_tests: int | None = None) -> "Fit":
    """The exact posterior of θ given z = θ + N(0, 1), under `StudentT()` unless another prior is given.

    `tau` holds the prior's τ fixed. When `z` holds only the largest tests, `total_tests` is how many there were.
    """
    values, largest = _checked(z)
    total = len(values) if total_tests is None else _checked_total(total_tests, len(values))
    unlisted = total - len(values)
    smallest = float(np.abs(values).min()) if unlisted else 0.0
    if unlisted and smallest == 0:
        raise ValueError("z includes 0, so it cannot be the largest of more tests; leave out total_tests.")

    prior = prior or StudentT()
    if tau is not None:
        if not isinstance(prior, GlobalScalePrior):
            raise ValueError(f"{prior} has no τ to fix.")
        prior = replace(prior, tau=tau)
    pieces = bin_genes(values, largest)
    while True:
        learned = prior.learn(Likelihood(pieces.nodes, pieces.counts(), largest, total, unlisted, smallest))
        at_nodes = learned.posterior(pieces.nodes)
        if not (finer := pieces.refined(at_nodes.log_marginal, _TOLERANCE)):
            return Fit(values, prior, learned, pieces, at_nodes)
        pieces = finer


def _checked_total(total: int, listed: int) -> int:
    if not (isinstance(total, Real) and listed <= total <= MOST_TESTS and total % 1 == 0):
        raise Refusal(
            f"The total number of tests must be a whole number from the {listed:,} listed to {MOST_TESTS:,}; "
            f"got {total}.",
            setting="total_tests",
        )
    return int(total)


def _checked(z: ArrayLike) -> tuple[Floats, float]:
    # Summaries are computed later, so z is copied unless it cannot change.
    frozen = isinstance(z, np.ndarray) and z.flags.owndata and not z.flags.writeable
    try:
        values = np.array(z, dtype=np.float64, ndmin=1, copy=None if frozen else True)
    except (TypeError, ValueError) as error:
        raise ValueError(f"z must hold numbers: {error}") from error
    if values.ndim != 1:
        raise ValueError(f"z must be one-dimensional; its shape is {values.shape}.")
    if not len(values):
        raise ValueError("z is empty; it needs at least one value.")
    largest = float(np.maximum(values.max(), -values.min()))
    if not largest <= LARGEST_Z:
        bad = np.flatnonzero(~(np.abs(values) <= LARGEST_Z))
        first = values[bad[0]]
        kind = "NaN" if np.isnan(first) else "infinite" if np.isinf(first) else f"beyond ±{LARGEST_Z:g}"
        raise ValueError(f"z is {kind} at index {bad[0]} (values that cannot be used: {len(bad)} of {len(values)}).")
    values.flags.writeable = False
    return values, largest


def _to_lower_and_upper(z: Floats, near: Floats, far: Floats, cut_off: float) -> None:
    """Turn the bounds at |z| into those at z, in place. They exclude zero where |z| is above `cut_off`."""
    # A bound can be tinier than the tolerance, so its side of zero comes from the chance of the wrong sign.
    excludes_zero = np.abs(z) > cut_off
    wrong_side = np.flatnonzero((near > 0) != excludes_zero)
    near[wrong_side] = NEAR_ZERO * excludes_zero[wrong_side]
    np.maximum(far, np.maximum(near, 0), out=far)
    sign = np.copysign(1.0, z)
    near *= sign
    far *= sign
    lower = np.minimum(near, far)
    np.maximum(near, far, out=far)
    np.add(lower, 0.0, out=near)  # adding 0 turns −0 into 0
    far += 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Arrays are in the order of z, and each is computed when first asked for."""

    z: Floats
    prior: Prior
    _learned: Learned
    _pieces: Pieces
    _at_nodes: Posterior
    _curves: dict[Hashable, Curve] = field(default_factory=dict)  # these two are shared with subsets
    _cut_offs: dict[float, float] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Fit(n={len(self.z)}, prior={self.prior}, log_evidence={self.log_evidence:.4f})"

    @property
    def log_evidence(self) -> float:
        return self._learned.log_evidence

    @property
    def tau(self) -> TauPosterior | None:
        """The posterior of the global scale, for a prior that has one."""
        return self._learned.tau if isinstance(self.prior, GlobalScalePrior) else None

    def subset(self, genes: Ints | slice) -> "Fit":
        """The same fit, with arrays for these genes only."""
        return replace(self, z=self.z[genes])

    def at(self, z: ArrayLike) -> Posterior:
        """The posterior at any z, with τ or the weights learned from the data. Meant for curves and a few genes."""
        return self._learned.posterior(_checked(z)[0])

    def per_gene(self, summary: Summary, tolerance: float = _TOLERANCE) -> Floats:
        """Any summary of the posterior at |z|, for every gene, in time linear in their number."""
        return self._look_up(self._curve(summary, tolerance))[0]

    def _curve(self, summary: Summary, tolerance: float) -> Curve:
        learned, at_nodes = self._learned, self._at_nodes

        def function(sizes: Floats) -> Floats:
            return summary(at_nodes if sizes is at_nodes.z else learned.posterior(sizes))

        return Curve(function, self._pieces, tolerance)

    def _kept_curve(self, name: Hashable, summary: Summary, tolerance: float) -> Curve:
        if name not in self._curves:
            self._curves[name] = self._curve(summary, tolerance)
        return self._curves[name]

    def _look_up(self, *curves: Curve) -> Floats:
        return look_up(curves, self.z, np.empty((len(curves), len(self.z))))

    @cached_property
    def _moments(self) -> Floats:
        """The coefficient, the sd and the mean. They are mostly wanted together, and share one pass."""
        coefficient, sd, mean = moments = np.empty((3, len(self.z)))
        curves = (
            self._kept_curve("coefficient", lambda posterior: posterior.coefficient, _TOLERANCE),
            self._kept_curve("sd", lambda posterior: posterior.sd, _SD_TOLERANCE),
        )
        look_up(curves, self.z, moments[:2])
        np.clip(coefficient, 0, 1, out=coefficient)
        np.abs(sd, out=sd)
        np.multiply(coefficient, self.z, out=mean)
        return moments

    @property
    def coefficient(self) -> Floats:
        return self._moments[0]

    @property
    def sd(self) -> Floats:
        return self._moments[1]

    @property
    def mean(self) -> Floats:
        return self._moments[2]

    @cached_property
    def wrong_sign(self) -> Floats:
        """P(θ lacks the sign of z); for a prior with a point mass, the local false sign rate."""
        return self._probability("wrong_sign")

    @cached_property
    def local_fdr(self) -> Floats | None:
        """P(θ = 0), for a prior with a point mass."""
        return self._probability("at_zero") if self._learned.point_mass else None

    @property
    def null_share(self) -> float | None:
        """The fitted share of genes with θ = 0, for a prior with a point mass."""
        learned = self._learned
        return float(learned.tau_weights @ np.exp(learned.grid.log_weights[:, 0])) if learned.point_mass else None

    def _probability(self, name: str) -> Floats:
        # In logs, so that a tiny probability keeps its digits.
        curve = self._kept_curve(name, lambda posterior: np.log(getattr(posterior, name) + TINY), 5 * _TOLERANCE)
        (logs,) = self._look_up(curve)
        probability = np.exp(logs, out=logs)
        probability[probability < 2 * TINY] = 0
        return np.minimum(probability, 1, out=probability)

    def interval(self, level: float = 0.95) -> tuple[Floats, Floats]:
        """Equal-tailed credible intervals."""
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1; got {level}.")
        tail = (1 - level) / 2
        near, far = self._look_up(
            self._kept_curve(("near", level), lambda posterior: posterior.quantile(tail), _BOUND_TOLERANCE),
            self._kept_curve(("far", level), lambda posterior: posterior.quantile(1 - tail), _BOUND_TOLERANCE),
        )
        cut_off = self.sign_cut_off(tail)
        for_each_chunk(lambda span: _to_lower_and_upper(self.z[span], near[span], far[span], cut_off), len(self.z))
        return near, far

    def sign_cut_off(self, chance: float) -> float:
        """The |z| above which the chance of the wrong sign is under `chance`."""
        if chance not in self._cut_offs:
            self._cut_offs[chance] = self.cut_off(lambda posterior: posterior.wrong_sign < chance)
        return self._cut_offs[chance]

    def cut_off(self, passes: Callable[[Posterior], np.ndarray]) -> float:
        """The |z| above which a rule that favours larger |z| holds: −inf if it always does, inf if it never does."""
        sizes = np.append(0, np.geomspace(0.25, 4096, 15))
        passed = passes(self.at(sizes))
        if passed[0] or not passed.any():
            return -np.inf if passed[0] else np.inf
        while True:
            first = max(int(passed.argmax()), 1)
            low, high = sizes[first - 1], sizes[first]
            if high - low < 1e-10 * high:
                return float(high)
            sizes = np.linspace(low, high, 17)
            passed = passes(self.at(sizes))
            passed[-1] = True

    def draws(self, size: int, rng: Seed = None) -> Iterator[Draws]:
        """Independent joint draws of τ and θ, in batches of a few million values at most."""
        if size < 1:
            raise ValueError(f"size must be at least 1; got {size}.")
        return draw_batches(self._learned, self.z, np.sort(self._at_nodes.z), size, np.random.default_rng(rng))

    def sample(self, size: int, rng: Seed = None) -> Floats:
        """Independent joint draws of θ, of shape (size, n)."""
        if size * len(self.z) > MOST_SAMPLE_VALUES:
            raise Refusal(f"sample() holds at most {MOST_SAMPLE_VALUES:,} values. Take more in batches with draws().")
        batches, filled = self.draws(size, rng), 0
        theta = np.empty((size, len(self.z)))
        for batch in batches:
            theta[filled : filled + len(batch.theta)] = batch.theta
            filled += len(batch.theta)
        return theta
