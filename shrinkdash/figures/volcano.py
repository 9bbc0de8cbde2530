"""The volcano plot. A table without effects is drawn along its rows instead."""

from collections.abc import Sequence

import numpy as np

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.naming import row_names
from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.arrays import Floats, Ints
from shrinkdash.figures.chart import GREY, HIGHLIGHT, Axis, Chart, Guide, Label, Layer, Points
from shrinkdash.figures.placing import place_labels, thin
from shrinkdash.text import counted, scientific, shortened

SCREEN_POINTS, PRINT_POINTS = 1500, 20_000
MOST_MARKED = 5000
MOST_LABELS = 50
_ALWAYS_DRAWN = 200
_LABEL_LENGTH = 18


def hover_texts(ranking: Ranking, places: Ints) -> list[str]:
    pairs = zip(row_names(ranking.study, ranking.rows[places]), log10_p(ranking.z[places]), strict=True)
    return [f"{shortened(name, 60)}: p = {scientific(log_p)}" for name, log_p in pairs]


class Volcano:
    """Where each test lies, by place. No setting changes that, so one of these serves every redraw."""

    def __init__(self, ranking: Ranking, most_points: int) -> None:
        effect = ranking.study.effect
        values = effect.values[ranking.rows] if effect else np.full(ranking.used, np.nan)
        self.is_volcano = bool(np.isfinite(values).mean() >= 0.5)
        if effect and self.is_volcano:
            edge = float(np.abs(values[np.isfinite(values)]).max()) or 1.0
            self.x = np.clip(values, -1.05 * edge, 1.05 * edge)  # an infinite fold change goes at the edge
            self._x_axis = Axis(f"Raw {effect.label}", limits=(-1.15 * edge, 1.15 * edge))
        else:
            self.x, rows = ranking.rows + 1.0, len(ranking.study.z) + 1
            self._x_axis = Axis("Row in your file", limits=(-0.03 * rows, 1.03 * rows))
        self.y = -log10_p(ranking.z)
        top = max(float(self.y[0]), 2.0)
        self._y_axis = Axis("−log10 p", limits=(-0.02 * top, 1.1 * top))
        self._low, high = np.array([self._x_axis.limits, self._y_axis.limits], float).T
        self._extent = high - self._low

        placed = np.flatnonzero(~np.isnan(self.x))
        x, y = self._unit_square(placed).T
        self._drawn = np.union1d(placed[:_ALWAYS_DRAWN], placed[thin(x, y, most_points)])
        self._hover = np.array(hover_texts(ranking, self._drawn), object)
        self._placed = len(placed)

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
        ranking, notes = analysis.ranking, []
        chosen_places, found_places = (
            np.sort(places[places >= 0])
            for places in (ranking.places[chosen], ranking.places[chosen[:0] if found is None else found])
        )
        wanted = np.concatenate([chosen_places, np.setdiff1d(np.arange(min(label_top, ranking.used)), chosen_places)])
        wanted = wanted[~np.isnan(self.x[wanted])]
        labels = self._labels(ranking, wanted[:MOST_LABELS])
        marked = np.concatenate([chosen_places, np.setdiff1d(found_places, chosen_places)])

        tier = analysis.tier_of(self._drawn)
        styles = [(one.name, one.colour, "dot" if one.passes_fdr else "ring") for one in analysis.tiers]
        layers: list[Layer] = []
        for index, (name, colour, marker) in reversed(list(enumerate([*styles, ("Not selected", GREY, "dot")]))):
            if len(places := self._drawn[tier == index]):
                hover, rows = self._hover[tier == index].tolist(), ranking.rows[places]
                layers.append(Points(self.x[places], self.y[places], colour, name, 5, marker, hover, rows))  # type: ignore[arg-type]
        layers += [Guide("y", -float(log10_p(one.cut_off)), one.colour) for one in analysis.all_lists if one.size]
        if len(shown := marked[:MOST_MARKED]):
            hover, rows = hover_texts(ranking, shown), ranking.rows[shown]
            layers.append(Points(self.x[shown], self.y[shown], HIGHLIGHT, "Chosen genes", 9, "diamond", hover, rows))

        if len(self._drawn) < self._placed:
            notes.append(f"Thinned where points overlap: {len(self._drawn):,} of {self._placed:,} are drawn.")
        if self._placed < ranking.used:
            notes.append(f"Not drawn, for want of an effect: {counted(ranking.used - self._placed, 'row')}.")
        if len(marked) > MOST_MARKED:
            notes.append(f"The strongest {MOST_MARKED:,} of your {len(marked):,} genes are marked.")
        if len(labels) < len(wanted):
            notes.append(f"There is room for {len(labels)} of {len(wanted):,} labels.")
        title = "Volcano plot" if self.is_volcano else "Strength of each gene"
        return Chart("volcano", title, self._x_axis, self._y_axis, layers, labels, " ".join(notes), height=480)

    def _labels(self, ranking: Ranking, places: Ints) -> list[Label]:
        texts = [shortened(name, _LABEL_LENGTH) for name in row_names(ranking.study, ranking.rows[places])]
        centres = place_labels(self._unit_square(places), [len(text) for text in texts])
        return [
            Label(text, (self.x[place], self.y[place]), tuple(self._low + self._extent * centre))
            for text, place, centre in zip(texts, places, centres, strict=True)
            if centre
        ]
