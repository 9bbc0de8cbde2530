"""How the lists held up in other samples."""

import math

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.recommended import RECOMMENDED
from shrinkdash.common.text import counted, percent
from shrinkdash.replication.chances import LEVEL
from shrinkdash.replication.own_samples import FEWEST_TO_SPLIT, OwnSamples
from shrinkdash.replication.scoring import RAW, Score, compared_lists
from shrinkdash.replication.second_study import SecondStudy
from shrinkdash.wording.advice import named

MEANING = (
    f"A gene replicates when it changes the same way again, with p under {LEVEL}. *Predicted* is what the prior itself "
    "expected, and *by chance* is for genes picked at random."
)
_ERROR_MEANING = "*Error left* is how far its shrunken fold changes miss the second ones; guessing no change is 100%."
REVERSED = (
    "The second study's changes run the opposite way overall, so its two sides were taken to be exchanged. If they "
    "are not, the studies disagree, and the shares below do not count as replication."
)
TOO_FEW_TO_SPLIT = (
    f"It takes {FEWEST_TO_SPLIT} samples in each group, in pairs or batches that allow it, to split them."
)


def _share(share: float) -> str:
    return "" if math.isnan(share) else f"{share:.0%}"


def table_note(score: Score) -> str:
    return f"{MEANING} {_ERROR_MEANING}" if score.errors else MEANING


def score_rows(analysis: Analysis, score: Score) -> list[dict[str, str]]:
    size = f"{analysis.ranking.unit.capitalize()}s" + (", on average" if score.rounds > 1 else "")
    rows = []
    for one in compared_lists(analysis):
        tally, error = score.lists[one.key], score.errors.get(one.key)
        shares = {"Replicated": tally.replicated, "Predicted": tally.predicted, "By chance": tally.by_chance}
        mean = tally.listed / score.rounds
        row = {"List": one.label, size: f"{mean:,.0f}" if mean >= 10 else f"{mean:.2g}"}
        row |= {name: _share(tally.share(count)) for name, count in shares.items()}
        rows.append(row | ({"Error left": "" if error is None else f"{error:.1%}"} if score.errors else {}))
    return rows


def verdict(score: Score) -> str:
    tally = score.lists[RECOMMENDED]
    if not tally.retested:
        return "There was no recommended gene to test again."
    replicated, by_chance = (_share(tally.share(count)) for count in (tally.replicated, tally.by_chance))
    return f"{replicated} of the recommended list replicated, where chance would give {by_chance}."


def best_estimate(score: Score) -> str:
    if not (errors := score.errors):
        return ""
    best = min(errors, key=errors.__getitem__)
    if errors[best] >= 1:
        return "No prior's fold changes predict the second ones better than guessing no change does."
    if best == RAW:
        return f"The raw fold changes predict the second ones best, with {errors[RAW]:.1%} of the error left."
    return (
        f"Shrinking by {named(best)} predicts the second fold changes best: it leaves {errors[best]:.1%} of the "
        f"error, and no shrinking leaves {errors[RAW]:.1%}."
    )


def second_study_note(analysis: Analysis, second: SecondStudy) -> str:
    ranking = analysis.ranking
    said = [
        f"{second.matched:,} of your {counted(ranking.used, ranking.unit)} were found in the second study, by "
        f"{second.matched_by}; the shares are of those."
    ]
    if second.is_reversed and second.sides_are_named:
        said.append("It names its two sides the other way round, which is allowed for.")
    if not second.score.errors:
        said.append("Predictions need fold changes in both studies.")
    return " ".join(said)


def splits_note(score: Score) -> str:
    return (
        f"From {counted(score.rounds, 'split')}, each making the lists from one half of your samples and testing them "
        "in the other. Half of the samples find and confirm fewer genes than all of them do."
    )


def shuffle_verdict(own: OwnSamples) -> str:
    if not own.shuffled:
        return "The labels cannot be shuffled, as no pair or batch holds both groups."
    count, length = len(own.shuffled[RECOMMENDED]), own.lengths[RECOMMENDED]
    said = f"With the group labels shuffled {counted(count, 'time')}, "
    if not length:
        return said + f"a list was recommended in {np.count_nonzero(own.shuffled[RECOMMENDED]):,}."
    return said + f"{own.as_long(RECOMMENDED) or 'none'} gave a recommended list as long as your {length:,}."


SHUFFLE_NOTE = "Shuffled labels should find nothing. With few samples, some are near the true ones and find genes."


def shuffle_rows(analysis: Analysis, own: OwnSamples) -> list[dict[str, str]]:
    rows = []
    for one in compared_lists(analysis):
        lengths = own.shuffled[one.key]
        with_any = np.count_nonzero(lengths) / len(lengths)
        rows.append(
            {
                "List": one.label,
                "True labels": f"{one.size:,}",
                "Shuffled, typical": f"{np.median(lengths):,.0f}",
                "Shuffled, longest": f"{max(lengths):,}",
                "Shuffles with any gene": percent(with_any) if with_any else "0%",
            }
        )
    return rows
