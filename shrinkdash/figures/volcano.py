"""The volcano plot. A table without effects is drawn along its rows instead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.text import counted, scientific, shortened
from shrinkdash.figures.chart import FAINT, HIGHLIGHT, Axis, Chart, Guide, Label, Layer, Points
from shrinkdash.figures.placing import place_labels, thin
from shrinkdash.genes.naming import row_names


@dataclass(frozen=True)
class Medium:
    most_points: int
    letter: tuple[float, float]  # a letter's width and height, as shares of the plot's


SCREEN = Medium(1500, (7.6 / 400, 16 / 360))  # for the narrowest plot; in a wider one, labels only move apart
PRINT = Medium(60_000, (5.8 / 430, 10.5 / 270))
REPORT = Medium(5000, PRINT.letter)
MOST_MARKED = 4000
MOST_LABELS = 50
_TOP_DRAWN, _DRAWN_OF_TIER = 200, 20
_LABEL_LENGTH = 18
_TALLEST_PLAIN = 30  # a taller plot would flatten the genes near the cut-offs, so it gets a square-root scale


def hover_texts(ranking: Ranking, places: Ints) -> list[str]:
    pairs = zip(row_names(ranking.study, ranking.rows[places]), log10_p(ranking.z[places]), strict=True)
    return [f"{shortened(name, 60)}: p = {scientific(log_p)}" for name, log_p in pairs]


class Volcano:
    """Where each test lies, by place. No setting changes that, so one of these serves every redraw."""

    def __init__(self, ranking: Ranking, medium: Medium) -> None:
        self._letter = medium.letter
        effect = ranking.study.effect
        values = effect.values[ranking.rows] if effect else np.full(ranking.used, np.nan)
        self._title, self._has_infinite = "Strength of each gene", False
        if effect and np.isfinite(values).mean() >= 0.5:
            edge = min(float(np.abs(values[np.isfinite(values)]).max()) or 1.0, 1e300)
            self.x = np.clip(values, -1.08 * edge, 1.08 * edge)
            self._title, self._x_axis = "Volcano plot", Axis(f"Raw {effect.label}", limits=(-1.15 * edge, 1.15 * edge))
            self._has_infinite = bool(np.isinf(values).any())
        else:
            self.x, rows = ranking.rows + 1.0, len(ranking.study.z) + 1
            self._x_axis = Axis("Row in your file", limits=(-0.03 * rows, 1.03 * rows))

        tallest = max(-float(log10_p(ranking.z[0])), 2.0)
        self._power = 0.5 if tallest > _TALLEST_PLAIN else 1.0
        self.y = self._height(ranking.z)
        limits = (-0.02 * tallest**self._power, 1.1 * tallest**self._power)
        if self._power == 1:
            self._y_axis = Axis("−log10 p", limits=limits)
        else:
            marks = sorted({float(f"{tallest * share**2:.1g}") for share in np.linspace(0, 1, 8)})
            self._y_axis = Axis("−log10 p (square-root scale)", False, limits, [(m**0.5, f"{m:g}") for m in marks])
        self._low, high = np.array([self._x_axis.limits, limits], float).T
        self._extent = high - self._low

        placed = np.flatnonzero(~np.isnan(self.x))
        x, y = self._unit_square(placed).T
        self._thinned = np.union1d(placed[:_TOP_DRAWN], placed[thin(x, y, medium.most_points)])
        self._hover = dict(zip(self._thinned.tolist(), hover_texts(ranking, self._thinned), strict=True))
        self._placed = len(placed)
        self._last_labels: tuple[list[int], list[Label]] = [], []  # most redraws label the same genes

    def _height(self, z: Floats | float) -> Floats:
        return np.abs(log10_p(z)) ** self._power

    def _unit_square(self, places: Ints) -> Floats:
        return (np.column_stack([self.x[places], self.y[places]]) - self._low) / self._extent

    def inside(self, xs: Sequence[float], ys: Sequence[float]) -> Ints:
        """The places within a lasso's corners, or a box's two, whether or not thinning drew them."""
        boxed = np.flatnonzero((self.x >= min(xs)) & (self.x <= max(xs)) & (self.y >= min(ys)) & (self.y <= max(ys)))
        if len(xs) == 2:
            return boxed
        from matplotlib.path import Path  # slow to import, and only a lasso needs it

        outline = Path(np.column_stack([xs, ys]))
        return boxed[outline.contains_points(np.column_stack([self.x[boxed], self.y[boxed]]))]

    def chart(self, analysis: Analysis, label_top: int, chosen: Ints, found: Ints | None = None) -> Chart:
        """`chosen` rows are marked and labelled, and `found` rows marked."""
        ranking = analysis.ranking
        first = self._drawable(ranking.places[chosen])
        wanted = np.append(first, np.setdiff1d(self._drawable(np.arange(min(label_top, ranking.used))), first))
        marked = (
            first if found is None else np.append(first, np.setdiff1d(self._drawable(ranking.places[found]), first))
        )
        if (labelled := wanted[:MOST_LABELS].tolist()) != self._last_labels[0]:
            self._last_labels = labelled, self._labels(ranking, wanted[:MOST_LABELS])
        labels = self._last_labels[1]

        # A thin tier could otherwise lose all its points.
        ends = [np.arange(max(tier.reach - _DRAWN_OF_TIER, 0), tier.reach) for tier in analysis.tiers]
        drawn = self._drawable(np.concatenate([self._thinned, *ends, marked[:MOST_MARKED]]))
        layers: list[Layer] = [*self._by_tier(analysis, drawn, named=True)]
        layers += [
            Guide("y", float(self._height(one.cut_off)), one.colour, f"{one.label} cut-off")
            for one in analysis.all_lists
            if one.size
        ]
        if len(shown := marked[:MOST_MARKED]):
            layers.append(self._points(ranking, shown, HIGHLIGHT, name="Chosen genes", size=10, marker="diamond"))
            layers += self._by_tier(analysis, shown[:MOST_LABELS], named=False)

        omitted, note = [], "Dotted lines are the cut-offs."
        if self._has_infinite:
            omitted.append("Infinite fold changes are drawn at the edges.")
        if len(drawn) < self._placed:
            omitted.append(f"Thinned where points overlap: {len(drawn):,} of {self._placed:,} are drawn.")
        if self._placed < ranking.used:
            omitted.append(f"Not drawn, for want of an effect: {counted(ranking.used - self._placed, 'row')}.")
        if len(marked) > MOST_MARKED:
            note += f" The strongest {MOST_MARKED:,} of your {len(marked):,} genes are marked."
        if len(labels) < len(wanted):
            note += f" There is room for {len(labels)} of {len(wanted):,} labels."
        return Chart("volcano", self._title, self._x_axis, self._y_axis, layers, labels, note, 480, " ".join(omitted))

    def _drawable(self, places: Ints) -> Ints:
        return np.unique(places[(places >= 0) & ~np.isnan(self.x[places])])

    def _points(self, ranking: Ranking, places: Ints, colour: str, **look: Any) -> Points:
        new = np.setdiff1d(places, self._thinned)
        texts = self._hover | dict(zip(new.tolist(), hover_texts(ranking, new), strict=True))
        hover = [texts[place] for place in places.tolist()]
        return Points(self.x[places], self.y[places], colour, hover=hover, rows=ranking.rows[places], **look)

    def _by_tier(self, analysis: Analysis, places: Ints, *, named: bool) -> list[Points]:
        """The weakest come first, and so lie underneath."""
        styles = [(one.name, one.colour, "dot" if one.passes_fdr else "ring") for one in analysis.tiers]
        tier = analysis.tier_of(places)
        return [
            self._points(analysis.ranking, places[tier == index], colour, name=name * named, size=5, marker=marker)
            for index, (name, colour, marker) in reversed(list(enumerate([*styles, ("Not selected", FAINT, "dot")])))
            if (tier == index).any()
        ]

    def _labels(self, ranking: Ranking, places: Ints) -> list[Label]:
        texts = [shortened(name, _LABEL_LENGTH) for name in row_names(ranking.study, ranking.rows[places])]
        crowd = self._unit_square(self._thinned)
        centres = place_labels(self._unit_square(places), list(map(len, texts)), crowd, self._letter)
        return [
            Label(text, (self.x[place], self.y[place]), tuple(self._low + self._extent * centre))
            for text, place, centre in zip(texts, places, centres, strict=True)
            if centre
        ]
