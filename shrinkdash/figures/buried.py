"""Leaving out the dots that lie deep under others of their colour. The picture is the same, and its SVG far smaller."""

import math

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D

_FEWEST_DOTS = 2000
_RADIUS = 5  # of a dot, in cells of the grid on which depth is counted
_OFFSETS = np.mgrid[-_RADIUS : _RADIUS + 1, -_RADIUS : _RADIUS + 1].reshape(2, -1).T
_DISC = _OFFSETS[np.hypot(*_OFFSETS.T) < _RADIUS]


def drop_buried_dots(dots: Line2D) -> None:
    """For a layer of filled dots of one colour, once its axes have their final size."""
    xy = np.asarray(dots.get_xydata())
    opacity = to_rgba(dots.get_color())[3]
    if len(xy) < _FEWEST_DOTS or not opacity or dots.axes is None:
        return
    cell = dots.get_markersize() / 72 * dots.axes.figure.dpi / 2 / _RADIUS
    size = np.divide(dots.axes.bbox.size, cell)
    scaled = (dots.get_transform().transform(xy) - dots.axes.bbox.min) / cell
    inside = np.flatnonzero(((scaled >= 0) & (scaled < size)).all(axis=1))
    width, height = size.astype(np.intp) + 2 * _RADIUS + 1
    cells = (scaled[inside].astype(np.intp) + _RADIUS) @ (height, 1)
    disc = _DISC @ (height, 1)

    # More dots than this on one spot change no colour by a step in 255.
    enough = 2 if opacity == 1 else math.log(1 / 255) / math.log(1 - opacity)
    depth, buried = np.zeros(width * height, np.int32), []
    # A dot is judged against the earlier batches only, all of which stay.
    for batch in np.array_split(np.random.default_rng(0).permutation(len(cells)), 40):
        covered = cells[batch, None] + disc
        is_buried = depth[covered].min(axis=1) >= enough
        np.add.at(depth, covered[~is_buried].ravel(), np.int32(1))
        buried.append(inside[batch[is_buried]])
    dots.set_data(*np.delete(xy, np.concatenate(buried), axis=0).T)
