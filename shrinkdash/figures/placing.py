"""Thinning points and placing labels, in a chart scaled to the unit square."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints

_SIDE = 61
_SPOTS = np.stack(np.meshgrid(*[np.linspace(0, 1, _SIDE)] * 2, indexing="ij"), axis=-1).reshape(-1, 2)
_ALONG = np.linspace(0.1, 0.9, 9)[:, None]
_SHORTLIST = 120
# What a fault adds to a label's distance from its point.
_PER_POINT_COVERED, _PER_CROSSING, _WRONG_SIDE = 0.02, 0.2, 0.3


def thin(x: Floats, y: Floats, most: int) -> Ints:
    """At most `most` positions: the first point in each square of a grid, so that lone points always stay."""
    kept, side = np.arange(len(x)), int(6 * most**0.5)
    while len(kept) > most:
        square = (x[kept] * (side - 1)).astype(np.intp) * side + (y[kept] * (side - 1)).astype(np.intp)
        first = np.full(side * side, len(x))
        np.minimum.at(first, square, kept)
        kept, side = np.sort(first[first < len(x)]), int(side * 0.85)
    return kept


def _overlap(centres: Floats, halves: Floats, others: Floats, other_halves: Floats) -> np.ndarray:
    """Whether each box (by its centre and half-size) meets each of the others."""
    x, y = (np.abs(centres[..., None, a] - others[:, a]) < halves[a] + other_halves[:, a] for a in (0, 1))
    return x & y


def place_labels(
    points: Floats, lengths: list[int], crowd: Floats, letter: tuple[float, float]
) -> list[tuple[float, float] | None]:
    """For each point in turn, a centre near it that overlaps no label, or None once there is no room.

    A label also tries to cover few of the `crowd`'s points, to cross no leader line, and to stay on its point's side.
    """
    crowded = np.histogram2d(crowd[:, 0], crowd[:, 1], _SIDE, [(0, 1)] * 2)[0] > 0
    sums = np.pad(crowded.cumsum(axis=0).cumsum(axis=1), (1, 0))
    boxes, halves, leaders = points, np.full((len(points), 2), 0.012), np.empty((0, 2))
    centres: list[tuple[float, float] | None] = []
    for point, length in zip(points, lengths, strict=True):
        half = np.array([length + 1, 1]) * letter / 2
        spots = _SPOTS[((half <= _SPOTS) & (1 - half >= _SPOTS)).all(axis=1)]
        spots = spots[~_overlap(spots, half, boxes, halves).any(axis=1)]
        if not len(spots):
            centres.append(None)
            continue
        (left, low), (right, high) = (np.rint((spots + sign * half) * _SIDE).astype(np.intp).T for sign in (-1, 1))
        covered = sums[right, high] - sums[left, high] - sums[right, low] + sums[left, low]
        cost = np.hypot(*(spots - point).T) + _PER_POINT_COVERED * covered
        cost += _WRONG_SIDE * ((spots[:, 0] - 0.5) * (point[0] - 0.5) < 0)

        best = np.argsort(cost, kind="stable")[:_SHORTLIST]
        lines = point + _ALONG * (spots[best, None] - point)
        crosses = _overlap(lines, np.zeros(2), boxes[len(points) :], halves[len(points) :]).any(axis=(1, 2))
        crosses |= _overlap(spots[best], half, leaders, np.zeros_like(leaders)).any(axis=1)
        pick = (cost[best] + _PER_CROSSING * crosses).argmin()
        centre = spots[best[pick]]
        boxes, halves, leaders = (
            np.vstack([boxes, centre]),
            np.vstack([halves, half]),
            np.vstack([leaders, lines[pick]]),
        )
        centres.append((float(centre[0]), float(centre[1])))
    return centres
