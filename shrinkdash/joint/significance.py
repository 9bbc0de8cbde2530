"""Two tests for each gene: that it changes in any comparison, and that the comparisons differ."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import fdtrc

from shrinkdash.analysis.ranking import step_up
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.joint.measurements import Measurements
from shrinkdash.joint.noise import Noise
from shrinkdash.model.joint import patterns


@dataclass(frozen=True, eq=False)
class Differences:
    """For each gene, the two comparisons that differ most surely. NaN where fewer than two can be compared."""

    pairs: list[tuple[int, int]]
    pair: Ints  # a position in `pairs`, or −1
    effect: Floats  # the first's less the second's
    statistic: Floats  # t within one linear model, or else z
    p: Floats  # Bonferroni's, for the gene's pairs


def adjusted(p: Floats) -> Floats:
    """Benjamini–Hochberg q-values. A NaN is no test, and stays NaN."""
    tested = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    q = np.full(len(p), np.nan)
    q[tested] = step_up(p[tested], len(tested))
    return q


def p_of_any_change(measured: Measurements, noise: Noise) -> Floats:
    """The F test within one linear model, and otherwise Simes's, which needs no knowledge of the noise.

    A χ² test of zᵀV⁻¹z is no substitute. Comparisons that share samples share their variance estimates too, so a
    chance small variance inflates them all at once.
    """
    if not measured.has_f_test:
        return _simes(measured.z)
    rows, tests = measured.rows[:, 0], [contrast.tests for contrast in measured.contrasts if contrast]
    t = np.column_stack([_at(one.t, rows) for one in tests])
    df = np.minimum(_at(np.fmin.reduce([one.df for one in tests]), rows), 1e9)
    p = np.full(len(t), np.nan)
    for seen, genes in patterns(t):
        if len(seen):
            sizes, axes = np.linalg.eigh(noise.of(seen.tolist()))
            real = sizes > 1e-8  # a contrast that follows from the others adds nothing
            ratio = ((t[genes][:, seen] @ axes[:, real]) ** 2 / sizes[real]).mean(axis=1)
            p[genes] = fdtrc(real.sum(), df[genes], ratio)
    return np.minimum(p * _rows_tried(measured, slice(None)), 1)


def _simes(z: Floats) -> Floats:
    p = np.sort(p_from_z(z), axis=1)
    return np.fmin.reduce(p / np.arange(1, z.shape[1] + 1), axis=1) * (~np.isnan(z)).sum(axis=1)


def _at(values: Floats, rows: Ints) -> Floats:
    return np.append(values, np.nan)[rows]


def _rows_tried(measured: Measurements, comparisons: list[int] | slice) -> Ints:
    """A gene's row was chosen for its strength, from this many."""
    return np.maximum(measured.tests[:, comparisons].max(axis=1), 1)


def find_differences(measured: Measurements, noise: Noise) -> Differences:
    genes, comparisons = measured.z.shape
    pairs = list(combinations(range(comparisons), 2))
    pair, tested = np.full(genes, -1), np.zeros(genes)
    effect, statistic, least = np.full((3, genes), np.nan)
    for position, both in enumerate(pairs):
        gap, ratio, p = difference(measured, noise, list(both))
        tested += ~np.isnan(p)
        surer = ~np.isnan(p) & ~(p > least)
        pair[surer], effect[surer], statistic[surer], least[surer] = position, gap[surer], ratio[surer], p[surer]
    return Differences(pairs, pair, effect, statistic, np.minimum(least * tested, 1))


def difference(measured: Measurements, noise: Noise, both: list[int]) -> tuple[Floats, Floats, Floats]:
    """The difference of the effects, its statistic and its p."""
    if contrasts := measured.in_one_model(both):
        first, second = contrasts
        tests, rows = first.model.tests(first.weights - second.weights), measured.rows[:, both[0]]
        return _at(tests.effect, rows), _at(tests.t, rows), _at(p_from_z(tests.z), rows) * _rows_tried(measured, both)
    z, correlation = measured.z[:, both].T, min(noise.of(both)[0, 1], 0.99)
    if measured.per_z is None:
        gap, ratio = z[0] - z[1], _ratio_without_effects(z, correlation)
    else:
        scales = measured.per_z[:, both].T
        gap, ratio = z[0] * scales[0] - z[1] * scales[1], _ratio(z, scales, correlation)
    # Two effects differ only if one is not zero. Asking for that too guards against a shared variance estimate.
    return gap, ratio, np.maximum(p_from_z(ratio), p_from_z(np.abs(z).max(axis=0)))


def _ratio(z: Floats, scales: Floats, correlation: float) -> Floats:
    first, second = scales
    return (z[0] * first - z[1] * second) / np.sqrt(first**2 + second**2 - 2 * correlation * first * second)


def _ratio_without_effects(z: Floats, correlation: float) -> Floats:
    """A larger study's z are larger throughout. A difference must hold whether or not that is why they are."""
    shared = z[:, ~np.isnan(z).any(axis=0)]
    signal = np.sqrt(np.maximum((shared**2).sum(axis=1) / max(shared.shape[1], 1) - 1, 1e-12))
    rescaled = _ratio(z, signal[::-1], correlation)
    return np.clip(_ratio(z, np.ones(2), correlation), np.minimum(rescaled, 0), np.maximum(rescaled, 0))
