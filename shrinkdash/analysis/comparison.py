"""The priors' lists side by side, with Benjamini–Hochberg's as the yardstick."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.analysis.lists import YARDSTICK_RATE, GeneList, select, yardstick
from shrinkdash.analysis.model_settings import Model
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.rule import Rule
from shrinkdash.analysis.source import Source
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import joined
from shrinkdash.model.fitting import Fit


@dataclass(frozen=True)
class Tier:
    """The genes between two neighbouring cut-offs."""

    name: str
    colour: str
    passes_fdr: bool
    reach: int  # the place after its last
    size: int
    cut_off: float
    fdr: float  # of this tier together with those above it


class Analysis:
    """Cheap to make: the ranking holds the fits, so another rule never refits."""

    def __init__(self, source: Source, ranking: Ranking, model: Model, rule: Rule) -> None:
        self.source, self.ranking, self.model, self.rule = source, ranking, model, rule
        self.study = ranking.study
        self.fits = {key: self.fit(key) for key in model.priors}
        self.lists = {key: select(key, fit, ranking, rule) for key, fit in self.fits.items()}
        self.yardstick = yardstick(ranking, rule)

    def fit(self, key: str) -> Fit:
        """Any prior's fit, shown or not. Its genes are in the ranking's order."""
        return self.ranking.fit(self.model.prior(key))

    @property
    def all_lists(self) -> list[GeneList]:
        return [*self.lists.values(), self.yardstick]

    @property
    def broadest(self) -> GeneList:
        """Lists are nested, so this one holds every gene that any prior selects."""
        return max(self.lists.values(), key=lambda gene_list: gene_list.reach)

    @cached_property
    def tiers(self) -> list[Tier]:
        tiers: list[Tier] = []
        above = 0
        for edge in sorted(self.all_lists, key=lambda gene_list: gene_list.reach):
            if edge.size == above:
                continue
            priors = sorted((one for one in self.lists.values() if one.reach >= edge.reach), key=lambda one: one.reach)
            passes = self.yardstick.reach >= edge.reach
            name = f"{self._who(priors)}, {'passes' if passes else 'fails'} {YARDSTICK_RATE:.0%} FDR"
            colour = (priors[0] if priors else self.yardstick).colour
            tiers.append(Tier(name, colour, passes, edge.reach, edge.size - above, edge.cut_off, edge.fdr or 0.0))
            above = edge.size
        return tiers

    def tier_of(self, places: Ints) -> Ints:
        """Each place's index in `tiers`, or their number for a gene in no list."""
        listed = self.broadest.holds(places) | self.yardstick.holds(places)
        return np.where(listed, np.searchsorted([tier.reach for tier in self.tiers], places, "right"), len(self.tiers))

    def _who(self, priors: list[GeneList]) -> str:
        shown = len(self.lists)
        if not priors:
            return "Neither prior" if shown == 2 else "No prior"
        if len(priors) < shown:
            return joined([one.label for one in priors]) + " only"
        return {1: priors[0].label, 2: "Both priors"}.get(shown, "Every prior")


def analyse(source: Source, model: Model | None = None, rule: Rule | None = None) -> Analysis:
    model = model or Model()
    return Analysis(source, Ranking(source.study, model.null), model, rule or Rule())
