"""One comparison's lists, checked in another that asks the same question of other samples."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.source import Source
from shrinkdash.common.arrays import Floats
from shrinkdash.genes.matching import match_genes
from shrinkdash.inputs.study import Study
from shrinkdash.refusal import Refusal
from shrinkdash.replication.chances import critical_t
from shrinkdash.replication.scoring import Retest, Score, score

_LEAST_Z_FOR_SCALE = 0.5  # nearer zero, a file's rounding blurs effect/z


@dataclass(frozen=True, eq=False)
class SecondStudy:
    score: Score
    matched: int  # of the first study's used rows
    matched_by: str
    is_reversed: bool  # its signs ran opposite overall, so its two sides were exchanged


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


def _on_common_scale(first: Study, second: Study) -> Floats | None:
    """The second study's effects, where both are logs of the same kind of ratio."""
    ours, theirs = first.effect, second.effect
    if not (ours and theirs and ours.log_base and theirs.log_base):
        return None
    if ("odds" in ours.label) != ("odds" in theirs.label):
        return None
    return theirs.values * math.log(theirs.log_base, ours.log_base)


def _standard_errors(effects: Floats, study: Study) -> Floats:
    usable = (np.abs(study.z) >= _LEAST_Z_FOR_SCALE) & ~study.at_least & np.isfinite(effects) & (effects != 0)
    return np.abs(np.divide(effects, study.z, out=np.full(len(effects), np.nan), where=usable))


def check_in(analysis: Analysis, second: Source, match_by: str = "auto") -> SecondStudy:
    _check(analysis.source, second)
    ours, theirs = analysis.study, second.study
    match = match_genes([ours, theirs], match_by)
    sign = -1 if match.opposite_signs else 1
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
    if (effects := _on_common_scale(ours, theirs)) is not None and ours.effect:
        effect = sign * carried(effects)
        ratios = _standard_errors(ours.effect.values, ours) / carried(_standard_errors(effects, theirs))
        precision = float(np.nanmedian(ratios)) if np.isfinite(ratios).any() else None
    retest = Retest(np.sign(z) * (np.abs(z) > critical_t(math.inf)), effect, precision)
    return SecondStudy(score(analysis, retest), int(np.isfinite(z + ours.z).sum()), match.by, sign < 0)
