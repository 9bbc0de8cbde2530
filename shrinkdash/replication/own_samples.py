"""A matrix's lists, checked in its own samples: half against half, and with the labels shuffled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.common.arrays import Ints
from shrinkdash.expression.linear_model import Contrast, TTests
from shrinkdash.expression.terms import Terms
from shrinkdash.refusal import Refusal
from shrinkdash.replication.chances import critical_t
from shrinkdash.replication.halves import Splitter
from shrinkdash.replication.scoring import Retest, Score, compared_lists, score

ROUNDS = 200
FEWEST_TO_SPLIT = 4  # a group, as each half needs two to show how much they vary
_SEED = 0


@dataclass(frozen=True, eq=False)
class OwnSamples:
    """The results so far."""

    share_done: float
    splits: Score | None
    lengths: dict[str, int]  # of each list, with the true labels
    shuffled: dict[str, list[int]]  # the same in each shuffle; empty where labels cannot be exchanged

    def as_long(self, key: str) -> int:
        """The shuffles whose list is at least as long as the true one."""
        return sum(length >= self.lengths[key] for length in self.shuffled[key])


def can_split(contrast: Contrast) -> bool:
    terms = contrast.model.terms
    return bool(np.bincount(terms.group)[np.flatnonzero(contrast.weights)].min() >= FEWEST_TO_SPLIT)


def _analysed(analysis: Analysis, tests: TTests) -> Analysis:
    """As if these tests had been the study's, with the advice taken afresh."""
    study = analysis.study
    effect = study.effect and replace(study.effect, values=tests.effect, se=tests.se)
    study = replace(study, z=tests.z, effect=effect, total_tests=int(np.isfinite(tests.z).sum()))
    try:
        ranking = Ranking(study, analysis.model.null)
    except Refusal:  # no null can be estimated from this bulk
        ranking = Ranking(study)
    return Analysis(analysis.source, ranking, analysis.model, analysis.rule)


def _retest(first: TTests, second: TTests) -> Retest:
    freedoms, which = np.unique(second.df, return_inverse=True)
    verdict = np.sign(second.t) * (np.abs(second.t) > critical_t(freedoms)[which])
    precision = np.sqrt(np.nanmean(first.se**2) / np.nanmean(second.se**2))
    return Retest(verdict, second.effect, float(precision))


def _split(analysis: Analysis, contrast: Contrast, halves: tuple[Ints, Ints]) -> Score | None:
    """None where the pairs and batches leave a half that cannot be tested."""
    if not all(len(half) for half in halves):
        return None
    first, second = (contrast.refit(contrast.model.terms.take(half), half) for half in halves)
    if not np.isfinite(first.se + second.se).any():
        return None
    return score(_analysed(analysis, first), _retest(first, second))


def _shuffled(terms: Terms, units: Ints, rng: np.random.Generator) -> Terms:
    """Never the true labels or their mirror image, which would find the true list. Other groups are untouched."""
    compared, group = terms.take(units), terms.group.copy()
    while len(np.unique(group[units] == compared.group)) == 1:
        group[units] = compared.shuffled(rng).group
    return replace(terms, group=group)


def check_own_samples(analysis: Analysis, contrast: Contrast, rounds: int = ROUNDS) -> Iterator[OwnSamples]:
    """A split and a shuffle in each step. The same analysis always gives the same results."""
    terms, compared = contrast.model.terms, np.flatnonzero(contrast.weights)
    for_splits, for_shuffles = np.random.default_rng(_SEED).spawn(2)
    splitter = Splitter(terms, compared) if can_split(contrast) else None
    units = np.flatnonzero(np.isin(terms.group, compared))
    mixed_strata = np.intersect1d(*(terms.strata[terms.group == group] for group in compared))
    can_shuffle = len(mixed_strata) > 0 and len(units) > 2  # two can only be mirrored
    lengths = {one.key: one.size for one in compared_lists(analysis)}
    splits: Score | None = None
    shuffled: dict[str, list[int]] = {}
    for done in range(1, rounds + 1):
        if splitter and (latest := _split(analysis, contrast, splitter.draw(for_splits))):
            splits = splits + latest if splits else latest
        tests = contrast.refit(_shuffled(terms, units, for_shuffles)) if can_shuffle else None
        if tests and np.isfinite(tests.se).any():
            lists = compared_lists(_analysed(analysis, tests))
            shuffled = {one.key: [*shuffled.get(one.key, []), one.size] for one in lists}
        yield OwnSamples(done / rounds, splits, lengths, shuffled)
