"""Putting expression values on the log2 scale, where a t-test belongs."""

import re
from collections.abc import Sequence

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.choices import ask
from shrinkdash.inputs.design import MATRIX_SCALES
from shrinkdash.refusal import Refusal

LARGEST_LOG = 50  # even mass spectrometry stays under 2⁴⁰
LARGEST_LOG10 = 6  # of a scanner's intensities, or of parts in a million
LARGEST_SPECTROMETER_LOG10 = 13
# Where the lowest 1% of values lie above these, a 0 is far from any measurement and stands for "not measured".
CLEAR_OF_ZERO = 5
CLEAR_OF_ZERO_IN_LOGS = 12
# Unlogged, a row's spread is in proportion to its level: it grows with a power of 1. In logs the power is 0 or less.
POWER_IN_LOGS, POWER_UNLOGGED = 0.35, 0.7
# Over a short rise the power says nothing. The highest rows of real arrays are 1.3 to 2 times the high ones in logs,
# where their spread may well grow too, and 7 to 25 times unlogged.
LEAST_RISE = 2.5
FEWEST_ROWS, SURE_ROWS = 10, 100  # for the power to raise a doubt, and to settle it

_GLANCE_ROWS = 5000
_NEAREST_TO_BOUND = 0.001  # a fraction of 0 or 1 has no odds
_OTHER_LOG = re.compile(r"log\W?10|(?<![a-z])(lfq|ibaq)", re.IGNORECASE)
_LOG2_OF_BASE = {"log2": 1.0, "log10": np.log2(10), "ln": np.log2(np.e)}


def judge_scale(values: Floats, samples: Sequence[str]) -> str:
    """One of `MATRIX_SCALES`, or a Refusal that asks."""
    glance = _glance(values)
    known = glance[np.isfinite(glance)]
    low, high = _positive_range(glance)
    if not high or known.min() == known.max():
        return "log2"
    power = _power_of_spread(glance)
    if high > LARGEST_LOG:
        if known.max() > 100 or (power or 0) > POWER_IN_LOGS:
            return "linear"
        doubt = "may be percentages, which are to be given as fractions"
    elif np.mean(known < 0) > 1 / 3:
        return "log2"  # ratios or centred values, which can fall below 0 only in logs
    elif known.min() >= 0 and known.max() <= 1:
        doubt = "may be fractions, as of methylation"
    elif power is not None and power >= POWER_UNLOGGED and len(glance) >= SURE_ROWS:
        return "linear"
    elif power is not None and power > POWER_IN_LOGS:
        doubt = "may or may not be logged"
    elif high <= (LARGEST_SPECTROMETER_LOG10 if any(map(_OTHER_LOG.search, samples)) else LARGEST_LOG10):
        doubt = "are small for log2: they may be log10, natural logs or plain ratios"
    elif known.min() > 0 and low < 1:  # logs that come this near to 0 reach it, or cross it
        doubt = "may be plain ratios, not logs"
    else:
        return "log2"
    cause = f"The matrix's values, mostly from {low:.3g} to {high:.3g}, {doubt}. Say what they are."
    raise ask(cause, "matrix_scale", tuple(MATRIX_SCALES))


def _glance(values: Floats) -> Floats:
    return values[:: 1 + len(values) // _GLANCE_ROWS, :: 1 + values.shape[1] // 50]


def _positive_range(values: Floats) -> tuple[float, float]:
    positive = values[values > 0]
    low, high = np.quantile(positive, [0.01, 0.99]) if len(positive) else (0, 0)
    return float(low), float(high)


def _power_of_spread(values: Floats) -> float | None:
    """From the high rows to the highest, since near a floor logs too spread more as they rise. None if unclear."""
    rows = values[(np.isfinite(values).sum(axis=1) > 1) & (values > 0).any(axis=1)]
    if len(rows) < FEWEST_ROWS:
        return None
    level, spread = np.nanmean(rows, axis=1), np.nanstd(rows, axis=1)
    order = np.argsort(level)
    bands = order[int(0.6 * len(order)) : int(0.8 * len(order))], order[int(0.95 * len(order)) :]
    (low_level, low_spread), (high_level, high_spread) = ((np.median(level[b]), np.median(spread[b])) for b in bands)
    if min(low_level, low_spread, high_spread) <= 0 or high_level < LEAST_RISE * low_level:
        return None
    return float(np.log(high_spread / low_spread) / np.log(high_level / low_level))


def to_log2(values: Floats, scale: str) -> tuple[Floats, float, str]:
    """Log2 values, NaN where missing; what was added before logging; and a sentence on what was done, if anything."""
    if scale == "fraction":
        return _log_odds(values), 0, "Each was turned into its log2 odds (an M-value)."
    low, high = _positive_range(_glance(values))
    if scale in _LOG2_OF_BASE:
        if scale != "log2":
            values, low = values * _LOG2_OF_BASE[scale], low * _LOG2_OF_BASE[scale]
        if low > CLEAR_OF_ZERO_IN_LOGS and (zeros := values == 0).any():
            return np.where(zeros, np.nan, values), 0, _taken_as_missing(int(zeros.sum()))
        return values, 0, ""

    unloggable = int((values <= 0).sum())
    if unloggable and low <= CLEAR_OF_ZERO:
        # These zeros are the weakest expression. Calling them missing would drop the genes that switch on or off.
        # Adding 1 to small values would flatten every fold change.
        offset = 1.0 if high > LARGEST_LOG or not low else min(1.0, float(f"{low:.1g}"))
        done = f"They were logged as log2(value + {offset:g}), counting any negative value as 0."
        return np.log2(np.maximum(values, 0) + offset), offset, done
    logged = np.log2(values, out=np.full_like(values, np.nan), where=values > 0)
    return logged, 0, f"They were logged (log2). {_taken_as_missing(unloggable) if unloggable else ''}".strip()


def _log_odds(fractions: Floats) -> Floats:
    if np.any(fractions < 0) or np.any(fractions > 1):
        raise Refusal(
            "Some values lie outside 0 to 1, so they are not fractions.",
            setting="matrix_scale",
            flags="Mend --matrix-scale.",
        )
    inside = fractions.clip(_NEAREST_TO_BOUND, 1 - _NEAREST_TO_BOUND)
    return np.log2(inside / (1 - inside))


def _taken_as_missing(count: int) -> str:
    return f"Values of 0 or less lie far below the rest, so they were taken as missing ({count:,} in all)."


def quantile_normalised(values: Floats) -> Floats:
    """Every sample gets the samples' mean distribution (Bolstad et al. 2003). Ties share their middle rank."""
    grid = np.linspace(0, 1, len(values))
    ordered = np.sort(values.T, axis=1)
    counts = np.isfinite(ordered).sum(axis=1)
    samples = np.flatnonzero(counts > 1)
    common = np.zeros(len(values))
    for sample in samples:
        common += np.interp(grid, np.linspace(0, 1, counts[sample]), ordered[sample, : counts[sample]]) / len(samples)
    normalised = values.copy(order="F")
    for sample in samples:
        order = np.argsort(values[:, sample])[: counts[sample]]
        known = ordered[sample, : counts[sample]]
        ranks = (np.searchsorted(known, known, "left") + np.searchsorted(known, known, "right") - 1) / 2
        normalised[order, sample] = np.interp(ranks / (len(known) - 1), grid, common)
    return normalised
