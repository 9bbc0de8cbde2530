"""How each list, and each prior's shrunken effects, hold up in a second set of samples."""

from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.effects import effect_scale
from shrinkdash.analysis.lists import GeneList, select
from shrinkdash.common.arrays import Floats, Ints, log_spaced
from shrinkdash.replication.chances import chance_to_replicate

RAW, NO_CHANGE = "raw", "no_change"
_CURVE_POINTS = 60


@dataclass(frozen=True, eq=False)
class Retest:
    """The second test of each of the first study's rows."""

    verdict: Floats  # 1 for significantly up, −1 for down, 0 for neither, NaN where there is none
    effect: Floats | None  # on the scale of the first study's, where the two have a common one
    precision: float | None  # the first study's standard error over the second's, where that is known


@dataclass(frozen=True)
class Tally:
    """Counts of genes, which add up over splits."""

    listed: float
    retested: float
    replicated: float
    predicted: float  # NaN where nothing predicts it
    by_chance: float  # for genes picked at random, and called up or down as often as the list's are

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    def share(self, count: float) -> float:
        return count / self.retested if self.retested else np.nan


@dataclass(frozen=True, eq=False)
class Score:
    rounds: int
    lists: dict[str, Tally]
    lengths: Ints
    curve: Floats  # retested, replicated and by chance × the top of the ranking at each of `lengths`
    squares: dict[str, float]  # how far each estimate is from the second effects; empty without a common scale

    def __add__(self, other: Self) -> "Score":
        lists = {key: tally + other.lists[key] for key, tally in self.lists.items()}
        squares = {key: total + other.squares[key] for key, total in self.squares.items()}
        return Score(self.rounds + other.rounds, lists, self.lengths, self.curve + other.curve, squares)

    @property
    def errors(self) -> dict[str, float]:
        """Each estimate's squared error, as a share of that from predicting no change."""
        none = self.squares.get(NO_CHANGE)
        return {key: total / none for key, total in self.squares.items() if key != NO_CHANGE} if none else {}


def compared_lists(analysis: Analysis) -> list[GeneList]:
    """The same ones whichever prior is advised, so that they add up over splits."""
    ranking, rule = analysis.ranking, analysis.rule
    own = [analysis.lists.get(key) or select(key, analysis.fit(key), ranking, rule) for key in analysis.advice.errors]
    return [analysis.recommended, *own, analysis.bh]


def score(analysis: Analysis, retest: Retest) -> Score:
    ranking = analysis.ranking
    signs, verdicts = ranking.directions(ranking.rows), retest.verdict[ranking.rows]
    retested = np.isfinite(verdicts) & (signs != 0)
    up, down = (np.count_nonzero(verdicts[retested] == sign) / max(retested.sum(), 1) for sign in (1, -1))
    by_place = np.array([retested, retested & (verdicts == signs), retested * np.where(signs > 0, up, down)])

    tallies = {}
    for one in compared_lists(analysis):
        places = one.places[retested[one.places]]
        predicted = np.nan
        if one.fit and retest.precision:
            predicted = chance_to_replicate(one.fit, places, retest.precision).sum() if len(places) else 0
        tested, replicated, by_chance = by_place[:, places].sum(axis=1)
        tallies[one.key] = Tally(one.size, tested, replicated, predicted, by_chance)
    lengths = log_spaced(len(analysis.study.z), _CURVE_POINTS)
    curve = by_place.cumsum(axis=1)[:, np.minimum(lengths, ranking.used) - 1]
    return Score(1, tallies, lengths, curve, _squares(analysis, retest))


def _squares(analysis: Analysis, retest: Retest) -> dict[str, float]:
    ranking = analysis.ranking
    scale = effect_scale(ranking, ranking.rows)
    if scale is None or analysis.study.effect is None or retest.effect is None:
        return {}
    second = retest.effect[ranking.rows]
    known = np.isfinite(second + scale.whole)
    estimates = {key: analysis.fit(key).coefficient * scale.whole for key in analysis.advice.errors}
    estimates |= {RAW: analysis.study.effect.values[ranking.rows], NO_CHANGE: np.zeros(ranking.used)}
    return {key: float(np.square((values - second)[known]).sum()) for key, values in estimates.items()}
