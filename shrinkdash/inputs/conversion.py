"""One comparison's statistic to z."""

from collections.abc import Iterator

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.adjusted import check_raw
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.pvalues import (
    LogP,
    Statistic,
    bound_zeros,
    flag_bounds,
    one_sided_z,
    paired_z,
    read_p,
    two_sided_z,
)
from shrinkdash.inputs.row_notes import RowNotes
from shrinkdash.inputs.study import Effect
from shrinkdash.inputs.tails import z_from_t
from shrinkdash.model.fitting import LARGEST_Z
from shrinkdash.refusal import Refusal


def statistic_to_z(guess: Guess, notes: RowNotes, effect: Effect | None) -> Floats:
    """z with whatever sign the statistic has by itself; NaN in the rows that are left out."""
    reading = guess.reading
    column, kind = str(reading.statistic_column), reading.statistic
    df = _degrees_of_freedom(guess, notes)
    opposite = guess.columns.having(("p-greater",))
    if kind == "p" and guess.columns.names[column].role == "p-less" and opposite:
        z = paired_z(notes, read_p(notes, column), read_p(notes, opposite[0].column))
        notes.remarks.append(f"Each p-value is twice the smaller of {column!r} and {opposite[0].column!r}, at most 1.")
    elif kind == "p":
        z = _from_two_sided(guess, notes, read_p(notes, column), effect, df)
    elif kind in ("p-greater", "p-less"):
        z = one_sided_z(notes, read_p(notes, column)) * (1 if kind == "p-greater" else -1)
    else:
        values = notes.numbers(column)
        notes.leave_out_missing(np.isnan(values), column, "effect" if kind == "effect-se" else "statistic")
        if kind in ("log10p", "signed-log10p"):
            log_p = _from_log10(notes, column, signed=kind == "signed-log10p")
            z = np.copysign(_from_two_sided(guess, notes, log_p, effect, df), values)
        elif kind == "z":
            z = values
        else:
            z = _from_t(guess, notes, _wald(guess, notes, effect) if kind == "effect-se" else values, df)
    return _finite(notes, z)


def _from_two_sided(guess: Guess, notes: RowNotes, log_p: LogP, effect: Effect | None, df: Floats | None) -> Floats:
    check_raw(guess, notes, log_p, effect)
    return two_sided_z(notes, log_p, _other_statistics(guess, notes, effect), df)


def _degrees_of_freedom(guess: Guess, notes: RowNotes) -> Floats | None:
    if (df := guess.reading.df) is not None:
        return np.broadcast_to(float(df), len(notes.rows))
    named = guess.columns.having(("df",), guess.contrast.qualifier)
    return notes.numbers(named[0].column) if named else None


def _from_log10(notes: RowNotes, column: str, *, signed: bool) -> LogP:
    values = np.where(notes.unused, np.nan, notes.numbers(column))
    if not signed and np.any(values < 0) and np.any(values > 0):
        raise Refusal(
            f"Column {column!r} has both signs, so it is no plain −log10 p. Say what it holds.",
            setting="statistic",
            flags="If the sign is the direction, give --statistic signed-log10p.",
        )
    size = np.where(np.isinf(values), np.inf, np.minimum(np.abs(values), 1e290))
    return bound_zeros(LogP(-size * np.log(10), np.zeros(len(values), bool)), column)


def _wald(guess: Guess, notes: RowNotes, effect: Effect | None) -> Floats:
    if effect is None or effect.se is None:
        raise Refusal(
            "An effect needs its standard error, on a log scale or one centred on 0. Choose that column.",
            setting="se_column",
            flags="Give --se-column, and --effect-column if need be.",
        )
    notes.leave_out_missing(np.isnan(effect.se), str(guess.reading.se_column), "standard error")
    notes.leave_out(np.isinf(effect.se), "the standard error is infinite")
    with np.errstate(all="ignore"):
        return effect.values / effect.se


def _from_t(guess: Guess, notes: RowNotes, t: Floats, df: Floats | None) -> Floats:
    if df is not None:
        notes.leave_out(~(df > 0), "no degrees of freedom")
        return z_from_t(t, df)
    if guess.reading.statistic == "effect-se":
        notes.remarks.append("z is the effect over its standard error. With few samples, give the degrees of freedom.")
        return t
    raise Refusal(
        f"Column {guess.reading.statistic_column!r} holds t statistics, with no raw p-values or degrees of "
        "freedom. Read as z-scores they would give false hits. Give the degrees of freedom (the number of samples "
        "less 2, for two groups).",
        setting="df",
        flags="Give --statistic t --df N, or --statistic z if the samples are very many.",
    )


def _other_statistics(guess: Guess, notes: RowNotes, effect: Effect | None) -> Iterator[Statistic]:
    for name in guess.columns.having(("t", "z", "score", "squared"), guess.contrast.qualifier):
        values = notes.numbers(name.column)
        if name.role in ("t", "z") or np.any(values < -1e-3):
            yield f"column {name.column!r}", np.abs(values)
        else:  # an F or a χ²
            yield f"the square root of column {name.column!r}", np.sqrt(np.abs(values))
    if effect is not None and effect.se is not None:
        with np.errstate(all="ignore"):
            size = np.abs(effect.values / effect.se)
        yield "the effect over its standard error", size


def _finite(notes: RowNotes, z: Floats) -> Floats:
    """An infinite z, as from a p that underflowed, is at least the largest finite one."""
    notes.leave_out(np.isnan(z), "the statistic cannot be worked out")
    z = np.where(notes.unused, np.nan, z)
    if (infinite := np.isinf(z)).any():
        largest = np.abs(z[np.isfinite(z)]).max(initial=0)
        z[infinite] = np.copysign(largest, z[infinite])
        flag_bounds(notes, infinite, z)
    return z.clip(-LARGEST_Z, LARGEST_Z, out=z)
