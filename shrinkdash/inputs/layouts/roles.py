"""Which of a comparison's columns hold its statistic, its effect and its direction."""

from dataclasses import replace

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.effects import centred
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.names import P_ROLES, key
from shrinkdash.inputs.layouts.vocabulary import EFFECT_ROLES
from shrinkdash.inputs.reading import EFFECT_SCALES, NO_COLUMN, STATISTICS, Reading, column_or_none

_NAMES_OF_RANKS = ("rank", "ranks", "metric", "rankmetric")
# Where to look for a statistic that the user has named, best first.
_ROLES_OF_STATISTIC = {
    "p": ("p", "p-less", "one-sided"),
    "p-greater": ("p-greater", "one-sided", "p"),
    "p-less": ("p-less", "one-sided", "p"),
    "log10p": ("log10p", "signed-log10p"),
    "signed-log10p": ("signed-log10p", "log10p", "score"),
    "z": ("z", "score", "t"),
    "t": ("t", "score", "z"),
    "effect-se": (),
}


def with_measures(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    for step in (_with_effect, _with_statistic, _with_sign):
        reading = step(columns, reading, qualifier)
    return reading


def _with_effect(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    effects = columns.having(EFFECT_ROLES, qualifier)
    # With one p-value in the table, an effect is its own even if the names are worded differently.
    if not effects and len(columns.having(P_ROLES, None)) == 1:
        effects = [name for name in columns.having(EFFECT_ROLES, None) if len(name.term) > 2 or name.term == "fc"]
        effects = [name for name in effects if name.role != "other" or not name.qualifier]
        effects = effects if len({key(name.qualifier) for name in effects}) == 1 else []
    column = reading.effect_column or (effects[0].column if effects else NO_COLUMN)
    is_statistic = reading.statistic == "effect-se"
    if is_statistic:
        column = reading.statistic_column or column
    errors = columns.having(("se",), qualifier)
    se_column = (
        errors[0].column if errors and (is_statistic or (effects and column == effects[0].column)) else NO_COLUMN
    )
    scale = None if column == NO_COLUMN else _scale(columns.names[column].role, columns.values(column))
    return replace(
        reading,
        effect_column=column,
        effect_scale=reading.effect_scale or scale,
        se_column=reading.se_column or se_column,
    )


def _scale(role: str, values: Floats) -> str:
    if role != "fold":
        return role if role in EFFECT_SCALES else "other"
    if not np.any(values < 0):
        return "ratio"
    if np.mean((np.abs(values) < 1) & (values != 0)) < 0.02:
        return "signed-fold"
    return "log2" if np.mean(values < 0) > 0.01 else "ratio"


def _with_statistic(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    has_errors = NO_COLUMN not in (reading.effect_column, reading.se_column)
    has_df = reading.df is not None or bool(columns.having(("df",), qualifier))
    column = reading.statistic_column
    if column is None and reading.statistic == "effect-se":
        column = column_or_none(reading.effect_column)
    if column is None:
        unasked = (*P_ROLES, "z", "t") if has_errors else (*P_ROLES, "z", "t", "score")
        roles = unasked if reading.statistic is None else _ROLES_OF_STATISTIC[reading.statistic]
        named = [name.column for name in columns.having(roles, qualifier)]
        if not named and has_errors and reading.statistic is None:
            return replace(reading, statistic="effect-se", statistic_column=reading.effect_column)
        bare = [] if named or (columns.unreadable_p() and not reading.statistic) else columns.measurements()
        is_bare = len(bare) == 1 and (
            reading.statistic or columns.names[bare[0]].role not in (*EFFECT_ROLES, "adjusted")
        )
        column = named[0] if named else bare[0] if is_bare else None
    statistic = reading.statistic or (column and _kind(columns, column, has_df=has_df))
    if reading.statistic is None and column == reading.effect_column and has_errors:
        statistic = "effect-se"
    return replace(reading, statistic=statistic, statistic_column=column)


def _kind(columns: TableColumns, column: str, *, has_df: bool) -> str | None:
    """What a column holds, if its name or its being alone settles that."""
    role, values = columns.names[column].role, columns.values(column)
    if role == "log10p" and _has_both_signs(values):
        return "signed-log10p"
    if role in ("p-less", "adjusted"):  # the first is paired with its other side, and the second will be refused
        return "p"
    if role in STATISTICS:
        return role
    if role == "score":
        return "t" if has_df and np.any(values < 0) else None
    is_rank = columns.table.name.lower().endswith((".rnk", ".rnk.gz")) or key(column) in _NAMES_OF_RANKS
    if is_rank or role == "one-sided":
        return None
    if columns.is_unit(column):
        return "p"
    is_alone = all(other == column or columns.is_counter(other) for other in list(columns.names)[:3])
    return "z" if is_alone and np.any(values < 0) else None


def _with_sign(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    """A signed statistic gives the direction, unless it runs against the effect: some tools subtract the other way."""
    if reading.sign_column is not None:
        return reading
    effect, own = column_or_none(reading.effect_column), reading.statistic_column
    if own is not None and (columns.names[own].role == "p-less" or reading.statistic in ("p-less", "p-greater")):
        return replace(reading, sign_column=own)
    statistics = [name.column for name in columns.having(("t", "z", "score"), qualifier)]
    if own is not None and reading.statistic in ("z", "t", "signed-log10p"):
        statistics.insert(0, own)
    signed = [column for column in statistics if _has_both_signs(columns.values(column))]
    if effect is not None:
        signed = [each for each in signed if each == own or _agrees(columns, each, effect, reading.effect_scale)]
    words = [name.column for name in columns.having(("direction",), qualifier)]
    if effect is not None and np.any(centred(columns.values(effect), reading.effect_scale) < 0):
        words = []
    return replace(reading, sign_column=next(iter(signed + words), effect or NO_COLUMN))


def _has_both_signs(values: Floats) -> bool:
    return bool(np.any(values < 0) and np.any(values > 0))


def _agrees(columns: TableColumns, statistic: str, effect: str, scale: str | None) -> bool:
    if columns.names[statistic].rank < 0:  # the layout vouches for it
        return True
    first, second = columns.sample_numbers(statistic), columns.sample_numbers(effect)
    products = np.sign(first) * np.sign(centred(second, scale))
    return bool(np.count_nonzero(products < 0) <= np.count_nonzero(products > 0) / 2)
