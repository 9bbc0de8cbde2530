"""The volcano plot. A table without effects is drawn along its rows instead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import recommended_first
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.text import counted, probability, shortened
from shrinkdash.figures.chart import DOWN, FAINT, HIGHLIGHT, UP, Axis, Chart, Guide, Label, Layer, Points
from shrinkdash.figures.placing import place_labels, thin
from shrinkdash.genes.index import gene_index
from shrinkdash.genes.naming import brief, row_names
from shrinkdash.inputs.study import Study
from shrinkdash.wording.summary import up_means

Style = tuple[str, str, str]  # a name, a colour and a marker
Colouring = Callable[[Analysis, Ints], tuple[list[Style], Ints]]  # the styles, and each place's among them


@dataclass(frozen=True)
class Medium:
    most_points: int
    letter: tuple[float, float]  # a letter's width and height, as shares of the plot's
    hovers: bool = False


SCREEN = Medium(1500, (7.6 / 560, 15 / 300), hovers=True)  # the narrowest plot; in a wider one, labels only move apart
PRINT = Medium(60_000, (5.8 / 430, 10.5 / 270))
REPORT = Medium(5000, PRINT.letter)
MOST_MARKED = 4000
MOST_LABELS = 50
_TOP_DRAWN, _DRAWN_OF_TIER = 200, 20
_LABEL_LENGTH = 18
_ROWS_PER_LABEL = 100  # looked through for the top genes, since each may have many probes
_TALLEST_PLAIN = 30  # a taller plot would flatten the genes near the cut-offs, so it gets a square-root scale


def hover_texts(ranking: Ranking, places: Ints) -> list[str]:
    pairs = zip(row_names(ranking.study, ranking.rows[places]), log10_p(ranking.z[places]), strict=True)
    return [f"{shortened(name, 60)}: p = {probability(log_p)}" for name, log_p in pairs]


def _by_tier(analysis: Analysis, places: Ints) -> tuple[list[Style], Ints]:
    styles = [(one.name, one.colour, "dot" if one.passes_fdr else "ring") for one in analysis.tiers]
    return [*styles, ("Not selected", FAINT, "dot")], analysis.tier_of(places)


def _by_direction(analysis: Analysis, places: Ints) -> tuple[list[Style], Ints]:
    listed, ranking = analysis.recommended, analysis.ranking
    up, down = map(len, listed.up_and_down) if listed.up_and_down else (0, 0)
    sign = ranking.directions(ranking.rows[places]) if listed.up_and_down else np.zeros(len(places))
    rest = f"{'No direction' if listed.up_and_down else 'Recommended'} ({listed.size - up - down:,})"
    styles = [(f"Up ({up:,})", UP), (f"Down ({down:,})", DOWN), (rest, listed.colour), ("Not recommended", FAINT)]
    kinds = np.select([~listed.holds(places), sign > 0, sign < 0], [3, 0, 1], 2)
    return [(*style, "dot") for style in styles], kinds


def effect_title(study: Study, measure: str) -> str:
    """With what each end of the axis means, where the sides are known."""
    if not (study.signed and study.sides):
        return measure
    up, down = (shortened(side, _LABEL_LENGTH) for side in study.sides)
    return f"← higher in {down}    |    {measure}    |    higher in {up} →"


class Volcano:
    """Where each test lies, by place. No setting changes that, so one of these serves every redraw."""

    def __init__(self, ranking: Ranking, medium: Medium) -> None:
        self._letter = medium.letter
        effect = ranking.study.effect
        values = effect.values[ranking.rows] if effect else np.full(ranking.used, np.nan)
        self._title, self._has_infinite = "Strength of each gene", False
        self._has_effects = bool(np.isfinite(values).mean() >= 0.5)
        if effect and self._has_effects:
            edge = min(float(np.abs(values[np.isfinite(values)]).max()) or 1.0, 1e300)
            self.x = np.clip(values, -1.08 * edge, 1.08 * edge)
            self._title, title = "Volcano plot", effect_title(ranking.study, f"Raw {effect.label}")
            self._x_axis = Axis(title, limits=(-1.15 * edge, 1.15 * edge))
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
        self._hover: dict[int, str] | None = {} if medium.hovers else None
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

    def chart(
        self,
        analysis: Analysis,
        label_top: int,
        chosen: Ints,
        found: Ints | None = None,
        *,
        tiers: bool = False,
        gene_set: str = "",
    ) -> Chart:
        """`chosen` rows are marked and labelled, and `found` rows marked.

        Where `found` are the rows of a named `gene_set`, the top genes that get labels are its own.
        """
        ranking = analysis.ranking
        first = self._drawable(ranking.places[chosen])
        others = first[:0] if found is None else self._drawable(ranking.places[found])
        marked = np.append(first, np.setdiff1d(others, first))
        top = ranking.rows[others] if gene_set else recommended_first(analysis)
        wanted = self._to_label(ranking, first, top[: _ROWS_PER_LABEL * label_top], label_top)
        if (labelled := wanted[:MOST_LABELS].tolist()) != self._last_labels[0]:
            self._last_labels = labelled, self._labels(ranking, wanted[:MOST_LABELS])
        labels = self._last_labels[1]

        lists = analysis.all_lists if tiers else [analysis.recommended]
        ends = [one.places[-_DRAWN_OF_TIER:] for one in lists]  # a thin tier could otherwise lose all its points
        drawn = self._drawable(np.concatenate([self._thinned, *ends, wanted[:MOST_LABELS], marked[:MOST_MARKED]]))
        colouring = _by_tier if tiers else _by_direction
        layers: list[Layer] = [*self._coloured(analysis, drawn, colouring, named=True), *self._guides(lists, tiers)]
        if len(shown := marked[:MOST_MARKED]):
            name = shortened(gene_set, 40) or "Chosen genes"
            size = 10 if len(shown) <= MOST_LABELS else 8
            layers.append(self._points(ranking, shown, HIGHLIGHT, name=name, size=size, marker="diamond"))
            layers += self._coloured(analysis, shown[:MOST_LABELS], colouring, named=False)

        omitted = []
        if self._has_infinite:
            omitted.append("Infinite fold changes are drawn at the edges.")
        if len(drawn) < self._placed:
            omitted.append(f"Thinned where crowded: {len(drawn):,} of {self._placed:,} are drawn.")
        if self._placed < ranking.used:
            omitted.append(f"Not drawn, for want of an effect: {counted(ranking.used - self._placed, 'row')}.")
        if len(marked) > MOST_MARKED:
            omitted.append(f"The strongest {MOST_MARKED:,} of your {len(marked):,} genes are marked.")
        if len(labels) < len(wanted):
            omitted.append(
                f"There is room for {len(labels)} of {len(wanted):,} labels (never more than {MOST_LABELS})."
            )
        note = "Dotted lines are the cut-offs." if any(one.size for one in lists) else ""
        axes, direction = (self._x_axis, self._y_axis), up_means(ranking.study)
        return Chart("volcano", self._title, *axes, layers, labels, note, 420, " ".join(omitted), direction)

    def _to_label(self, ranking: Ranking, chosen: Ints, top: Ints, count: int) -> Ints:
        """The places of the chosen genes and then of `count` top genes. Each gene comes once."""
        once = gene_index(ranking.study).without_repeats
        top = once(top[~np.isnan(self.x[ranking.places[top]])])[:count]
        return ranking.places[once(np.append(ranking.rows[chosen], top[~np.isin(ranking.places[top], chosen)]))]

    def _guides(self, lists: Sequence[GeneList], in_colour: bool) -> list[Guide]:
        guides = [
            Guide("y", float(self._height(one.cut_off)), *((one.colour, f"{one.label} cut-off") if in_colour else ()))
            for one in lists
            if one.size
        ]
        least = lists[0].least_effect if guides and self._has_effects else 0
        return guides + [Guide("x", sign * least) for sign in (-1, 1) if least]

    def _drawable(self, places: Ints) -> Ints:
        return np.unique(places[(places >= 0) & ~np.isnan(self.x[places])])

    def _points(self, ranking: Ranking, places: Ints, colour: str, **look: Any) -> Points:
        hover = None
        if (texts := self._hover) is not None:
            if new := [place for place in places.tolist() if place not in texts]:
                texts.update(zip(new, hover_texts(ranking, np.array(new)), strict=True))
            hover = [texts[place] for place in places.tolist()]
        return Points(self.x[places], self.y[places], colour, hover=hover, rows=ranking.rows[places], **look)

    def _coloured(self, analysis: Analysis, places: Ints, colouring: Colouring, *, named: bool) -> list[Points]:
        """The last style is for genes in no list. It is drawn first, and so lies underneath."""
        styles, kinds = colouring(analysis, places)
        return [
            self._points(analysis.ranking, places[kinds == index], colour, name=name * named, size=5, marker=marker)
            for index, (name, colour, marker) in reversed(list(enumerate(styles)))
            if (kinds == index).any()
        ]

    def _labels(self, ranking: Ranking, places: Ints) -> list[Label]:
        texts = [brief(name, _LABEL_LENGTH) for name in row_names(ranking.study, ranking.rows[places])]
        crowd = self._unit_square(self._thinned)
        centres = place_labels(self._unit_square(places), list(map(len, texts)), crowd, self._letter)
        return [
            Label(text, (self.x[place], self.y[place]), tuple(self._low + self._extent * centre))
            for text, place, centre in zip(texts, places, centres, strict=True)
            if centre
        ]
