"""A table and a reading to one comparison's tests."""

from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.checks import WHOLE, check_direction, check_filter, check_unshrunk, checked_total
from shrinkdash.inputs.conversion import statistic_to_z
from shrinkdash.inputs.direction import directed_effect, flipped, with_direction
from shrinkdash.inputs.effects import to_effect
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.layouts.labels import read_labels
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.questions import raise_open_question
from shrinkdash.inputs.reading import EFFECT_SCALES, Reading, column_or_none
from shrinkdash.inputs.row_notes import RowNotes, count_rows
from shrinkdash.inputs.study import Effect, Study
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.refusal import Refusal


def build_study(guess: Guess) -> Study:
    """The tests of one comparison, or a Refusal that says what stands in the way."""
    table = guess.columns.table
    raise_open_question(guess)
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
    notes.remarks += table.remarks
    if len(table.sheets) > 1:
        notes.remarks.append(f"The table is from {table.sheet_kind} {table.sheet!r}, one of {len(table.sheets)}.")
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
    if effect is not None and undirected is not None:
        effect = directed_effect(guess, notes, z, effect)
    total = _total_tests(guess, notes, z, effect if undirected is not None else None)
    if reading.flip and undirected is not None:
        z, effect = flipped(z, undirected, effect)
        notes.remarks.append("Up and down are swapped. The file's own columns are as they were.")
    ids, symbols, label_remarks = labels.result()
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
        adjusted_column=guess.adjusted_column,
        sides=None if undirected is None else _sides(reading),
        undirected=undirected,
    )


def _sides(reading: Reading) -> tuple[str, str] | None:
    first, second = (side.strip() for side in reading.sides or ("", ""))
    if not (first and second):
        return None
    return (second, first) if reading.flip else (first, second)


def _leave_out_untested(guess: Guess, notes: RowNotes) -> None:
    rows = notes.rows
    if guess.columns.layout.usable is not None:
        name, good = guess.columns.layout.usable
        if (column := guess.columns.called(name)) is not None:
            failed = (rows[column].str.strip().str.upper() != good).to_numpy()
            notes.leave_out(failed, f"not tested: its {name} is not {good}")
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
    effect = to_effect(notes.numbers(column), errors, str(reading.effect_scale))
    if (impossible := np.isnan(effect.values) & ~np.isnan(notes.numbers(column)) & ~notes.unused).any():
        notes.note(impossible, "the effect is not possible on its scale, so it is left out")
        notes.remarks.append(
            f"Column {column!r} is read as {EFFECT_SCALES[str(reading.effect_scale)]!r}. Its value cannot be one in "
            f"{count_rows(impossible)}, and is left out there."
        )
    return effect


def _total_tests(guess: Guess, notes: RowNotes, z: Floats, effect: Effect | None) -> int:
    reading, used = guess.reading, ~notes.unused
    sizes = np.abs(z[used])
    adjusted, least_tests = np.full(len(sizes), np.nan), float(reading.total_tests or 0)
    if (column := guess.adjusted_column) is not None and guess.columns.is_unit(column):
        if reading.statistic == "effect-se":
            check_unshrunk(z, notes.numbers(column), column)
        if p_from_z(sizes.min()) <= WHOLE:
            adjusted = notes.numbers(column)[used]
            # No adjustment multiplies a p-value by more than the number of tests.
            least_tests = np.fmax.reduce(adjusted / p_from_z(np.minimum(sizes, 37)), initial=least_tests)
    one_way = effect is not None and check_filter(sizes, effect.values[used], str(reading.effect_column), least_tests)
    for score in guess.columns.having(("score",), guess.contrast.qualifier):
        if score.rank < 0:  # the layout vouches for its sign
            one_way |= check_direction(sizes, notes.numbers(score.column)[used], score.column, least_tests)
    weakest_adjusted = adjusted[sizes.argmin()]
    total = checked_total(
        sizes, reading.total_tests, rows=len(z), withheld=notes.withheld, adjusted=weakest_adjusted, one_way=one_way
    )
    if total > len(sizes):
        notes.remarks.append(f"The table gives {len(sizes):,} of {total:,} tests; the rest count as less significant.")
        if one_way:
            notes.remarks.append("All of them go the same way, so it is taken that none was removed for its direction.")
    return total
