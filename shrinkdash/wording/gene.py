"""One gene: why it is in a list or not, its posterior, and its rank."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.text import joined, shortened
from shrinkdash.genes.naming import row_names
from shrinkdash.model.fitting import Fit
from shrinkdash.wording.summary import p_text

BIN_WIDTH = 0.1
RANKED_AT_ONCE = 12_000  # larger tables are ranked on request
_RANK_VALUES = 200_000_000


def _effect_fault(ranking: Ranking, place: int) -> str:
    effect = ranking.study.effect
    if effect is None or np.isnan(value := effect.values[ranking.rows[place]]):
        return "it has no fold change"
    return f"its raw {effect.label} of {value:.2f} is under your least fold change"


def verdict(gene_list: GeneList, place: int) -> str:
    ranking = gene_list.ranking
    own, needed = p_text(ranking.z[place]), gene_list.cut_off
    if place < gene_list.reach:
        if gene_list.holds(np.array([place]))[0]:
            return f"Selected: its p of {own} is within the cut-off of {p_text(needed)}."
        return f"Not selected: its p of {own} passes, but {_effect_fault(ranking, place)}."
    if not math.isfinite(needed):
        return "Not selected: this prior finds no signal in the data, so no p would do."
    if ranking.study.at_least[ranking.rows[place]]:
        return f"Not selected, but the file only shows that p is under {own}; it needed {p_text(needed)}."
    return f"Not selected: its p is {own}, and it needed about {p_text(needed)} or less (|z| above {needed:.2f})."


def standing(analysis: Analysis, rows: Ints) -> str:
    """How these genes fare, in a line."""
    places, broadest = analysis.ranking.places[rows], analysis.broadest
    if len(rows) != 1:
        return f"Selected by a prior: {np.count_nonzero(broadest.holds(places)):,}."
    name = shortened(row_names(analysis.study, rows)[0], 40)
    if holders := [one.label for one in analysis.lists.values() if one.holds(places)[0]]:
        return f"{name} is selected by {joined(holders)}. More is under the table."
    return f"{name}. " + (description(analysis, rows[0]) if places[0] < 0 else verdict(broadest, places[0]))


def description(analysis: Analysis, row: int) -> str:
    study, ranking = analysis.study, analysis.ranking
    place = int(ranking.places[row])
    if place < 0:
        return f"This row was not used: {study.notes[row]}"
    z = ranking.z[place]
    parts = [f"Rank {place + 1:,} of {study.total_tests:,}", f"p = {p_text(z)}"]
    parts.append(f"z = {z:.2f}" if study.signed else f"|z| = {z:.2f}")
    if study.effect and not np.isnan(study.effect.values[row]):
        parts.append(f"raw {study.effect.label} {study.effect.values[row]:.2f}")
    return " · ".join(filter(None, [*parts, study.notes[row]]))


def posterior_bins(fit: Fit, z: float) -> tuple[Floats, Floats]:
    """Edges in θ and the exact probability between each pair. Zero is at the middle of a bin."""
    low, high = (z - 4, z + 4) if abs(z) > 20 else (min(z - 3.5, -1.5), max(z + 3.5, 1.5))
    edges = (np.floor(low / BIN_WIDTH) + np.arange(round((high - low) / BIN_WIDTH) + 2) - 0.5) * BIN_WIDTH
    return edges, np.maximum(np.diff(fit.at(np.full(len(edges), z)).cdf(edges)), 0)


def rank_draw_count(tests: int) -> int:
    return int(np.clip(_RANK_VALUES // tests, 100, 1000))


def rank_draws(fit: Fit, place: int) -> Iterator[Ints]:
    """Batches of the gene's rank by |θ| in seeded joint draws. Ties, as at zero, are broken at random."""
    rng = np.random.default_rng(0)
    for batch in fit.draws(rank_draw_count(len(fit.z)), rng):
        sizes = np.abs(batch.theta)
        own = sizes[:, place, None]
        yield 1 + (sizes > own).sum(axis=1) + rng.integers((sizes == own).sum(axis=1))


@dataclass(frozen=True, eq=False)
class Ranks:
    draws: Ints

    def interval(self, level: float) -> tuple[int, int]:
        low, high = np.quantile(self.draws, [(1 - level) / 2, (1 + level) / 2], method="inverted_cdf")
        return int(low), int(high)

    def chance_in_top(self, count: int) -> float:
        return float(np.mean(self.draws <= count))
