"""A heatmap with named rows and columns, and a band that shows each column's group."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.text import shortened
from shrinkdash.figures.chart import GROUP_COLOURS, Axis, Band, Chart, Heatmap, Layer

_MOST_NAMED = 60
_NAME_LENGTH = 28
_MOST_HOVERED = 6000


def group_colours(groups: Sequence[str]) -> dict[str, str]:
    """In the order that the groups first appear."""
    return dict(zip(dict.fromkeys(groups), cycle(GROUP_COLOURS)))


def name_ticks(names: Sequence[str]) -> list[tuple[float, str]]:
    """At 0, 1, 2 and so on. None where there are too many to read."""
    return [(at, shortened(name, _NAME_LENGTH)) for at, name in enumerate(names)] if len(names) <= _MOST_NAMED else []


def heatmap_chart(
    name: str,
    title: str,
    values: Floats,
    *,
    rows: Sequence[str],
    columns: Sequence[str],
    scale: str,
    limit: float | None = None,
    groups: Sequence[str] = (),
    colours: Mapping[str, str] | None = None,
    note: str = "",
    omitted: str = "",
    direction: str = "",
) -> Chart:
    """The first row is at the top. `groups` names each column's, and `scale` says what the values are."""
    sizes = np.abs(values[np.isfinite(values)])
    if limit is None:
        limit = float(np.quantile(sizes, 0.98, method="higher") if sizes.any() else 0) or 1.0
    hover = None
    if values.size <= _MOST_HOVERED:
        hover = [
            [
                f"{row}\n{column}: {'missing' if np.isnan(value) else f'{value:.3g}'}"
                for column, value in zip(columns, line, strict=True)
            ]
            for row, line in zip(rows, values.tolist(), strict=True)
        ]
    layers: list[Layer] = [Heatmap(values, limit, scale, hover)]

    height = max(min(len(rows), _MOST_NAMED) * (22 if len(rows) <= 20 else 14), 120)
    per_pixel = len(rows) / height
    top = -0.5 - (16 * per_pixel if len(groups) else 0)
    colours = colours or group_colours(groups)
    for group in dict.fromkeys(groups):
        members = [column for column, own in enumerate(groups) if own == group]
        layers.append(Band(members, (top, top + 12 * per_pixel), colours[group], shortened(group, _NAME_LENGTH)))

    unseen = [omitted]
    if np.isnan(values).any():
        unseen.append("Grey cells are missing.")
    if (sizes > limit).any():
        unseen.append(f"Colours stop at ±{limit:.2g}.")
    x = Axis("", limits=(-0.5, len(columns) - 0.5), ticks=name_ticks(columns), on_top=not len(groups))
    y = Axis("", limits=(len(rows) - 0.5, top), ticks=name_ticks(rows))
    return Chart(name, title, x, y, layers, (), note, height + 190, " ".join(filter(None, unseen)), direction)
