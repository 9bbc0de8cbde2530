"""Independent joint draws: τ from its posterior, then each gene's variance, then its θ.

A table of variance probabilities for every gene and every τ would be too large. Similar genes and similar τ share a
row that bounds them all, and rejection makes each draw exact.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.model.likelihood import TINY, log_kernel, scaled_exp
from shrinkdash.model.prior import Learned, VarianceGrid

_BATCH_VALUES = 1 << 21
_BATCH_DRAWS = 1 << 12
_CHUNK = 1 << 16
_TAU_BAND = 0.5  # the range of log tail weights among draws that share a row


@dataclass(frozen=True, eq=False)
class Draws:
    log_tau: Floats | None  # under a spike and slab, the log of the share of signals; None where weights are fitted
    theta: Floats  # draw × gene


def draw_batches(learned: Learned, z: Floats, nodes: Floats, size: int, rng: np.random.Generator) -> Iterator[Draws]:
    """`nodes` are rising values of |z| that span the genes."""
    batch = min(max(_BATCH_VALUES // len(z), 1), _BATCH_DRAWS)
    log_tau = learned.tau.quantile(rng.random(size)) if learned.tau else None
    varies = learned.tau is not None and not learned.tau.is_single
    narrowest = learned.grid_for(nodes[-1], log_tau.min(keepdims=True)) if varies and log_tau is not None else None
    genes = _GeneBands(z, nodes, narrowest or learned.grid, size)
    proposal = None
    for start in range(0, size, batch):
        count = min(batch, size - start)
        drawn = None if log_tau is None else log_tau[start : start + count]
        if varies or proposal is None:
            grid = learned.grid_for(nodes[-1], drawn if varies else None)
            proposal = _Proposal(grid, genes, len(z) * (count if varies else size))
        yield Draws(drawn, proposal.theta(z, count, rng))


class _GeneBands:
    """Genes whose marginal densities are close. The density at a band's least |z| bounds the rest."""

    def __init__(self, z: Floats, nodes: Floats, grid: VarianceGrid, draws: int) -> None:
        kernel, scale = scaled_exp(log_kernel(nodes, grid.log_variances) + grid.log_weights[0])
        drop = -np.log(kernel.sum(axis=1)) - scale
        width = np.clip(200 / np.sqrt(len(z) * draws), 0.03, 0.5)  # more draws repay more rows
        size = np.abs(z)
        step = ((np.interp(size, nodes, drop) - drop.min()) / width).astype(np.intp)
        _, self.band = np.unique(step, return_inverse=True)
        self.least = np.full(self.band.max() + 1, np.inf)
        np.minimum.at(self.least, self.band, size)
        least = self.least[self.band]
        self.excess = 0.5 * (size - least) * (size + least)


class _Proposal:
    def __init__(self, grid: VarianceGrid, genes: _GeneBands, uses: int) -> None:
        self._genes = genes
        log_weights = np.maximum(grid.log_weights, -1 / TINY)
        _, tau_band = np.unique(np.floor(log_weights[:, -1] / _TAU_BAND), return_inverse=True)
        envelope = np.stack([log_weights[tau_band == band].max(axis=0) for band in range(tau_band.max() + 1)])
        self._first_row = tau_band * len(genes.least)
        self._shortfall = envelope[tau_band] - log_weights

        width = len(grid.log_variances)
        logs = log_kernel(genes.least, grid.log_variances) + envelope[:, None]
        cdf = np.cumsum(scaled_exp(logs.reshape(-1, width))[0], axis=1)
        cdf /= cdf[:, -1:]
        # Each row is cut into equal slots. Most slots lie within one variance, which spares a search.
        self._slots = int(np.clip(uses // (4 * len(cdf)), 32, 4096))
        self._edges = ((cdf + np.arange(len(cdf))[:, None]) * self._slots).ravel()
        whole = self._edges.astype(np.intp)
        self._guide = np.repeat(np.tile(np.arange(width, dtype=np.int16), len(cdf)), np.diff(whole, prepend=0))
        self._guide[whole[self._edges > whole]] = -1
        self._k, self._rest = expit(grid.log_variances), expit(-grid.log_variances)

    def theta(self, z: Floats, count: int, rng: np.random.Generator) -> Floats:
        theta, root = np.empty((count, len(z))), np.sqrt(self._k)
        weight_rows = np.arange(count) % len(self._first_row)
        step = max(_CHUNK // len(z), 1)
        for first in range(0, count, step):
            for start in range(0, len(z), _CHUNK):
                draws, genes = slice(first, first + step), slice(start, start + _CHUNK)
                scale = root.take(self._variances(weight_rows[draws], genes, rng), mode="clip")
                part = np.multiply(scale, z[genes], out=theta[draws, genes])
                spread = np.flatnonzero(scale > 0) if not scale.all() else slice(None)
                flat = part.reshape(-1)
                flat[spread] += rng.standard_normal(flat[spread].size)
                part *= scale
        return theta

    def _variances(self, draws: Ints, genes: slice, rng: np.random.Generator) -> Ints:
        excess = self._genes.excess[genes]
        slots = float(self._slots)
        start = self._first_row[draws, None] * slots + self._genes.band[genes] * slots
        shortfall_row = draws * len(self._k)
        chosen, rejected = self._attempt(start, shortfall_row[:, None], excess, rng)
        while len(rejected):
            draw, gene = np.divmod(rejected, len(excess))
            chosen.ravel()[rejected], again = self._attempt(
                start.take(rejected), shortfall_row[draw], excess[gene], rng
            )
            rejected = rejected[again]
        return chosen

    def _attempt(
        self, start: Floats, shortfall_row: Ints, excess: Floats, rng: np.random.Generator
    ) -> tuple[Ints, Ints]:
        position = rng.random(start.shape)
        position *= self._slots
        position += start
        slot = position.astype(np.intp)
        chosen = self._guide.take(slot, mode="clip").astype(np.intp)
        shared = np.flatnonzero(chosen < 0)
        chosen.ravel()[shared] = self._edges.searchsorted(position.take(shared), side="right") % len(self._k)
        # Where the slot alone chose the variance, the place within it is a second, independent uniform.
        position -= slot
        position.ravel()[shared] = rng.random(len(shared))
        cost = self._rest.take(chosen, mode="clip")
        cost *= excess
        if len(self._first_row) > 1:
            cost += self._shortfall.take(chosen + shortfall_row, mode="clip")
        doubtful = np.flatnonzero(position < cost)  # the chance of rejection, 1 − e^−cost, is under the cost
        return chosen, doubtful[position.take(doubtful) < -np.expm1(-cost.take(doubtful))]
