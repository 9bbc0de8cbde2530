"""Changing one setting of a reading, so that no other guess moves unseen and nothing stale stays behind."""

from dataclasses import replace
from typing import Any

from shrinkdash.inputs.layouts.guessing import Guess, guess
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.reading import Reading

# What was said about the old choice, and is void for the new one.
_VOIDS = {"statistic_column": ("statistic", "df"), "effect_column": ("effect_scale", "se_column")}
# Each before those that depend on it. The direction follows whichever columns are in use.
_HELD = ("id_column", "symbol_column", "effect_column", "effect_scale", "se_column", "statistic_column", "statistic")


def revised(before: Guess, setting: str, value: Any) -> Reading:
    """All that the user has said of this sheet, once `setting` is `value`."""
    given = before.given
    if setting == "layout":
        return Reading(sheet=given.sheet, layout=value)
    if setting == "contrast":
        chosen = before.offered[value]
        return _moved_to(before, chosen.qualifier, chosen.layer) or given
    if setting == "statistic_column":
        name = before.columns.names[value]
        is_other = name.role and key(name.qualifier) != key(before.contrast.qualifier)
        if is_other and (moved := _moved_to(before, name.qualifier, before.contrast.layer, value)):
            return moved
    free = {setting, *_VOIDS.get(setting, ())}
    # An effect that is its own statistic is one column under two settings.
    if setting == "statistic" and "effect-se" in (value, before.reading.statistic):
        free.add("statistic_column")
    elif setting in _VOIDS and before.reading.statistic == "effect-se":
        free.update(("statistic_column", "statistic"))
    new = replace(given, **dict.fromkeys(free) | {setting: value})  # type: ignore[arg-type]
    now = _again(before, new).reading
    for held in _HELD:
        if held not in free and getattr(before.reading, held) not in (None, getattr(now, held)):
            new = replace(new, **{held: getattr(before.reading, held)})
            now = _again(before, new).reading
    return new


def _again(before: Guess, given: Reading) -> Guess:
    return guess(before.columns.table, given, before.columns)


def _moved_to(before: Guess, qualifier: str, layer: int, column: str | None = None) -> Reading | None:
    """Another comparison, about which nothing has been said yet. None if there is no such comparison."""
    given = before.given
    afresh = Reading(given.sheet, given.layout, id_column=given.id_column, symbol_column=given.symbol_column)
    afresh = replace(afresh, statistic_column=column)
    offered = _again(before, afresh).offered
    for name, each in offered.items():
        if (key(each.qualifier), each.layer) == (key(qualifier), layer):
            is_chosen = column is None or each.stack is None or before.reading.contrast is not None
            return replace(afresh, contrast=name if len(offered) > 1 and is_chosen else None)
    return None
