"""A table and a reading to one comparison's tests."""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.checks import check_direction, check_filter, check_unshrunk, checked_total, refuse_counts
from shrinkdash.inputs.choices import ask, listed
from shrinkdash.inputs.conversion import statistic_to_z, with_direction
from shrinkdash.inputs.effects import to_effect
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.layouts.guessing import guess as make_guess
from shrinkdash.inputs.layouts.labels import read_labels
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.numbers import numbers
from shrinkdash.inputs.reading import STATISTICS, UNSAID, Reading, column_or_none
from shrinkdash.inputs.row_notes import RowNotes
from shrinkdash.inputs.study import Effect, Study
from shrinkdash.inputs.table import Table
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.refusal import Refusal


def to_study(table: Table, reading: Reading = UNSAID) -> Study:
    return build_study(make_guess(table, reading))


def build_study(guess: Guess) -> Study:
    """The tests of one comparison, or a Refusal that says what stands in the way."""
    table = guess.columns.table
    _check_plan(guess)
    rows = table.cells
    if guess.contrast.stack is not None:
        rows = rows[guess.contrast.stack == guess.contrast.layer].reset_index(drop=True)
    with ThreadPoolExecutor(2) as pool:  # Arrow's kernels run outside the interpreter's lock
        return _study(guess, RowNotes(rows, table.decimal, pool), pool)


def _study(guess: Guess, notes: RowNotes, pool: Executor) -> Study:
    table, rows, reading = guess.columns.table, notes.rows, guess.reading
    measures = (reading.effect_column, reading.se_column, reading.statistic_column, reading.sign_column)
    notes.read_ahead(dict.fromkeys(filter(None, map(column_or_none, measures))))
    labels = pool.submit(read_labels, guess.columns, rows, reading)
    if len(table.sheets) > 1:
        notes.remarks.append(f"The table is from sheet {table.sheet!r}, one of {len(table.sheets)}.")
    _leave_out_untested(guess, notes)
    effect = _effect(guess, notes)
    z = statistic_to_z(guess, notes, effect)
    if notes.unused.all():
        raise Refusal(
            f"No row can be used: {notes.by_row()[0]} (column {reading.statistic_column!r}).",
            setting="statistic_column",
            flags="Give --statistic-column for another column.",
        )
    z, undirected = with_direction(guess, notes, z, effect)
    # A layout that vouches for the column of directions has signed effects too.
    sign = guess.columns.names.get(str(reading.sign_column))
    if effect and sign and sign.rank >= 0 and sign.column != reading.effect_column and not np.any(effect.values < 0):
        effect = replace(effect, values=np.copysign(effect.values, z))  # sizes, with their direction kept apart
    total = _total_tests(guess, notes, z, effect if undirected is not None else None)
    ids, symbols, label_remarks = labels.result()
    sides = reading.sides if reading.sides and all(reading.sides) and undirected is not None else None
    if reading.flip and undirected is not None:
        z = np.where(undirected, z, 0 - z)
        effect = effect and replace(effect, values=0 - effect.values)
        sides = sides and sides[::-1]
    return Study(
        rows=rows,
        ids=ids,
        symbols=symbols,
        z=z,
        signed=undirected is not None,
        effect=effect,
        notes=notes.by_row(),
        at_least=notes.at_least,
        total_tests=total,
        reading=reading,
        remarks=(*notes.remarks, *label_remarks),
        decimal=table.decimal,
        adjusted_column=next(
            (name.column for name in guess.columns.having(("adjusted",), guess.contrast.qualifier)), None
        ),
        sides=sides and (sides[0], sides[1]),
        undirected=undirected,
    )


