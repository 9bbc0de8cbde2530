"""Changing one setting of a reading, so that no other guess moves unseen and nothing stale stays behind."""

from dataclasses import replace
from typing import Any

from shrinkdash.inputs.layouts.guessing import Guess, guess
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.reading import Reading

_STATISTIC = ("statistic_column", "statistic", "df")
_EFFECT = ("effect_column", "effect_scale", "se_column")
# What was said about the old choice, and is void for the new one.
_VOIDS = {"statistic_column": ("statistic", "df"), "effect_column": ("effect_scale", "se_column")}
_GUESSED = ("id_column", "symbol_column", "statistic_column", "statistic", *_EFFECT)


def revised(before: Guess, setting: str, value: Any) -> Reading:
    """What the user has said once `setting` is `value`."""
    given, table = before.given, before.columns.table
    if setting == "sheet":
        return Reading(sheet=value)
    if setting == "layout":
        return Reading(sheet=given.sheet, layout=value)
    fresh = Reading(
        sheet=given.sheet, layout=given.layout, id_column=given.id_column, symbol_column=given.symbol_column
    )
    if setting == "contrast":
        return replace(fresh, contrast=value)
    if setting == "statistic_column" and _is_of_another_comparison(before, value):
        return _same_rows(before, replace(fresh, statistic_column=value))
    free = {setting, *_VOIDS.get(setting, ())}
    # An effect that is its own statistic is one column under two settings.
    if setting == "statistic" and "effect-se" in (value, before.reading.statistic):
        free.add("statistic_column")
    elif setting in ("statistic_column", "effect_column") and before.reading.statistic == "effect-se":
        free.update(_STATISTIC)
    new = replace(given, **dict.fromkeys(free) | {setting: value})  # type: ignore[arg-type]
    for name in _GUESSED:  # in the order in which each depends on the last
        shown = getattr(before.reading, name)
        if name not in free and shown is not None and getattr(guess(table, new, before.columns).reading, name) != shown:
            new = replace(new, **{name: shown})
    return new


def _is_of_another_comparison(before: Guess, column: str) -> bool:
    others = {key(contrast.qualifier) for contrast in before.offered.values()} - {key(before.contrast.qualifier)}
    name = before.columns.names[column]
    return bool(name.role) and key(name.qualifier) in others


def _same_rows(before: Guess, new: Reading) -> Reading:
    """Where comparisons are both stacked and side by side, the chosen layer stays."""
    qualifier = key(before.columns.names[str(new.statistic_column)].qualifier)
    if before.contrast.stack is None or before.reading.contrast is None:
        return new
    place = qualifier, before.contrast.layer
    return replace(
        new, contrast=next(name for name, each in before.offered.items() if (key(each.qualifier), each.layer) == place)
    )
