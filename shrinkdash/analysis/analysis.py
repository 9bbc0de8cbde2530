"""The recommended list, and the priors' own lists side by side with Benjamini–Hochberg's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.analysis.lists import BH_RATE, GeneList, bh_list, select
from shrinkdash.analysis.model_settings import Model
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.recommended import outcome, recommend
from shrinkdash.analysis.rule import BH, Rule
from shrinkdash.analysis.source import Source
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import joined
from shrinkdash.model.fitting import Fit
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import MAIN_PRIORS, PRIORS


@dataclass(frozen=True)
class Tier:
    """The genes between two neighbouring cut-offs."""

    name: str
    colour: str
    passes_fdr: bool
    end: int  # the place after its last
    size: int
    cut_off: float
    fdr: float  # of this tier together with those above it


class Analysis:
    """Cheap to make: the ranking holds the fits and the advice, so another rule never refits."""

    def __init__(self, source: Source, ranking: Ranking, model: Model, rule: Rule) -> None:
        self.source, self.ranking, self.model, self.rule = source, ranking, model, rule
        self.study = ranking.study
        chosen = [rule.recommended_prior] if rule.recommended_prior in PRIORS else []
        weighed = [key for key in PRIORS if key in (*MAIN_PRIORS, *model.priors, *chosen)]
        self.advice = ranking.advise(tuple((key, self._prior(key)) for key in weighed))
        self.recommended_prior = chosen[0] if chosen else self.advice.prior  # gives the recommended effects

        # Those asked for come first, so that the advice never moves a column of theirs.
        self.fits = {key: self.fit(key) for key in (*model.priors, self.advice.prior, self.recommended_prior)}
        self.lists = {key: select(key, fit, ranking, rule) for key, fit in self.fits.items()}
        self.bh = bh_list(ranking, rule)
        by_bh = rule.recommended_prior == BH
        selection = bh_list(ranking, rule, rule.recommended_fdr) if by_bh else self.lists[self.recommended_prior]
        self.recommended = recommend(selection, self.fits[self.recommended_prior], rule)
        self.outcome = outcome(self.recommended, rule)

    def _prior(self, key: str) -> Prior:
        """The settings are for the priors that were asked for; any other keeps its defaults."""
        return (self.model if key in self.model.priors else Model()).prior(key)

    def fit(self, key: str) -> Fit:
        """Any prior's fit, shown or not. Its genes are in the ranking's order."""
        return self.ranking.fit(self._prior(key))

    @property
    def leading_first(self) -> list[str]:
        """The priors shown, from the one whose effects are recommended."""
        return sorted(self.fits, key=lambda key: key != self.recommended_prior)

    @property
    def all_lists(self) -> list[GeneList]:
        """Each prior's own, then Benjamini–Hochberg's."""
        return [*self.lists.values(), self.bh]

    @property
    def broadest(self) -> GeneList:
        """Lists are nested, so this one holds every gene that any prior shown selects."""
        return max(self.lists.values(), key=lambda gene_list: gene_list.passing)

    @property
    def selected(self) -> GeneList:
        """The genes that any of the priors that were asked for selects."""
        return max((self.lists[key] for key in self.model.priors), key=lambda gene_list: gene_list.passing)

    @cached_property
    def tiers(self) -> list[Tier]:
        tiers: list[Tier] = []
        above = 0
        lists = sorted(self.all_lists, key=lambda gene_list: (gene_list.passing, -gene_list.cut_off))
        for edge in lists:
            if edge.size == above:
                continue
            priors = [one for one in lists if one is not self.bh and one.passing >= edge.passing]
            passes = self.bh.passing >= edge.passing
            name = f"{self._who(priors)}, {'passes' if passes else 'fails'} {BH_RATE:.0%} FDR"
            colour = (priors[0] if priors else self.bh).colour
            tiers.append(Tier(name, colour, passes, edge.passing, edge.size - above, edge.cut_off, edge.fdr or 0.0))
            above = edge.size
        return tiers

    def tier_of(self, places: Ints) -> Ints:
        """Each place's index in `tiers`, or their number for a gene in no list."""
        listed = self.broadest.holds(places) | self.bh.holds(places)
        return np.where(listed, np.searchsorted([tier.end for tier in self.tiers], places, "right"), len(self.tiers))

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
