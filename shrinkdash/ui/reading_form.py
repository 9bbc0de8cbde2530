"""How a table was read, in one line, and the controls that change each guess."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from shrinkdash.common.options import options_of
from shrinkdash.inputs import NO_COLUMN, Design, Guess, Reading
from shrinkdash.inputs.layouts.revising import revised
from shrinkdash.inputs.layouts.tools import LAYOUT_NAMES
from shrinkdash.inputs.reading import column_or_none
from shrinkdash.refusal import Refusal
from shrinkdash.ui import forms, tab
from shrinkdash.wording.summary import up_means
from shrinkdash.workspace.comparison import Comparison

_DECLARED = options_of(Reading)
_OF_RESULTS = (  # in rows of three
    *("id_column", "symbol_column", "layout"),
    *("statistic_column", "statistic", "df"),
    *("effect_column", "effect_scale", "se_column"),
    *("sign_column", "total_tests"),
)
_SIDES = {"In the file, up means higher in": "such as tumour", "than in": "such as normal"}
_OF_A_MATRIX = ("id_column", "symbol_column", "statistic_column")


def show(comparison: Comparison) -> None:
    refusal = comparison.refusal
    asked = refusal.setting if refusal and refusal.setting in _OF_RESULTS else ""
    try:
        guess = comparison.source.guess
    except Refusal as unread:
        if unread.setting == "sheet":
            _sheet(comparison, unread.choices, comparison.reading.sheet, "Sheet or platform")
        return
    table = guess.columns.table
    if len(table.sheets) > 1 or guess.contrasts or asked:
        with st.grid(columns=3, min_column_width=200):
            if len(table.sheets) > 1:
                _sheet(comparison, table.sheets, table.sheet, table.sheet_kind.capitalize())
            if guess.contrasts and not comparison.is_matrix:
                _control(comparison, "contrast")
            if asked:
                _control(comparison, asked)
    if not (refusal or comparison.is_matrix):
        st.text(f"{_how_read(guess)} {up_means(comparison.source.study)}")
    title = "Change how it is read" + ("" if comparison.is_matrix else ", or what up means")
    if (more := st.expander(title, key="reading", on_change="rerun")).open:
        with more:
            if not comparison.is_matrix:
                _sides(comparison)
            with st.grid(columns=3, min_column_width=200):
                for setting in _OF_A_MATRIX if comparison.is_matrix else _OF_RESULTS:
                    if setting != asked:
                        _control(comparison, setting)


def _how_read(guess: Guess) -> str:
    reading = guess.reading
    columns = dict.fromkeys(filter(None, map(column_or_none, (reading.statistic_column, reading.effect_column))))
    tool = f" as a table from {guess.layout}," if guess.layout else ""
    return f"Read{tool} using {' and '.join(f'“{column}”' for column in columns)}."


def _sheet(comparison: Comparison, sheets: Sequence[str], chosen: str | None, label: str) -> None:
    forms.select(label, sheets, chosen, _take_sheet, f"sheet_{comparison.serial}", width=420)


def _sides(comparison: Comparison) -> None:
    reading, serial = comparison.source.guess.reading, comparison.serial
    idle = "No column says which way a gene goes." if reading.sign_column == NO_COLUMN else ""
    sides = reading.sides or ("", "")
    look: dict[str, Any] = {"max_chars": 200, "disabled": bool(idle), "help": idle or None}
    with st.grid(columns=3, min_column_width=200):
        for place, (label, example) in enumerate(_SIDES.items()):
            take = partial(_take_side, sides, place)
            forms.text(label, sides[place], take, f"side_{place}_{serial}", placeholder=example, **look)
        with st.container(height="stretch", vertical_alignment="bottom"):
            forms.control(reading, "flip", partial(_take_from, "flip"), key=f"flip_{serial}", idle=idle)


def _control(comparison: Comparison, setting: str) -> None:
    guess, declared, key = comparison.source.guess, _DECLARED[setting], f"{setting}_{comparison.serial}"
    refusal = comparison.refusal
    # A guess that is in question is not shown as the answer, or she could not confirm it.
    reading = guess.given if refusal and refusal.setting == setting else guess.reading
    value, take = getattr(reading, setting), partial(_take, setting)
    if setting == "contrast":
        forms.select(declared.label, guess.contrasts, value, take, key)
    elif setting == "layout":
        offered = {"": f"Recognised: {guess.layout}" if guess.layout and not value else "Recognise it"} | LAYOUT_NAMES
        forms.select(declared.label, offered, value or "", take, key, help=declared.hint)
    elif setting.endswith("_column"):
        offered = {} if setting == "statistic_column" else {NO_COLUMN: "(none)"}
        offered |= {column: column for column in guess.columns.names if column not in offered}
        hint = "Choose one only if this is a table of results after all." if comparison.is_matrix else declared.hint
        forms.select(declared.label, offered, value, take, key, help=hint if setting == "statistic_column" else None)
    else:
        forms.control(reading, setting, partial(_take_from, setting), key=key, idle=_idle(guess.reading, setting))


def _idle(reading: Reading, setting: str) -> str:
    if setting == "effect_scale" and reading.effect_column == NO_COLUMN:
        return "No column of effects is chosen."
    return ""


def _take(setting: str, value: Any) -> None:
    workspace = tab.workspace()
    changes = {"reading": revised(workspace.current.source.guess, setting, None if value == "" else value)}
    # Naming a column of statistics says that the table is no matrix.
    workspace.revise(**changes, **({"design": Design(), "samples": None} if setting == "statistic_column" else {}))


def _take_from(setting: str, reading: Reading) -> None:
    _take(setting, getattr(reading, setting))


def _take_side(sides: tuple[str, ...], place: int, name: str) -> None:
    new = (*sides[:place], name.strip(), *sides[place + 1 :])
    _take("sides", new if any(new) else None)


def _take_sheet(sheet: str) -> None:
    tab.workspace().revise(reading=Reading(sheet=sheet), design=Design())
