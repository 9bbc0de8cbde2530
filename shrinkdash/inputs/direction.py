"""Which way each test goes, and effects that agree with it."""

from dataclasses import replace

import numpy as np

from shrinkdash.common.arrays import Floats, Mask
from shrinkdash.inputs.effects import centred, scale_of
from shrinkdash.inputs.layouts.columns import directions
from shrinkdash.inputs.layouts.guessing import Guess
from shrinkdash.inputs.reading import column_or_none
from shrinkdash.inputs.row_notes import RowNotes, count_rows
from shrinkdash.inputs.study import Effect
from shrinkdash.refusal import Refusal


def with_direction(guess: Guess, notes: RowNotes, z: Floats, effect: Effect | None) -> tuple[Floats, Mask | None]:
    """Signed z and the used rows that have no direction; or |z| and None, if the table gives none."""
    reading = guess.reading
    column = column_or_none(reading.sign_column)
    if column is None:
        notes.remarks.append("No column gives a direction, so up and down are not shown.")
        return np.abs(z), None
    if column == reading.statistic_column:
        signs = z
    elif column == reading.effect_column and effect is not None:
        signs = effect.values
    else:
        signs = _signs_in(guess, notes, column)
    if effect is not None and signs is not effect.values and np.any(effect.values < 0):  # sizes have no direction
        signs = np.where(np.abs(signs) > 0, signs, np.where(np.isnan(effect.values), signs, effect.values))
    lacking = np.isnan(signs) & ~notes.unused
    if 2 * np.count_nonzero(lacking) > np.count_nonzero(~notes.unused):
        notes.remarks.append(f"Column {column!r} gives no direction for most rows, so up and down are not shown.")
        return np.abs(z), None
    # Where the direction is simply that of the effect or the statistic, there is nothing to say.
    is_plain = column == reading.statistic_column if effect is None else not _runs_against(signs, effect.values).any()
    if not is_plain:
        notes.remarks.append(f"The direction (up or down) comes from column {column!r}.")
    elif column == reading.effect_column:
        notes.remarks += [
            f"Column {name.column!r} runs against column {column!r}, which gives the direction (up or down)."
            for name in guess.columns.having(("t", "z", "score"), guess.contrast.qualifier)
            if np.mean(_runs_against(notes.numbers(name.column), signs)[~notes.unused]) > 0.9
        ]
    if lacking.any():
        notes.note(lacking, "no direction is given, so the sign of z means nothing")
        notes.remarks.append(f"No direction is given in {count_rows(lacking)}, where z is written as positive.")
    z = np.copysign(z, signs)
    return np.abs(z, out=z, where=lacking | (z == 0)), lacking


def _runs_against(signs: Floats, effects: Floats) -> Mask:
    return np.sign(signs) * np.sign(effects) < 0


def _signs_in(guess: Guess, notes: RowNotes, column: str) -> Floats:
    """Values that are above 0 where the column says up, below where it says down, and NaN where it says neither."""
    columns, cells = guess.columns, notes.rows[column]
    role = columns.names[column].role
    if role == "higher" and len(groups := columns.groups_in(column)) == 2:
        cells = cells.str.strip()
        return np.select([(cells == group).to_numpy() for group in groups], [1.0, -1.0], np.nan)
    if not columns.is_numeric(column):
        return np.where((words := directions(cells)) == 0, np.nan, words)
    values = notes.numbers(column)
    if np.any(values < 0):
        return values
    if role not in ("size", "other") and (scale := scale_of(role, values)):
        return centred(values, scale)
    raise Refusal(
        f"Column {column!r} has no negative values, so every gene would be up. If it holds ratios, choose it as the "
        "effect and say so, and the direction will follow.",
        setting="sign_column",
        flags="Give --effect-column with --effect-scale ratio, and leave out --sign-column.",
    )


def directed_effect(guess: Guess, notes: RowNotes, z: Floats, effect: Effect) -> Effect:
    """Sizes take the direction that is kept apart from them. A signed fold change that runs against it is dropped."""
    reading = guess.reading
    sign = guess.columns.names[str(reading.sign_column)]
    if sign.column == reading.effect_column:
        return effect
    if reading.effect_scale == "signed-fold" and (against := _runs_against(z, effect.values)).any():
        notes.note(against, "the fold change runs against the direction, so it is left out")
        notes.remarks.append(
            f"In {count_rows(against)} the fold change runs against column {sign.column!r}, as happens when a group's "
            "mean is negative. It is left out there."
        )
        return replace(effect, values=np.where(against, np.nan, effect.values))
    # A layout that vouches for the column of directions has signed effects too.
    if sign.rank >= 0 and not np.any(effect.values < 0):
        return replace(effect, values=np.copysign(effect.values, z))
    return effect


def flipped(z: Floats, undirected: Mask, effect: Effect | None) -> tuple[Floats, Effect | None]:
    # Subtraction, unlike negation, leaves no −0.
    return np.where(undirected, z, 0 - z), effect and replace(effect, values=0 - effect.values)
