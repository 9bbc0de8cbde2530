"""A column of p-values to z, including those written as 0, as 1e-400 or as "<0.001"."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import special

from shrinkdash.common.arrays import Floats, Ints, Mask
from shrinkdash.inputs.numbers import arrow, numbers, respelled
from shrinkdash.inputs.row_notes import RowNotes, count_rows
from shrinkdash.inputs.tails import SMALLEST_PLAIN_P, z_from_log_p, z_from_t
from shrinkdash.refusal import Refusal

_NOT_SIGNIFICANT = r"(?i)\s*(?:p?\s*[>≥].*|n\.?\s?s\.?|no[nt][ -]?sig.*)\s*"
_BELOW = r"(?i)^\s*p?\s*[<≤]=?"
_CALIBRATION_ROWS = 3000
_Z_TOLERANCE = 0.05

# A statistic that may lie behind the p-values: what to call it, and its size.
Statistic = tuple[str, Floats]


@dataclass(frozen=True, eq=False)
class LogP:
    values: Floats  # natural logs; NaN where unused
    bounded: Mask  # the true p is below the value
    rounding: float = 0.0  # the column's last decimal place, if it was rounded to one


def read_p(notes: RowNotes, column: str) -> LogP:
    cells, p = notes.rows[column], notes.numbers(column).copy()
    bounded = np.zeros(len(p), bool)
    if (odd := np.isnan(p)).any():
        texts = cells[odd]
        bounded[odd] = below = texts.str.contains(_BELOW).to_numpy()
        p[bounded] = numbers(texts[below].str.replace(_BELOW, "", regex=True), notes.decimal)
        odd[odd] = texts.str.fullmatch(_NOT_SIGNIFICANT).to_numpy()
        notes.withheld = int(np.count_nonzero(odd & ~notes.unused))
        notes.leave_out(odd, "the p-value is given only as not significant")
        notes.leave_out_missing(np.isnan(p), column, "p-value")
    p[notes.unused] = np.nan
    _check_range(cells, p)
    with np.errstate(divide="ignore"):
        log_p = np.log(np.minimum(p, 1, out=p))
    if (tiny := p < SMALLEST_PLAIN_P).any():
        log_p[tiny] = _log_from_digits(cells[tiny].str.replace(_BELOW, "", regex=True), notes.decimal)
    rounding = last_place(p[(p > 0) & ~bounded]) if bounded.any() or tiny.any() else 0.0
    return bound_zeros(LogP(log_p, bounded & ~notes.unused, rounding), column)


def _check_range(cells: pd.Series, p: Floats) -> None:
    outside = (p < 0) | (p > 1 + 1e-6)
    if outside.any():
        row = int(outside.argmax())
        raise Refusal(
            f"Column {cells.name!r} has values outside [0, 1] in {count_rows(outside)}, such as "
            f"{cells[row].strip()!r} in data row {row + 1:,}, so it cannot hold p-values. Mend those cells, or say "
            "what the column holds.",
            setting="statistic",
            flags="Give --statistic, or --statistic-column for another column.",
        )


def _log_from_digits(cells: pd.Series, decimal: str) -> Floats:
    parts = pc.extract_regex(respelled(arrow(cells), decimal), r"^(?P<digits>[^eE]*)[eE]?(?P<power>.*)$")
    digits, power = (numbers(pc.struct_field(parts, part).to_pandas(), ".") for part in ("digits", "power"))
    with np.errstate(divide="ignore"):
        return np.log(np.abs(digits)) + np.nan_to_num(power, neginf=-1e290).clip(-1e290, 0) * np.log(10)


def last_place(p: Floats) -> float:
    """The decimal place to which these were rounded, such as 0.001; 0 if they were not."""
    for places in range(2, 13):
        scaled = p[:: len(p) // 5000 + 1] * 10**places
        if len(p) and p.min() * 10**places > 0.99 and np.allclose(scaled, np.round(scaled), rtol=0, atol=1e-3):
            return 10.0**-places
    return 0.0


def bound_zeros(log_p: LogP, column: str) -> LogP:
    """A p of 0 lies below half the last decimal place of a rounded column, or else below the smallest other p."""
    zeros = log_p.values == -np.inf
    if not zeros.any():
        return log_p
    others = log_p.values[np.isfinite(log_p.values)]
    if not np.any(others < 0):
        raise Refusal(f"Every p-value in column {column!r} is 0 or 1. Export the table again, with more digits.")
    bound = min(others.min(), np.log(log_p.rounding / 2) if log_p.rounding else 0)
    return LogP(np.where(zeros, bound, log_p.values), log_p.bounded | zeros, log_p.rounding)


def two_sided_z(notes: RowNotes, log_p: LogP, others: Iterable[Statistic], df: Floats | None) -> Floats:
    """|z|. Where p is only a bound, z comes from a statistic that gives the other rows' p-values, if there is one."""
    z = z_from_log_p(log_p.values)
    bounded = log_p.bounded.copy()
    for name, size in others if bounded.any() else ():
        rows = _calibration_rows(log_p, size)
        if len(rows) < 3:
            continue
        freedom = np.broadcast_to(_implied_df(size[rows], z[rows]) if df is None else df, z.shape)
        if not np.median(np.abs(z_from_t(size[rows], freedom[rows]) - z[rows])) < _Z_TOLERANCE:
            continue
        mended = bounded & np.isfinite(size) & (freedom > 0)
        if mended.any():
            z[mended] = np.maximum(z[mended], z_from_t(size[mended], freedom[mended]))
            bounded &= ~mended
            notes.note(mended, "the p-value is too small to be shown, so z is from the statistic")
            typical = np.median(freedom[mended])
            how = "a z-score" if np.isinf(typical) else f"a t with {typical:.3g} degrees of freedom"
            notes.remarks.append(
                f"In {count_rows(mended)} the p-value is 0 or only a bound, so z comes from {name}, read as {how}, "
                "which gives the p-values of the other rows."
            )
    flag_bounds(notes, bounded, z)
    return z


