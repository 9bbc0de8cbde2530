"""Lists of genes. Every rule is a cut-off on |z|, and a least fold change may then thin the list."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.analysis.effects import least_effect
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.rule import BH, BH_LABEL, Rule
from shrinkdash.common.arrays import Ints, Mask
from shrinkdash.inputs.tails import p_from_z, z_from_log_p
from shrinkdash.model.fitting import Fit
from shrinkdash.model.selection import criterion_for

BH_RATE = 0.05
_BH_COLOUR = "#CC79A7"


@dataclass(frozen=True, eq=False)
class GeneList:
    key: str
    label: str
    colour: str
    criterion: str  # completes "genes with …"
    ranking: Ranking
    cut_off: float  # the |z| that a gene needs
    passing: int  # how many tests pass the cut-off, before any least fold change
    least_effect: float
    fit: Fit | None = None
    most_fdr: float = 1.0  # the rate that the list was cut at, which rounding must not take its own above
    large_enough: Mask | None = None  # for each test that passes, whether its true fold change is surely large enough

    def holds(self, places: Ints) -> Mask:
        held = (places >= 0) & (places < self.passing)
        if self.large_enough is not None:
            held[held] = self.large_enough[places[held]]
        if self.least_effect and (effect := self.ranking.study.effect):
            held &= np.abs(effect.values[self.ranking.rows[places]]) >= self.least_effect
        return held

    @cached_property
    def places(self) -> Ints:
        return np.flatnonzero(self.holds(np.arange(self.passing)))

    @property
    def rows(self) -> Ints:
        """Strongest first."""
        return self.ranking.rows[self.places]

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def is_filtered(self) -> bool:
        return bool(self.least_effect) or self.large_enough is not None

    @cached_property
    def up_and_down(self) -> tuple[Ints, Ints] | None:
        """Rows, strongest first, where the tests have a direction."""
        if not self.ranking.study.signed:
            return None
        rows = self.rows
        sign = self.ranking.directions(rows)
        return rows[sign > 0], rows[sign < 0]

    @property
    def fdr(self) -> float | None:
        """The tests that chance would pass, as a share of those that do pass. It precedes any fold-change filter."""
        return min(self.by_chance / self.passing, self.most_fdr) if self.size else None

    @property
    def by_chance(self) -> float:
        """How many tests would be listed if no gene changed. A list that runs off the table stops where that does."""
        edge = abs(self.ranking.z[-1]) if self.runs_off_table else self.cut_off
        return self.ranking.study.total_tests * float(p_from_z(edge))

    @property
    def runs_off_table(self) -> bool:
        """Whether tests that a partial table leaves out could pass too."""
        return self.ranking.is_partial and self.cut_off < abs(self.ranking.z[-1])


def step_up_cut_off(ranking: Ranking, rate: float, passing: int) -> float:
    """Benjamini–Hochberg's threshold at the last rank that passed, or the one that the best gene missed."""
    return float(z_from_log_p(math.log(rate) + math.log(max(passing, 1) / ranking.study.total_tests)))


def fdr_criterion(rate: float) -> str:
    return f"a false discovery rate of at most {100 * rate:g}%"


def bh_list(ranking: Ranking, rule: Rule, rate: float = BH_RATE) -> GeneList:
    passing, least = ranking.count_at_fdr(rate), least_effect(ranking, rule.min_fold_change, "min_fold_change")
    cut_off = step_up_cut_off(ranking, rate, passing)
    return GeneList(BH, BH_LABEL, _BH_COLOUR, fdr_criterion(rate), ranking, cut_off, passing, least, most_fdr=rate)


def _top(ranking: Ranking, top: int) -> tuple[float, int]:
    """The cut-off lies midway to the next gene, as the last one's own p would understate the error rate."""
    last = float(abs(ranking.z[min(top, ranking.used) - 1]))
    passing = ranking.count_above(np.nextafter(last, -np.inf))
    if passing < ranking.used:
        return (last + float(abs(ranking.z[passing]))) / 2, passing
    goes_on = top > ranking.used and ranking.is_partial
    return float(np.nextafter(last, 0)) if goes_on else last, passing


def select(key: str, fit: Fit, ranking: Ranking, rule: Rule) -> GeneList:
    most_fdr = 1.0
    if rule.rule == "fdr":
        criterion, passing, most_fdr = fdr_criterion(rule.fdr), ranking.count_at_fdr(rule.fdr), rule.fdr
        cut_off = step_up_cut_off(ranking, rule.fdr, passing)
    elif rule.rule == "top":
        cut_off, passing = _top(ranking, rule.top)
        criterion = f"a place in the top {rule.top:,}" + (", ties included" if passing > rule.top else "")
    else:
        if rule.rule == "interval":
            criterion = f"a {100 * rule.interval:g}% credible interval that excludes zero"
            cut_off = fit.sign_cut_off((1 - rule.interval) / 2)
        else:
            own = criterion_for(fit.prior, vars(rule))
            criterion, cut_off = own.words, own.cut_off(fit)
        passing = ranking.count_above(cut_off)
    label, colour = fit.prior.label, fit.prior.colour
    least = least_effect(ranking, rule.min_fold_change, "min_fold_change")
    return GeneList(key, label, colour, criterion, ranking, max(cut_off, 0), passing, least, fit, most_fdr)
