"""Thinning points and placing labels, in a chart scaled to the unit square."""

import numpy as np

from shrinkdash.arrays import Floats, Ints

# A label's size in the narrowest plot that a page draws. In a wider one, labels only move apart.
_CHARACTER, _LINE = 7.6 / 400, 16 / 360
_SPOTS = np.stack(np.meshgrid(np.linspace(0, 1, 61), np.linspace(0, 1, 61)), axis=-1).reshape(-1, 2)


def thin(x: Floats, y: Floats, most: int) -> Ints:
    """At most `most` positions: the first point in each square of a grid, so that lone points always stay."""
    kept, side = np.arange(len(x)), int(6 * most**0.5)
    while len(kept) > most:
        square = (x[kept] * (side - 1)).astype(np.intp) * side + (y[kept] * (side - 1)).astype(np.intp)
        first = np.full(side * side, len(x))
        np.minimum.at(first, square, kept)
        kept, side = np.sort(first[first < len(x)]), int(side * 0.85)
    return kept


def place_labels(points: Floats, lengths: list[int]) -> list[tuple[float, float] | None]:
    """For each point in turn, the nearest free centre for its label, or None once there is no room."""
    boxes = [(point, np.array([0.012, 0.012])) for point in points]  # a label hides no labelled point
    centres: list[tuple[float, float] | None] = []
    for point, length in zip(points, lengths, strict=True):
        half = np.array([(length + 1) * _CHARACTER, _LINE]) / 2
        taken, taken_half = (np.array(part) for part in zip(*boxes, strict=True))
        spots = _SPOTS[((half <= _SPOTS) & (1 - half >= _SPOTS)).all(axis=1)]
        clash = np.ones((len(spots), len(taken)), bool)
        for axis in (0, 1):
            clash &= np.abs(spots[:, axis, None] - taken[:, axis]) < half[axis] + taken_half[:, axis]
        free = spots[~clash.any(axis=1)]
        if not len(free):
            centres.append(None)
            continue
        # Leaning up and outwards keeps labels off the crowd of points below.
        aim = point + np.array([np.sign(point[0] - 0.5) * 0.01, 0.02])
        centre = free[((free - aim) ** 2).sum(axis=1).argmin()]
        boxes.append((centre, half))
        centres.append((float(centre[0]), float(centre[1])))
    return centres
