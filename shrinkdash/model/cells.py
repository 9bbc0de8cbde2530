"""Sums and look-ups of a smooth function of |z| over many genes, from its values at a few nodes.

The |z| axis is cut into narrow cells, on each of which the function is a quadratic, so a gene costs three look-ups.
Runs of cells make pieces, on each of which it is a Chebyshev series, so the function is evaluated at few points.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.polynomial import chebyshev, polynomial

from shrinkdash.common.arrays import Floats, Ints, Mask

# A gene's cell is the leading bits of the float |z| + 8, and its offset is the rest. Cells are then 1/512 wide up
# to |z| = 8 and widen in proportion to |z| beyond, at no cost for a logarithm or a search.
_SHIFT = 8.0
_OFFSET_BITS = 40
_FIRST_CELL = int(np.float64(_SHIFT).view(np.int64)) >> _OFFSET_BITS

_NODES = 16
_WIDEST, _NARROWEST, _SPLIT = 256, 4, 4  # cells in a piece, and the parts that a rough piece is split into
_CHUNK = 1 << 15  # genes at a time, so that temporaries stay in the processor's cache
_EXACT_BATCH = 2048
_ROUNDING = 1e-12

_POSITIONS = chebyshev.chebpts2(_NODES)  # with both ends, so that no leap can hide beyond the last node
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_POSITIONS, _NODES - 1)).T


def _locate(z: Floats) -> tuple[Ints, Floats]:
    shifted = np.abs(z)
    shifted += _SHIFT
    bits = shifted.view(np.int64)
    offset = (bits & ((1 << _OFFSET_BITS) - 1)).astype(np.float64)
    bits >>= _OFFSET_BITS
    bits -= _FIRST_CELL
    return bits, offset


def _edge(cell: Ints) -> Floats:
    return ((cell + _FIRST_CELL) << _OFFSET_BITS).view(np.float64) - _SHIFT


@cache
def _quadratics(size: int) -> tuple[Floats, Floats]:
    """The map from node values to each cell's quadratic (power × node × cell), and each series term's error in it."""

    def terms(within_cell: Floats) -> np.ndarray:
        return chebyshev.chebvander(2 * (np.arange(size) + within_cell[:, None]) / size - 1, _NODES - 1)

    knots = (chebyshev.chebpts1(3) + 1) / 2
    powers = np.einsum("pk,kct->ptc", np.linalg.inv(polynomial.polyvander(knots, 2)), terms(knots))
    error = np.abs(powers[0] - terms(np.zeros(1))[0].T).max(axis=1)  # a quadratic is worst at a cell's edge
    error[-2:] += 1  # the last terms stand for those beyond them
    per_offset_unit = 2.0 ** (-_OFFSET_BITS * np.arange(3))
    return _TO_SERIES @ powers * per_offset_unit[:, None, None], error


@dataclass(frozen=True, eq=False)
class Pieces:
    """Runs of `size` cells that hold at least one gene."""

    moments: Floats  # power × cell: the sums of the offsets' powers 0, 1 and 2
    size: int
    index: Ints

    @cached_property
    def nodes(self) -> Floats:
        low, high = _edge(self.index * self.size), _edge((self.index + 1) * self.size)
        return (low[:, None] + (high - low)[:, None] * ((_POSITIONS + 1) / 2)).ravel()

    @property
    def can_split(self) -> bool:
        return self.size > _NARROWEST

    def counts(self) -> Floats:
        """Node weights, some negative, whose dot product with a function's values is its sum over the genes."""
        moments = self.moments.reshape(3, -1, self.size)[:, self.index]
        return (moments @ _quadratics(self.size)[0].transpose(0, 2, 1)).sum(axis=0).ravel()

    def rough(self, values: Floats, tolerance: float) -> Mask:
        """The pieces on which interpolating these node values may miss by more than `tolerance`."""
        series = np.abs(values.reshape(-1, _NODES) @ _TO_SERIES)
        return series @ _quadratics(self.size)[1] > tolerance + _ROUNDING * series[:, 0]

    def split(self, index: Ints) -> "Pieces":
        size = self.size // _SPLIT
        parts = (index[:, None] * _SPLIT + np.arange(_SPLIT)).ravel()
        return Pieces(self.moments, size, parts[self.moments[0].reshape(-1, size)[parts].any(axis=1)])


def _chunks(z: Floats) -> Iterator[tuple[slice, Ints, Floats]]:
    for start in range(0, len(z), _CHUNK):
        span = slice(start, start + _CHUNK)
        yield span, *_locate(z[span])


def bin_genes(z: Floats, largest: float) -> Pieces:
    """The one pass over the data that a fit needs."""
    last_cell = int(_locate(np.array([largest]))[0][0])
    moments = np.zeros((3, (last_cell // _WIDEST + 1) * _WIDEST))
    for _, cell, offset in _chunks(z):
        np.add.at(moments[0], cell, 1.0)
        np.add.at(moments[1], cell, offset)
        offset *= offset
        np.add.at(moments[2], cell, offset)
    return Pieces(moments, _WIDEST, np.flatnonzero(moments[0].reshape(-1, _WIDEST).any(axis=1)))


class Curve:
    """A function of |z|, tabulated where the genes are. Genes beside a leap in it get its exact value."""

    def __init__(self, function: Callable[[Floats], Floats], pieces: Pieces, tolerance: float) -> None:
        self._function = function
        self._table = np.empty_like(pieces.moments)
        while True:
            values = function(pieces.nodes).reshape(-1, _NODES)
            by_piece = self._table.reshape(3, -1, pieces.size)
            by_piece[:, pieces.index] = values @ _quadratics(pieces.size)[0]
            rough = pieces.index[pieces.rough(values, tolerance)]
            # Splitting pays only where the genes outnumber the nodes that it would add.
            genes = pieces.moments[0].reshape(-1, pieces.size)[rough].sum(axis=1)
            crowded = (genes > _SPLIT * _NODES) & pieces.can_split
            by_piece[0, rough[~crowded]] = np.nan
            if not crowded.any():
                break
            pieces = pieces.split(rough[crowded])
        self._has_gaps = len(rough) > 0 or pieces.size < _WIDEST

    def __call__(self, z: Floats) -> Floats:
        """The values for some or all of the genes that were binned."""
        constant, linear, quadratic = self._table
        result = np.empty(len(z))
        for span, cell, offset in _chunks(z):
            part = quadratic.take(cell, out=result[span], mode="clip")  # "clip" spares a buffered copy
            part *= offset
            part += linear.take(cell, mode="clip")
            part *= offset
            part += constant.take(cell, mode="clip")
        if self._has_gaps and len(missing := np.flatnonzero(np.isnan(result))):
            distinct, position = np.unique(np.abs(z[missing]), return_inverse=True)
            batches = np.split(distinct, range(_EXACT_BATCH, len(distinct), _EXACT_BATCH))
            result[missing] = np.concatenate([self._function(batch) for batch in batches])[position]
        return result
