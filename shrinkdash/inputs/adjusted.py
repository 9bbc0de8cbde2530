"""Telling p-values that were adjusted for multiple testing by their ties, whatever their column is called."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints, Mask
from shrinkdash.inputs.choices import ask
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.pvalues import LogP, last_place
from shrinkdash.inputs.questions import EXPORT_RAW_P
from shrinkdash.inputs.reading import STATISTICS
from shrinkdash.inputs.row_notes import RowNotes
from shrinkdash.inputs.study import Effect

_BLOCKS = 8
_MANY_TIES = 300  # with fewer, the ties of an exact test can pass for these by chance
_FEW_TIES = 15
_NEARLY_1 = np.log(0.95)
_ONE = -1e-9  # the log of a 1 that arithmetic has left a little short


def check_raw(guess: Guess, notes: RowNotes, log_p: LogP, effect: Effect | None) -> None:
    """Ask about p-values that seem adjusted. Where she has vouched for them, or they were rounded, it is only said."""
    column = guess.reading.statistic_column
    exact = ~(notes.unused | log_p.bounded)
    logs, sizes = log_p.values[exact], None if effect is None else np.abs(effect.values[exact])
    is_piled = 2 * np.count_nonzero(logs > _NEARLY_1) > np.count_nonzero(~notes.unused)
    is_tied = (is_piled and _is_tied_pile(logs)) or looks_adjusted(logs)
    is_tied = is_tied and (sizes is None or not _are_repeats(logs, sizes))
    if not (is_piled or is_tied):
        return
    is_adjusted_beside = _is_adjusted_beside(guess, notes, log_p)
    if is_piled:
        finding = (
            f"Most p-values in column {column!r} are 1 or nearly so, as after a test against a fold-change threshold "
            "(treat, lfcThreshold) or a correction such as Bonferroni's."
        )
        harm = "The priors expect raw p-values of a test against no change, so the lists will be too short."
    elif is_adjusted_beside:
        return
    else:
        finding = f"The p-values in column {column!r} have the long runs of ties that adjustment for the FDR leaves."
        harm = "If they are adjusted, the lists are too short: bring the raw ones."
    is_suspect = (is_tied and not _is_rounded(logs)) or (is_piled and _is_capped(logs, sizes))
    if is_suspect and not is_adjusted_beside and guess.given.statistic is None:
        raise ask(f"{finding} {EXPORT_RAW_P} If these are raw after all, say so.", "statistic", tuple(STATISTICS))
    notes.remarks.append(f"{finding} {harm}")


def _is_adjusted_beside(guess: Guess, notes: RowNotes, log_p: LogP) -> bool:
    """Whether the table has these p-values adjusted in another column, and so larger, which shows these to be raw."""
    if guess.adjusted_column is None:
        return False
    p, adjusted = np.exp(log_p.values), notes.numbers(guess.adjusted_column)
    return bool(np.count_nonzero(adjusted > 1.1 * p) > np.count_nonzero(adjusted < 0.9 * p))


def _is_capped(log_p: Floats, sizes: Floats | None) -> bool:
    """Bonferroni's and Holm's corrections make most p-values 1, whatever their effect, and leave few just below."""
    ones = log_p > _ONE
    if len(log_p) < 50 or ones.mean() <= 0.5 or np.mean(~ones & (log_p > np.log(0.5))) > 0.03:
        return False
    # A threshold gives 1 to the small effects and to no others.
    return sizes is None or bool(np.fmax.reduce(sizes[ones]) > np.fmin.reduce(sizes[~ones], initial=np.inf))


def _is_tied_pile(log_p: Floats) -> bool:
    """With few real changes, adjustment for the FDR gives most rows one of a few values just under 1."""
    pile = log_p[(log_p > _NEARLY_1) & (log_p < _ONE)]
    return len(pile) > max(len(log_p) / 2, _FEW_TIES) and 5 * len(np.unique(pile)) < len(pile)


def _is_rounded(log_p: Floats) -> bool:
    return last_place(np.exp(log_p[log_p > np.log(0.1)])) >= 1e-10


def _are_repeats(log_p: Floats, sizes: Floats) -> bool:
    """Whether tied p-values nearly always have one size of effect too, as the same data tested twice do."""
    order = np.argsort(log_p)
    log_p, sizes = log_p[order], sizes[order]
    tied = (log_p[1:] == log_p[:-1]) & (log_p[1:] < _ONE)
    return bool(np.count_nonzero(tied & (sizes[1:] == sizes[:-1])) > 0.8 * np.count_nonzero(tied))


def looks_adjusted(log_p: Floats) -> bool:
    """Whether these natural logs of p-values are tied as the Benjamini–Hochberg step leaves them.

    Rounding, permutation and rank tests tie p-values too, but on a lattice; exact tests on small counts tie a few
    values many times and leave the others alone.
    """
    values, runs = np.unique(log_p[log_p < 0], return_counts=True)
    if len(runs) <= 2 * _BLOCKS or _is_lattice(np.exp(values)):
        return False
    # In a small table the step leaves a plateau near the top. An exact test has that only at p = 1.
    plateau = runs[np.cumsum(runs) > 0.75 * len(log_p)].max(initial=0) if log_p.max() < _ONE else 0
    if runs.sum() - len(runs) < _MANY_TIES and plateau < max(len(log_p) / 10, _FEW_TIES):
        return False
    # The lowest block is too steep to judge, and in the highest a conservative test's pile is tied in any case.
    return bool(_ties_as_expected(values, runs)[1:-1].all())


def _is_lattice(p: Floats) -> bool:
    """Of the gaps between random values, one in twenty is within a tenth of the next. On a lattice, many are."""
    gaps = np.diff(p[p > 0.01])
    alike = np.abs(np.diff(gaps)) < 0.1 * gaps[1:]
    return bool(np.count_nonzero(alike) > 2 + 0.15 * len(alike))


def _ties_as_expected(values: Floats, runs: Ints) -> Mask:
    """In which blocks of the sorted values there are as many distinct and tied ones as the step would leave.

    The step replaces each p·n/rank by the least that follows it. Where raw p-values fall at random, a share
    Δlog q / (Δlog q + Δlog rank) of them keep their own value, and the runs have a Borel distribution.
    """
    starts = np.linspace(0, len(runs) - 1, _BLOCKS, endpoint=False, dtype=int)
    rise, climb, rows, distinct, tied = (
        np.add.reduceat(each.astype(float), starts)
        for each in (np.diff(values), np.diff(np.log(np.cumsum(runs))), runs[1:], runs[1:] > 0, runs[1:] > 1)
    )
    kept = rise / (rise + climb)
    return _is_near(distinct, rows * kept) & _is_near(tied, distinct * -np.expm1(kept - 1))


def _is_near(counts: Floats, expected: Floats) -> Mask:
    return np.abs(counts - expected) < 0.1 * expected + 3 * np.sqrt(np.maximum(counts, expected) + 1)
