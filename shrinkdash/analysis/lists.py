"""Lists of genes. Every rule is a cut-off on |z|, and a least fold change may then thin the list."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.rule import Rule
from shrinkdash.common.arrays import Ints, Mask
from shrinkdash.inputs.tails import p_from_z, z_from_log_p
from shrinkdash.model.fitting import Fit
from shrinkdash.refusal import Refusal

YARDSTICK = "bh"
YARDSTICK_RATE = 0.05
YARDSTICK_COLOUR = "#CC79A7"


@dataclass(frozen=True, eq=False)
class GeneList:
    key: str
    label: str
    colour: str
    criterion: str  # completes "genes with …"
    ranking: Ranking
    cut_off: float  # the |z| that a gene needs
    reach: int  # how many tests pass the cut-off
    least_effect: float
    fit: Fit | None = None

    def holds(self, places: Ints) -> Mask:
        held = (places >= 0) & (places < self.reach)
        if self.least_effect and (effect := self.ranking.study.effect):
            held &= np.abs(effect.values[self.ranking.rows[places]]) >= self.least_effect
        return held

    @cached_property
    def places(self) -> Ints:
        return np.flatnonzero(self.holds(np.arange(self.reach)))

    @property
    def size(self) -> int:
        return len(self.places)

    @cached_property
    def up_and_down(self) -> tuple[Ints, Ints] | None:
        """Rows, strongest first, where the tests have a direction."""
        if not self.ranking.study.signed:
            return None
        rows = self.ranking.rows[self.places]
        sign = self.ranking.directions(rows)
        return rows[sign > 0], rows[sign < 0]

    @property
    def fdr(self) -> float | None:
        """The largest q-value in the list, before any fold-change filter."""
        return float(self.ranking.q[self.reach - 1]) if self.size else None

    @property
    def by_chance(self) -> float:
        """How many tests would pass the cut-off if no gene changed."""
        return self.ranking.study.total_tests * float(p_from_z(self.cut_off))

    @property
    def runs_off_table(self) -> bool:
        """Whether tests that a partial table leaves out could pass too."""
        return self.ranking.is_partial and self.cut_off < abs(self.ranking.z[-1])


def _least_effect(ranking: Ranking, rule: Rule) -> float:
    if rule.min_fold_change == 1:
        return 0.0
    effect = ranking.study.effect
    if effect is None or effect.log_base is None:
        raise Refusal(
            "This table has no fold changes to filter on.",
            setting="min_fold_change",
            flags="Leave out --min-fold-change, or name them with --effect-column and --effect-scale.",
        )
    return math.log(rule.min_fold_change, effect.log_base) * (1 - 1e-12)  # exactly twofold passes a least of 2


def _at_fdr(ranking: Ranking, rate: float) -> tuple[str, float, int]:
    reach = ranking.count_at_fdr(rate)
    # The step-up threshold at the last rank that passed, or the one that the best gene missed.
    cut_off = float(z_from_log_p(math.log(rate) + math.log(max(reach, 1) / ranking.study.total_tests)))
    return f"a false discovery rate of at most {100 * rate:g}%", cut_off, reach


def yardstick(ranking: Ranking, rule: Rule) -> GeneList:
    criterion, cut_off, reach = _at_fdr(ranking, YARDSTICK_RATE)
    least = _least_effect(ranking, rule)
    return GeneList(YARDSTICK, "Benjamini–Hochberg", YARDSTICK_COLOUR, criterion, ranking, cut_off, reach, least)


def select(key: str, fit: Fit, ranking: Ranking, rule: Rule) -> GeneList:
    if rule.rule == "fdr":
        criterion, cut_off, reach = _at_fdr(ranking, rule.fdr)
    elif rule.rule == "top":
        cut_off = float(abs(ranking.z[min(rule.top, ranking.used) - 1]))
        if rule.top > ranking.used and ranking.is_partial:
            cut_off = np.nextafter(cut_off, 0)  # the list goes on past the table's end
        reach = ranking.count_above(np.nextafter(cut_off, -np.inf))
        criterion = f"a place in the top {rule.top:,}" + (", ties included" if reach > rule.top else "")
    else:
        if rule.rule == "interval":
            criterion = f"a {100 * rule.interval:g}% credible interval that excludes zero"
            cut_off = fit.sign_cut_off((1 - rule.interval) / 2)
        elif fit.null_share is None:
            criterion = f"a shrinkage coefficient above {rule.coefficient:g}"
            cut_off = fit.cut_off(lambda posterior: posterior.coefficient > rule.coefficient)
        else:
            criterion = f"a local false sign rate under {100 * rule.lfsr:g}%"
            cut_off = fit.sign_cut_off(rule.lfsr)
        reach = ranking.count_above(cut_off)
    label, colour, least = fit.prior.label, fit.prior.colour, _least_effect(ranking, rule)
    return GeneList(key, label, colour, criterion, ranking, max(cut_off, 0), reach, least, fit)
