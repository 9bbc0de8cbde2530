"""Sums and look-ups of a smooth function of |z| over many genes, from its values at a few nodes.

The |z| axis is cut into narrow cells, on each of which the function is a quadratic, so a gene costs three look-ups.
Runs of cells make pieces, on each of which it is a Chebyshev series, so the function is evaluated at few points.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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
_OCTAVE = 1 << (52 - _OFFSET_BITS)  # cells for each doubling of |z| + 8
# Posteriors change ever more slowly with |z|, so pieces start wider from |z| = 8, and as whole octaves from 24.
_FIRST_SIZES = np.array([_OCTAVE // 16, _OCTAVE // 4, _OCTAVE])
_SPLIT = 4  # the parts that a rough piece is split into
_CHUNK = 1 << 16  # genes at a time, so that temporaries stay in the processor's cache
_EXACT_BATCH = 2048
_ROUNDING = 1e-12

_POSITIONS = chebyshev.chebpts2(_NODES)  # with both ends, so that no leap can hide beyond the last node
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_POSITIONS, _NODES - 1)).T


def chunks(length: int) -> Iterator[slice]:
    return (slice(start, start + _CHUNK) for start in range(0, length, _CHUNK))


def for_each_chunk(work: Callable[[slice], None], length: int) -> None:
    """Two at a time where there are many, since numpy works on them outside the interpreter's lock."""
    if length <= 4 * _CHUNK:
        for span in chunks(length):
            work(span)
        return
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, chunks(length)))


def _locate(z: Floats) -> tuple[Ints, Floats]:
    """Each gene's cell, and its |z| + 8."""
    shifted = np.abs(z)
    shifted += _SHIFT
    cell = shifted.view(np.int64) >> _OFFSET_BITS
    cell -= _FIRST_CELL
    return cell, shifted


def _shifted_edge(cell: Ints) -> Floats:
    return ((cell + _FIRST_CELL) << _OFFSET_BITS).view(np.float64)


@cache
def _quadratics(size: int) -> tuple[Floats, Floats]:
    """The map from node values to each cell's quadratic (power × node × cell), and each series term's error in it.

    The quadratic is in the gene's offset, which runs from 0 to 1 across the cell.
    """

    def terms(within_cell: Floats) -> np.ndarray:
        return chebyshev.chebvander(2 * (np.arange(size) + within_cell[:, None]) / size - 1, _NODES - 1)

    knots = (chebyshev.chebpts1(3) + 1) / 2
    powers = np.einsum("pk,kct->ptc", np.linalg.inv(polynomial.polyvander(knots, 2)), terms(knots))
    error = np.abs(powers[0] - terms(np.zeros(1))[0].T).max(axis=1)  # a quadratic is worst at a cell's edge
    error[-2:] += 1  # the last terms stand for those beyond them
    return _TO_SERIES @ powers, error


