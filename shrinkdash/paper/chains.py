"""Gibbs chains from dispersed starts, summarised as they run. No draw of θ is stored."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from shrinkdash.common.arrays import Floats, Ints, Mask
from shrinkdash.common.options import option
from shrinkdash.model.fitting import Fit
from shrinkdash.model.selection import FALSE_SIGN, Criterion, criterion_for
from shrinkdash.paper.convergence import Mixing, mixing
from shrinkdash.paper.gibbs import GIBBS_PRIORS, STARTS, Chain
from shrinkdash.paper.limits import require_seed, require_within, seed_option
from shrinkdash.refusal import Refusal

ITERATIONS = (100, 500_000)
MOST_TESTS = 100_000
MOST_UPDATES = 3_000_000_000  # tests × iterations

_LARGEST_Z = 1_000_000
_FIRST_REPORT = 10
_STEP_UPDATES, _UPDATES_PER_SWEEP = 500_000, 1_000  # a step is a fraction of a second, even with few tests
_GROWTH = 1.1  # of the iterations between one saved running total and the next


@dataclass(frozen=True)
class Length:
    iterations: int = option(
        20_000,
        "for each of four chains",
        label="Iterations",
        hint="How many steps each chain takes.",
        limits=ITERATIONS,
        step=1000,
        type=int,
        metavar="N",
    )
    seed: int = seed_option("chains")

    def __post_init__(self) -> None:
        require_within("The number of iterations", self.iterations, *ITERATIONS)
        require_seed(self.seed)


@dataclass(frozen=True, eq=False)
class ChainRule:
    """Which genes are counted as selected, by the chains and by the exact posterior alike."""

    criterion: Criterion  # on the coefficient or on the chance of the wrong sign
    words: str  # completes "genes with …"
    eligible: Mask | bool = True


@dataclass(frozen=True, eq=False)
class Run:
    """Chains so far. Each estimate uses about the later half of the iterations."""

    exact: Fit
    rule: ChainRule
    exact_selected: int
    share_done: float
    log_tau: Floats  # chain × iteration
    total_k: Floats  # chain × iteration: Σk, the effective number of signals
    coefficient: Floats  # chain × gene
    reported_at: Ints
    selected: Ints  # chain × report

    @property
    def iterations(self) -> int:
        return self.log_tau.shape[1]

    @cached_property
    def checks(self) -> dict[str, tuple[Mixing, float]]:
        """How each watched quantity mixes, and its exact mean."""
        later = slice(self.iterations // 2, None)
        checks = {"Sum of coefficients": (mixing(self.total_k[:, later]), float(self.exact.coefficient.sum()))}
        if (tau := self.exact.tau) and not tau.is_single:
            checks = {"log τ": (mixing(self.log_tau[:, later]), tau.mean_log)} | checks
        return checks

    @property
    def converged(self) -> bool:
        return all(found.is_good for found, _ in self.checks.values())


def require_runnable(exact: Fit, length: Length, *, partial_table: bool = False) -> None:
    n = len(exact.z)
    if not isinstance(exact.prior, GIBBS_PRIORS):
        raise Refusal("The paper's Gibbs sampler is for the Student t and the horseshoe only.")
    if partial_table:
        raise Refusal("The Gibbs sampler needs every test, and this table holds only the top ones.")
    require_within("For the Gibbs sampler, the number of tests", n, 1, MOST_TESTS)
    require_within("For the Gibbs sampler, the largest |z|", float(np.abs(exact.z).max()), 0, _LARGEST_Z)
    require_within(f"With {n:,} tests, the number of iterations", length.iterations, ITERATIONS[0], MOST_UPDATES // n)


def run_chains(exact: Fit, length: Length, rule: ChainRule | None = None) -> Iterator[Run]:
    """The run so far, after each short block of iterations. `exact` is the fit of a whole table."""
    require_runnable(exact, length)
    rule = rule or ChainRule(own := criterion_for(exact.prior), own.words)
    sizes, by_sign = np.abs(exact.z), rule.criterion.kind is FALSE_SIGN
    exact_selected = int(np.count_nonzero((sizes > rule.criterion.cut_off(exact)) & rule.eligible))
    streams, iterations = np.random.default_rng(length.seed).spawn(len(STARTS)), length.iterations
    chains = [Chain(exact, start, rng) for start, rng in zip(STARTS, streams, strict=True)]
    log_tau, total_k = np.empty((2, len(chains), iterations))
    sums = np.zeros((1 + by_sign, len(chains), len(sizes)))  # of k, and of the chance of the wrong sign given k
    earlier_sums = deque([(0, sums.copy())])
    done, reported_at, selected = 0, [], []
    while done < iterations:
        block = min(max(done // 10, _FIRST_REPORT), max(_STEP_UPDATES // (len(exact.z) + _UPDATES_PER_SWEEP), 10))
        first, done = done, min(done + block, iterations)
        for row, chain in enumerate(chains):
            for iteration in range(first, done):
                k = chain.sweep()
                sums[0, row] += k
                if by_sign:
                    sums[1, row] += ndtr(-np.sqrt(k) * sizes)
                log_tau[row, iteration], total_k[row, iteration] = chain.log_tau, k.sum()

        while len(earlier_sums) > 1 and earlier_sums[1][0] <= done // 2:
            earlier_sums.popleft()
        means = (sums - earlier_sums[0][1]) / (done - earlier_sums[0][0])
        if done >= _GROWTH * earlier_sums[-1][0]:
            earlier_sums.append((done, sums.copy()))
        reported_at.append(done)
        selected.append(np.count_nonzero(rule.criterion.admits(means[-1]) & rule.eligible, axis=1))
        traces = log_tau[:, :done], total_k[:, :done]
        reports = np.array(reported_at), np.array(selected).T
        yield Run(exact, rule, exact_selected, done / iterations, *traces, means[0], *reports)
