"""The one list to act on: a prior's selection, cut at a false discovery rate."""

from dataclasses import replace
from enum import Enum, auto

import numpy as np

from shrinkdash.analysis.effects import chance_of_effect, least_effect
from shrinkdash.analysis.lists import GeneList, fdr_criterion, step_up_cut_off
from shrinkdash.analysis.rule import BH, Rule
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.model.fitting import Fit

RECOMMENDED = "recommended"


class Outcome(Enum):
    LISTED = auto()
    TOO_SMALL = auto()  # genes pass, but none has the least fold change
    ONLY_BH = auto()  # the prior passes nothing at this rate, but Benjamini–Hochberg does
    NOTHING = auto()  # nothing stands out from chance


def _longest_at_rate(selection: GeneList, rate: float) -> int:
    """Benjamini–Hochberg's step-up, within the selection.

    A q-value would not do: it can be low on the strength of weaker genes that the selection leaves out.
    """
    ranking = selection.ranking
    passed = ranking.count_at_fdr(rate)
    if passed <= selection.passing:
        return passed
    ranks = np.arange(1, selection.passing + 1)
    within = p_from_z(ranking.z[: selection.passing]) * ranking.study.total_tests / ranks <= rate
    return int(ranks[within].max(initial=0))


def recommend(selection: GeneList, fit: Fit, rule: Rule) -> GeneList:
    """`fit` gives the list's shrunken effects, also when the selection is Benjamini–Hochberg's."""
    ranking, rate = selection.ranking, rule.recommended_fdr
    passing = _longest_at_rate(selection, rate)
    criteria = [fdr_criterion(rate)]
    if selection.key != BH and rule.rule != "fdr":
        criteria.insert(0, selection.criterion)
    large_enough = None
    if least := least_effect(ranking, rule.true_fold_change, "true_fold_change"):
        large_enough = chance_of_effect(ranking, fit, ranking.rows[:passing], least) >= rule.true_fold_chance
    return replace(
        selection,
        key=RECOMMENDED,
        label="Recommended",
        criterion=" and ".join(criteria),
        cut_off=max(selection.cut_off, step_up_cut_off(ranking, rate, passing)),
        passing=passing,
        fit=fit,
        most_fdr=min(rate, selection.most_fdr),
        large_enough=large_enough,
    )


def outcome(recommended: GeneList, rule: Rule) -> Outcome:
    if recommended.passing:
        return Outcome.LISTED if recommended.size else Outcome.TOO_SMALL
    return Outcome.ONLY_BH if recommended.ranking.count_at_fdr(rule.recommended_fdr) else Outcome.NOTHING