def _calibration_rows(log_p: LogP, size: Floats) -> Ints:
    """The most significant of the rows whose p has at least two digits."""
    floor = np.log(10 * log_p.rounding) if log_p.rounding else np.log(SMALLEST_PLAIN_P)
    rows = np.flatnonzero(~log_p.bounded & (log_p.values >= floor) & (log_p.values < -0.1) & np.isfinite(size))
    if len(rows) <= _CALIBRATION_ROWS:
        return rows
    return rows[np.argpartition(log_p.values[rows], _CALIBRATION_ROWS)[:_CALIBRATION_ROWS]]


def _implied_df(size: Floats, z: Floats) -> float:
    """The degrees of freedom that turn these statistics into these z; infinite if they are z already."""
    excess = size - z
    if np.median(excess) <= max(1e-4, np.median(np.abs(excess - np.median(excess))) / 2):
        return np.inf
    low, high = np.log(0.5), np.log(1e9)
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if np.median(z_from_t(size, np.exp(middle)) - z) < 0 else (low, middle)
    return float(np.exp(high))


def one_sided_z(notes: RowNotes, log_p: LogP) -> Floats:
    """z, positive where p is small. A p of 1 is as much a bound as a p of 0."""
    ones = log_p.values == 0
    values = log_p.values
    if ones.any():
        inside = np.exp(values[values < 0])
        rounding = last_place(inside)
        gap = rounding / 2 if rounding else max(1 - inside.max(initial=0.5), 1e-16)
        values = np.where(ones, np.log1p(-gap), values)
    z = -special.ndtri_exp(values)
    flag_bounds(notes, log_p.bounded | ones, z)
    return z


def paired_z(notes: RowNotes, less: LogP, greater: LogP) -> Floats:
    """Signed z from a test in each direction: twice the smaller p, on that side."""
    down = less.values < greater.values
    z = z_from_log_p(np.minimum(less.values, greater.values) + np.log(2))
    flag_bounds(notes, np.where(down, less.bounded, greater.bounded), z)
    return np.where(down, -z, z)


def flag_bounds(notes: RowNotes, rows: Mask, z: Floats) -> None:
    if (rows := rows & ~notes.unused).any():
        notes.at_least |= rows
        notes.note(rows, "the p-value is only a bound, so |z| is at least this")
        notes.remarks.append(
            f"In {count_rows(rows)} the p-value is only a bound, so the |z| used there ({np.abs(z[rows]).min():.2f} or "
            "more) is the least that it can be."
        )
