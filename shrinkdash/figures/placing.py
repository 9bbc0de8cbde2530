"""Thinning points and placing labels, in a chart scaled to the unit square."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints

_SIDE = 61
_SPOTS = np.stack(np.meshgrid(*[np.linspace(0, 1, _SIDE)] * 2, indexing="ij"), axis=-1).reshape(-1, 2)
_TRIED_AT_ONCE = 120
# What a fault adds to a label's distance from its point.
_PER_POINT_COVERED, _WRONG_SIDE = 0.02, 0.3
_FARTHEST = 0.4  # a label further from its point would seem to belong to others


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


def _crosses(starts: Floats, ends: Floats, centres: Floats, halves: Floats) -> np.ndarray:
    """Whether a line passes through a box. The arrays broadcast, with x and y along the last axis."""
    along, apart = (ends - starts) / 2, centres - (starts + ends) / 2
    sideways = np.abs(along[..., 0] * apart[..., 1] - along[..., 1] * apart[..., 0])
    within_span = (np.abs(apart) < halves + np.abs(along)).all(axis=-1)
    return within_span & (sideways < (halves * np.abs(along[..., ::-1])).sum(axis=-1))


def place_labels(
    points: Floats, lengths: list[int], crowd: Floats, letter: tuple[float, float]
) -> list[tuple[float, float] | None]:
    """For each point in turn, a centre near it, or None where there is no room.

    No label touches another, or another's leader line. A label also tries to cover few of the `crowd`'s points, and to
    stay on its point's side.
    """
    crowded = np.histogram2d(crowd[:, 0], crowd[:, 1], _SIDE, [(0, 1)] * 2)[0] > 0
    sums = np.pad(crowded.cumsum(axis=0).cumsum(axis=1), (1, 0))
    anchors = boxes = halves = np.empty((0, 2))  # of the labels placed so far
    centres: list[tuple[float, float] | None] = []
    for point, length in zip(points, lengths, strict=True):
        half = np.array([length + 1, 1]) * letter / 2
        spots = _SPOTS[
            ((half <= _SPOTS) & (1 - half >= _SPOTS)).all(axis=1) & (np.hypot(*(_SPOTS - point).T) < _FARTHEST)
        ]
        (left, low), (right, high) = (np.rint((spots + sign * half) * _SIDE).astype(np.intp).T for sign in (-1, 1))
        covered = sums[right, high] - sums[left, high] - sums[right, low] + sums[left, low]
        cost = np.hypot(*(spots - point).T) + _PER_POINT_COVERED * covered
        cost += _WRONG_SIDE * ((spots[:, 0] - 0.5) * (point[0] - 0.5) < 0)

        centres.append(None)
        for some in np.split(spots[np.argsort(cost, kind="stable")], [_TRIED_AT_ONCE, 5 * _TRIED_AT_ONCE]):
            some = some[~_overlap(some, half, points, np.full_like(points, 0.012)).any(axis=1)]
            some = some[~_overlap(some, half, boxes, halves).any(axis=1), None]
            clear = some[~(_crosses(point, some, boxes, halves) | _crosses(anchors, boxes, some, half)).any(axis=1), 0]
            if len(clear):
                anchors, boxes = np.vstack([anchors, point]), np.vstack([boxes, clear[0]])
                halves = np.vstack([halves, half])
                centres[-1] = (float(clear[0, 0]), float(clear[0, 1]))
                break
    return centres
