"""Which of a comparison's columns hold its statistic, its effect and its direction."""

from dataclasses import replace

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.effects import centred, scale_of
from shrinkdash.inputs.layouts.columns import TableColumns, same_numbers
from shrinkdash.inputs.layouts.contrasts import TableContrast
from shrinkdash.inputs.layouts.names import P_ROLES, Name, key, words_of
from shrinkdash.inputs.layouts.vocabulary import EFFECT_ROLES, TESTING
from shrinkdash.inputs.reading import NO_COLUMN, STATISTICS, Reading, column_or_none

SHORT_SHEET = 20  # a workbook's sheet of fewer rows may hold settings
# Where to look for a statistic that the user has named, best first.
_ROLES_OF_STATISTIC = {
    "p": ("p", "p-less", "one-sided"),
    "p-greater": ("p-greater", "one-sided", "p"),
    "p-less": ("p-less", "one-sided", "p"),
    "log10p": ("log10p", "signed-log10p"),
    "signed-log10p": ("signed-log10p", "log10p", "score"),
    "z": ("z", "score"),
    "t": ("t", "score", "z"),
    "effect-se": (),
}


def with_measures(columns: TableColumns, reading: Reading, contrast: TableContrast) -> Reading:
    reading = _with_effect(columns, reading, contrast)
    return _with_sign(columns, _with_statistic(columns, reading, contrast.qualifier), contrast.qualifier)


def is_adjusted(columns: TableColumns, name: Name) -> bool:
    """By its name, or because it is the log of a column of that name, as for a volcano plot."""
    if name.role not in ("log10p", "signed-log10p"):
        return name.role == "adjusted"
    return any(
        same_numbers(columns.p_values(name), columns.p_values(other)) for other in columns.having(("adjusted",), None)
    )


def _with_effect(columns: TableColumns, reading: Reading, contrast: TableContrast) -> Reading:
    qualifier = contrast.qualifier
    effects = columns.having(EFFECT_ROLES, qualifier)
    if not effects and columns.having(("direction", "higher"), qualifier):
        effects = columns.having(("size",), qualifier)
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
    scale = None if column == NO_COLUMN else _scale(columns, column, contrast)
    return replace(
        reading,
        effect_column=column,
        effect_scale=reading.effect_scale or scale,
        se_column=reading.se_column or se_column,
    )


def _scale(columns: TableColumns, column: str, contrast: TableContrast) -> str | None:
    name = columns.names[column]
    if columns.layout.scales is not None and name.rank < 0:
        deciding, scales = columns.layout.scales
        if scale := scales.get(contrast.label(columns, deciding).upper()):
            return scale
    return scale_of(name.role, columns.values(column))


def _with_statistic(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    has_errors = NO_COLUMN not in (reading.effect_column, reading.se_column)
    has_df = reading.df is not None or bool(columns.having(("df",), qualifier))
    column = reading.statistic_column
    if column is None and reading.statistic == "effect-se":
        column = column_or_none(reading.effect_column)
    if column is None:
        unasked = (*P_ROLES, "z", "t") if has_errors else (*P_ROLES, "z", "t", "score")
        asked = _ROLES_OF_STATISTIC.get(reading.statistic or "", ())
        named = columns.having(asked, qualifier) or columns.having(unasked, qualifier)
        named.sort(key=lambda name: is_adjusted(columns, name))
        if not named and has_errors and reading.statistic is None:
            return replace(reading, statistic="effect-se", statistic_column=reading.effect_column)
        bare = [] if named or (columns.unreadable_p() and not reading.statistic) else columns.measurements()
        is_bare = len(bare) == 1 and (
            reading.statistic or columns.names[bare[0]].role not in (*EFFECT_ROLES, "adjusted")
        )
        column = named[0].column if named else bare[0] if is_bare else None
    statistic = reading.statistic or (column and _kind(columns, column, reading, has_df=has_df))
    if reading.statistic is None and column == reading.effect_column and has_errors:
        statistic = "effect-se"
    return replace(reading, statistic=statistic, statistic_column=column)


def _kind(columns: TableColumns, column: str, reading: Reading, *, has_df: bool) -> str | None:
    """What a column holds, if its name settles that. Only a column with no name is judged by its values."""
    name, values = columns.names[column], columns.values(column)
    role = name.role
    if role == "log10p" and _has_both_signs(values):
        return "signed-log10p"
    if role in ("p-less", "adjusted"):  # the first is paired with its other side, and the second will be refused
        return "p"
    if name.term in ("p", "z") and name.qualifier and not _is_borne_out(columns, name, reading):
        return None
    if role in ("log10p", "z") and len(values) >= 100 and columns.is_unit(column):
        return None  # of so many tests, some would pass 1 by chance
    if role in STATISTICS:
        return role
    if role == "score":
        return "t" if has_df and np.any(values < 0) else None
    is_ranking = columns.table.name.lower().endswith((".rnk", ".rnk.gz"))
    may_be_settings = len(columns.table.sheets) > 1 and len(columns.table.cells) < SHORT_SHEET
    if is_ranking or may_be_settings or not (columns.is_unnamed(column) and columns.is_mostly_numbers(column)):
        return None
    if columns.is_unit(column):
        return "p"
    is_alone = all(other == column or columns.is_counter(other) for other in list(columns.names)[:3])
    return "z" if is_alone and np.any(values < 0) else None


def _is_borne_out(columns: TableColumns, name: Name, reading: Reading) -> bool:
    """One letter in "P(methylated)" is too little, unless a test is named or other columns go with it."""
    if not TESTING.isdisjoint(words_of(name.qualifier)):
        return True
    others = [other for other in columns.names.values() if other.role and other is not name]
    if any(key(other.qualifier) == key(name.qualifier) or other.term == name.term for other in others):
        return True
    if (effect := column_or_none(reading.effect_column)) is None:
        return False
    strength = columns.p_values(name) if name.term == "p" else np.abs(columns.sample_numbers(name.column))
    sizes = np.abs(centred(columns.sample_numbers(effect), reading.effect_scale))
    known = np.isfinite(strength) & np.isfinite(sizes)
    if np.count_nonzero(known) < 3:
        return False
    above = [values[known] > np.median(values[known]) for values in (strength, sizes)]
    return bool(np.mean(above[0] == above[1]) > 0.5 + 1 / np.sqrt(np.count_nonzero(known)))  # two standard errors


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
    words = [name.column for name in columns.having(("direction", "higher"), qualifier)]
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
