"""What has to be asked, or refused, before a guessed reading can be carried out."""

import numpy as np

from shrinkdash.common.options import flag
from shrinkdash.inputs.choices import ask, listed
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.layouts.roles import is_adjusted
from shrinkdash.inputs.numbers import numbers
from shrinkdash.inputs.reading import EFFECT_SCALES, STATISTICS, column_or_none
from shrinkdash.refusal import Refusal

EXPORT_RAW_P = "Raw p-values are needed: export the table with them, or choose their column."


def raise_open_question(guess: Guess) -> None:
    columns, reading = guess.columns, guess.reading
    if columns.table.by_position:
        raise _side_file("This is a CLS file, which gives the samples' groups", "sample sheet", "samples")
    if columns.table.is_platform and guess.given.statistic_column is None:
        raise _side_file("This is a platform's annotation, which names its probes", "annotation", "annotation")
    if guess.obstacle is not None:
        raise guess.obstacle
    if (column := reading.statistic_column) is None:
        raise _no_statistic(columns)
    if is_adjusted(columns, name := columns.names[column]):
        raise _adjusted(column)
    if reading.statistic is None:
        cause = f"The name of column {column!r} does not tell what it is{_span(columns, column)}. Say what it holds."
        raise ask(cause, "statistic", tuple(STATISTICS))
    if name.role == "p" and columns.is_unit(column) and not reading.statistic.startswith("p"):
        raise Refusal(
            f"Column {column!r} holds p-values, by its name and its values, so it cannot be read as "
            f"{STATISTICS[reading.statistic]!r}. Choose the column that holds those.",
            setting="statistic_column",
            flags="Give --statistic-column, or leave out --statistic.",
        )
    if (effect := column_or_none(reading.effect_column)) is not None and reading.effect_scale is None:
        cause = f"The scale of column {effect!r} cannot be told{_span(columns, effect)}. Say which it is."
        raise ask(cause, "effect_scale", tuple(EFFECT_SCALES))


def _side_file(what: str, role: str, setting: str) -> Refusal:
    return Refusal(
        f"{what} and holds no results. Open your data first, and then add this file as its {role}.",
        flags=f"Give it with {flag(setting)}.",
    )


def _no_statistic(columns: TableColumns) -> Refusal:
    if unreadable := columns.unreadable_p():
        cause = f"Column {unreadable[0]!r} holds no numbers, only {listed(columns.sample(unreadable[0]).unique(), 3)}."
    elif adjusted := columns.having(("adjusted",), None):
        return _adjusted(adjusted[0].column)
    else:
        cause = f"No column of p-values, z-scores or the like was found among {listed(list(columns.names), 12)}."
        if all(map(columns.is_whole, columns.measurements())):
            cause += " If this is a sample sheet or an annotation of probes, open your data first and then add it."
    return ask(cause, "statistic_column", columns.measurements())


def _adjusted(column: str) -> Refusal:
    return Refusal(
        f"Column {column!r} holds adjusted p-values, which would put nearly every z near 0. {EXPORT_RAW_P}",
        setting="statistic_column",
        flags="If the file has them, name them with --statistic-column.",
    )


def _span(columns: TableColumns, column: str) -> str:
    values = numbers(columns.table.cells[column], columns.table.decimal)
    values = values[np.isfinite(values)]
    return f": its values run from {values.min():.3g} to {values.max():.3g}" if len(values) else ""
