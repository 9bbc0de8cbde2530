"""One comparison's lists, checked in another that asks the same question of other samples."""

import math
from dataclasses import dataclass
from operator import eq

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.effects import standard_errors
from shrinkdash.analysis.source import Source
from shrinkdash.common.arrays import Floats
from shrinkdash.genes.matching import match_genes
from shrinkdash.inputs.study import Effect, Study
from shrinkdash.refusal import Refusal
from shrinkdash.replication.chances import critical_t
from shrinkdash.replication.scoring import Retest, Score, score


@dataclass(frozen=True, eq=False)
class SecondStudy:
    score: Score
    matched: int  # of the first study's used rows
    matched_by: str
    is_reversed: bool  # its two sides were exchanged
    sides_are_named: bool  # their names then decided that; otherwise it was guessed from the signs


def _compared_samples(source: Source) -> set[tuple[str, str]]:
    """Each by its file and its name. A results table does not tell."""
    if (experiment := source.experiment) is None:
        return set()
    columns = np.append(experiment.groups[experiment.case], experiment.groups[experiment.control])
    names = [experiment.samples[column] for column in columns]
    return {("GEO" if name.startswith("GSM") else source.table.sha256, name) for name in names}


def _check(first: Source, second: Source) -> None:
    if not (first.study.signed and second.study.signed):
        raise Refusal("To replicate, a gene must change the same way twice, and one of these has no directions.")
    if second.study.total_tests > np.isfinite(second.study.z).sum():
        raise Refusal("The second study lists only its top genes, so it cannot show which of yours fail to replicate.")
    if shared := _compared_samples(first) & _compared_samples(second):
        raise Refusal(
            f"These comparisons share samples ({len(shared):,}), and so their noise: one cannot confirm the other."
        )
    if np.array_equal(np.abs(first.study.z), np.abs(second.study.z), equal_nan=True):
        raise Refusal("These are the same results twice, so one cannot confirm the other.")


def _to_common_scale(ours: Effect, theirs: Effect) -> float | None:
    """The factor for the second study's effects, where both are logs of the same kind of ratio."""
    if not (ours.log_base and theirs.log_base) or ("odds" in ours.label) != ("odds" in theirs.label):
        return None
    return math.log(theirs.log_base, ours.log_base)


def _sign_by_names(first: Study, second: Study) -> int:
    """1 if a side of one name has the same place in both studies, −1 if the other place, and 0 if there is none."""
    if not (first.sides and second.sides):
        return 0
    ours, theirs = ([side.strip().casefold() for side in sides] for sides in (first.sides, second.sides))
    return int(np.sign(sum(map(eq, ours, theirs)) - sum(map(eq, ours, theirs[::-1]))))


def check_in(analysis: Analysis, second: Source, match_by: str = "auto") -> SecondStudy:
    _check(analysis.source, second)
    ours, theirs = analysis.study, second.study
    match = match_genes([ours, theirs], match_by)
    by_names = _sign_by_names(ours, theirs)
    sign = by_names or (-1 if match.opposite_signs else 1)
    genes, rows = (side[::-1] for side in match.members[0])  # a row of several genes is retested by its first

    def by_our_row(by_gene: Floats) -> Floats:
        values = np.full(len(ours.z), np.nan)
        values[rows] = by_gene[genes]
        return values

    def carried(by_their_row: Floats) -> Floats:
        return by_our_row(match.across([ours.z, by_their_row])[:, 1])

    directed = theirs.z if theirs.undirected is None else np.where(theirs.undirected, np.nan, theirs.z)
    z = sign * by_our_row(match.fair_z([ours.z, directed])[:, 1])
    effect = precision = None
    if ours.effect and theirs.effect and (factor := _to_common_scale(ours.effect, theirs.effect)):
        effect = sign * factor * carried(theirs.effect.values)
        ratios = standard_errors(ours) / (factor * carried(standard_errors(theirs)))
        precision = float(np.nanmedian(ratios)) if np.isfinite(ratios).any() else None
    retest = Retest(np.sign(z) * (np.abs(z) > critical_t(math.inf)), effect, precision)
    return SecondStudy(score(analysis, retest), int(np.isfinite(z + ours.z).sum()), match.by, sign < 0, bool(by_names))
