"""Telling p-values that were adjusted for the false discovery rate by their ties, whatever their column is called."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints, Mask
from shrinkdash.inputs.choices import ask
from shrinkdash.inputs.questions import EXPORT_RAW_P
from shrinkdash.inputs.reading import STATISTICS
from shrinkdash.inputs.row_notes import RowNotes
from shrinkdash.inputs.study import Effect

_BLOCKS = 8
_LEAST_TIED_ROWS = 300  # with fewer, the ties of exact tests cannot be told from these


def check_raw(log_p: Floats, effect: Effect | None, column: str, notes: RowNotes, *, confirmed: bool) -> None:
    """Ask about p-values that seem adjusted. Where they were rounded, that could be the cause, so it is only said."""
    if not looks_adjusted(log_p) or (effect is not None and _are_repeats(log_p, effect.values)):
        return
    finding = f"The p-values in column {column!r} have the long runs of ties that adjustment for the FDR leaves."
    digits = np.exp(log_p[log_p > np.log(0.01)]) * 1e10
    if confirmed or np.allclose(digits, np.round(digits), rtol=0, atol=1e-3):
        notes.remarks.append(f"{finding} If they are adjusted, the lists are too short: bring the raw ones.")
        return
    raise ask(f"{finding} {EXPORT_RAW_P} If these are raw after all, say so.", "statistic", tuple(STATISTICS))


def _are_repeats(log_p: Floats, effects: Floats) -> bool:
    """Whether tied p-values nearly always have one size of effect too, as the same data tested twice do."""
    order = np.argsort(log_p)
    log_p, sizes = log_p[order], np.abs(effects[order])
    tied = (log_p[1:] == log_p[:-1]) & (log_p[1:] < np.log(0.5))  # beyond that, rounded effects are all near 0
    return bool(np.count_nonzero(tied & (sizes[1:] == sizes[:-1])) > 0.8 * np.count_nonzero(tied))


def looks_adjusted(log_p: Floats) -> bool:
    """Whether these natural logs of p-values are tied as the Benjamini–Hochberg step leaves them.

    Rounding, permutation and rank tests tie p-values too, but on a lattice; exact tests on small counts tie a few
    values many times and leave the others alone.
    """
    values, runs = np.unique(log_p[log_p < 0], return_counts=True)
    if runs.sum() - len(runs) < _LEAST_TIED_ROWS or len(runs) <= 2 * _BLOCKS or _is_lattice(np.exp(values)):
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