def _check_plan(guess: Guess) -> None:
    columns, reading = guess.columns, guess.reading
    if guess.is_matrix:
        samples = [columns.values(column) for column in columns.measurements()]
        refuse_counts(np.concatenate([np.empty(0), *samples]))
        raise Refusal(
            "This is a matrix of expression values, not a table of results. Say which two groups to compare.",
            setting="groups",
            flags="Give --samples SHEET and --groups CASE CONTROL.",
        )
    if guess.obstacle is not None:
        raise guess.obstacle
    column = reading.statistic_column
    if column is None and (unreadable := columns.unreadable_p()):
        cells = listed(columns.sample(unreadable[0]).unique()[:4], 3)
        raise ask(
            f"Column {unreadable[0]!r} holds no numbers, only {cells}.", "statistic_column", columns.measurements()
        )
    adjusted = [name.column for name in columns.having(("adjusted",), None)]
    if column in adjusted or (column is None and adjusted):
        raise Refusal(
            f"Column {column or adjusted[0]!r} holds adjusted p-values, which would put nearly every z near 0. "
            "Raw p-values are needed: export the table with them, or choose their column.",
            setting="statistic_column",
            flags="If the file has them, name them with --statistic-column.",
        )
    if column is None:
        cause = f"No column of p-values, z-scores or the like was found among {listed(list(columns.names), 12)}."
        raise ask(cause, "statistic_column", columns.measurements())
    if reading.statistic is None:
        values = numbers(columns.table.cells[column], columns.table.decimal)
        values = values[~np.isnan(values)]
        span = f", and its values run from {values.min():.3g} to {values.max():.3g}" if len(values) else ""
        cause = f"The scale of column {column!r} is not stated{span}. Say what it holds."
        raise ask(cause, "statistic", tuple(STATISTICS))


def _leave_out_untested(guess: Guess, notes: RowNotes) -> None:
    rows = notes.rows
    if guess.columns.layout.usable is not None:
        name, good = guess.columns.layout.usable
        status = next((rows[column] for column in rows if key(column) == name), pd.Series(good, rows.index))
        notes.leave_out((status.str.strip().str.upper() != good).to_numpy(), f"not tested: its {name} is not {good}")
    if len(rows) > 1 and any(key(cell) in ("total", "totals", "grandtotal", "sum") for cell in rows.iloc[-1, :2]):
        notes.leave_out(np.arange(len(rows)) == len(rows) - 1, "a row of totals")


def _effect(guess: Guess, notes: RowNotes) -> Effect | None:
    reading = guess.reading
    column = column_or_none(reading.effect_column)
    if column is None:
        return None
    errors = None
    if (se_column := column_or_none(reading.se_column)) is not None:
        errors = notes.numbers(se_column)
        notes.leave_out(errors <= 0, "the standard error is 0 or less")
    if reading.statistic != "effect-se":
        notes.report_text(np.isnan(notes.numbers(column)), column)
    return to_effect(notes.numbers(column), errors, reading.effect_scale or "other")


def _total_tests(guess: Guess, notes: RowNotes, z: Floats, effect: Effect | None) -> int:
    reading, used = guess.reading, ~notes.unused
    sizes = np.abs(z[used])
    if effect is not None:
        check_filter(sizes, effect.values[used], reading.effect_column or "")
    for score in guess.columns.having(("score",), guess.contrast.qualifier):
        if score.rank < 0:  # the layout vouches for its sign
            check_direction(notes.numbers(score.column)[used], score.column)
    adjusted = guess.columns.having(("adjusted",), guess.contrast.qualifier)
    if adjusted and reading.statistic == "effect-se":
        check_unshrunk(z, notes.numbers(adjusted[0].column), adjusted[0].column)
    implied_tests = 0.0
    if adjusted and len(sizes) < 10:
        # No adjustment multiplies a p-value by more than the number of tests.
        implied_tests = float(notes.numbers(adjusted[0].column)[used][sizes.argmin()] / p_from_z(min(sizes.min(), 37)))
    total = checked_total(sizes, reading.total_tests, rows=len(z), withheld=notes.withheld, implied_tests=implied_tests)
    if total > len(sizes):
        notes.remarks.append(f"The table gives {len(sizes):,} of {total:,} tests; the rest count as less significant.")
    return total