@dataclass(frozen=True, eq=False)
class _Run:
    """Pieces of one size."""

    size: int  # in cells
    index: Ints

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        return _shifted_edge(self.index * self.size) - _SHIFT, _shifted_edge((self.index + 1) * self.size) - _SHIFT

    def by_piece(self, per_cell: Floats) -> Floats:
        """A view whose last two axes are every piece of this size, and its cells."""
        return per_cell.reshape(*per_cell.shape[:-1], -1, self.size)

    @cached_property
    def _cells(self) -> tuple[Floats, Floats]:
        """Where each cell starts, in |z| + 8, and how many of them make a unit."""
        first = self.index[:, None] * self.size
        start = _shifted_edge(first + np.arange(self.size))
        return start, 1 / (_shifted_edge(first + 1) - start[:, :1])

    def quadratics(self, values: Floats) -> Floats:
        """Power × piece × cell. They are in |z| + 8, which spares a look-up working out each gene's offset."""
        constant, linear, quadratic = powers = values @ _quadratics(self.size)[0]
        start, per_unit = self._cells
        linear *= per_unit
        quadratic *= per_unit * per_unit
        bend = start * quadratic
        linear -= bend
        constant -= start * linear
        linear -= bend
        return powers

    def faults(self, values: Floats, tolerance: float) -> tuple[Mask, Mask]:
        """The pieces whose cells may miss by more than `tolerance`, and those of them whose series may too."""
        series = np.abs(values @ _TO_SERIES)
        allowed = tolerance + _ROUNDING * series[:, 0]
        too_steep = series @ _quadratics(self.size)[1] > allowed
        # At a kink the terms fall slowly, so those beyond the series add up to many times its last few.
        return too_steep, too_steep & (_NODES * series[:, -4:].max(axis=1) > allowed)

    def parts(self, chosen: Mask, genes: Floats) -> "_Run":
        """The chosen pieces, split. `genes` is their number in each cell."""
        parts = _Run(self.size // _SPLIT, (self.index[chosen, None] * _SPLIT + np.arange(_SPLIT)).ravel())
        return parts.only(parts.by_piece(genes)[parts.index].sum(axis=1) > 0)

    def only(self, chosen: Mask) -> "_Run":
        return _Run(self.size, self.index[chosen])


class Pieces:
    """Runs of cells that hold at least one gene."""

    def __init__(self, moments: Floats, runs: Iterable[_Run]) -> None:
        self.moments = moments  # power × cell: the sums of the offsets' powers 0, 1 and 2
        self.runs = [run for run in runs if len(run.index)]

    @cached_property
    def nodes(self) -> Floats:
        low, high = np.concatenate([run.ends for run in self.runs], axis=1)[:, :, None]
        return (low + (high - low) * ((_POSITIONS + 1) / 2)).ravel()

    def counts(self) -> Floats:
        """Node weights, some negative, whose dot product with a function's values is its sum over the genes."""
        weights = (run.by_piece(self.moments)[:, run.index] @ _quadratics(run.size)[0].mT for run in self.runs)
        return np.concatenate([by_power.sum(axis=0).ravel() for by_power in weights])

    def with_values(self, values: Floats) -> Iterator[tuple[_Run, Floats]]:
        """Each run with its share of the values at the nodes, as piece × node."""
        by_piece, first = values.reshape(-1, _NODES), 0
        for run in self.runs:
            yield run, by_piece[first : first + len(run.index)]
            first += len(run.index)

    def refined(self, values: Floats, tolerance: float) -> "Pieces | None":
        """With each piece split where a series through these node values is not within `tolerance`; None if all are."""
        rough = [(run, run.faults(own, tolerance)[1] & (run.size > 1)) for run, own in self.with_values(values)]
        if not any(chosen.any() for _, chosen in rough):
            return None
        parts = [run.parts(chosen, self.moments[0]) for run, chosen in rough if chosen.any()]
        return Pieces(self.moments, [run.only(~chosen) for run, chosen in rough] + parts)


def bin_genes(z: Floats, largest: float) -> Pieces:
    """The one pass over the data that a fit needs."""
    last_cell = int(_locate(np.array([largest]))[0][0])
    widest = _FIRST_SIZES.take(last_cell // _OCTAVE, mode="clip")
    moments = np.zeros((3, (last_cell // widest + 1) * widest))
    for span in chunks(len(z)):
        cell, shifted = _locate(z[span])
        offset = (shifted.view(np.int64) & ((1 << _OFFSET_BITS) - 1)).astype(np.float64)
        np.add.at(moments[0], cell, 1.0)
        np.add.at(moments[1], cell, offset)
        offset *= offset
        np.add.at(moments[2], cell, offset)
    moments *= 2.0 ** (-_OFFSET_BITS * np.arange(3))[:, None]
    runs = []
    for size in _FIRST_SIZES[widest >= _FIRST_SIZES].tolist():
        occupied = np.flatnonzero(moments[0].reshape(-1, size).any(axis=1))
        runs.append(_Run(size, occupied[_FIRST_SIZES.take(occupied * size // _OCTAVE, mode="clip") == size]))
    return Pieces(moments, runs)


class Curve:
    """A function of |z|, tabulated where the genes are.

    Where it is too steep for the cells, a gene takes its piece's series. Beside a leap, it gets the exact value.
    """

    def __init__(self, function: Callable[[Floats], Floats], pieces: Pieces, tolerance: float) -> None:
        self._function, genes = function, pieces.moments[0]
        self._table, self._has_gaps = np.empty_like(pieces.moments), False
        self._steep: list[tuple[float, float, Floats]] = []  # each such piece's ends and node values
        while pieces.runs:
            parts = []
            for run, values in pieces.with_values(function(pieces.nodes)):
                by_piece = run.by_piece(self._table)
                by_piece[:, run.index] = run.quadratics(values)
                too_steep, leaps = run.faults(values, tolerance)
                if too_steep.any():
                    by_piece[0, run.index[too_steep]], self._has_gaps = np.nan, True
                    smooth = too_steep & ~leaps
                    self._steep += zip(*run.only(smooth).ends, values[smooth], strict=True)
                    # Splitting pays only where the genes outnumber the nodes that it would add.
                    crowded = leaps & (run.by_piece(genes)[run.index].sum(axis=1) > _SPLIT * _NODES)
                    parts += [run.parts(crowded, genes)] if run.size > 1 else []
            pieces = Pieces(pieces.moments, parts)

    def interpolate(self, cell: Ints, shifted: Floats, out: Floats) -> None:
        """NaN where the table has a gap."""
        constant, linear, quadratic = self._table
        quadratic.take(cell, out=out, mode="clip")  # "clip" spares a buffered copy
        out *= shifted
        out += linear.take(cell, mode="clip")
        out *= shifted
        out += constant.take(cell, mode="clip")

    def fill_gaps(self, z: Floats, values: Floats) -> None:
        if self._has_gaps and len(missing := np.flatnonzero(np.isnan(values))):
            distinct, position = np.unique(np.abs(z[missing]), return_inverse=True)
            values[missing] = self._in_gaps(distinct)[position]

    def _in_gaps(self, sizes: Floats) -> Floats:
        """`sizes` are rising."""
        result = np.full(len(sizes), np.nan)
        for low, high, values in self._steep:
            inside = slice(*sizes.searchsorted([low, high]))
            result[inside] = chebyshev.chebval(2 * (sizes[inside] - low) / (high - low) - 1, values @ _TO_SERIES)
        beside_leaps = np.flatnonzero(np.isnan(result))
        for first in range(0, len(beside_leaps), _EXACT_BATCH):
            batch = beside_leaps[first : first + _EXACT_BATCH]
            result[batch] = self._function(sizes[batch])
        return result


def look_up(curves: Sequence[Curve], z: Floats, out: Floats) -> Floats:
    """A row of `out` for each curve, in one pass over some or all of the genes that were binned."""

    def interpolate(span: slice) -> None:
        cell, shifted = _locate(z[span])
        for curve, values in zip(curves, out, strict=True):
            curve.interpolate(cell, shifted, values[span])

    for_each_chunk(interpolate, len(z))
    for curve, values in zip(curves, out, strict=True):
        curve.fill_gaps(z, values)
    return out
