"""The controls that show how a table was read, and let each guess be changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from shrinkdash.analysis import Source
from shrinkdash.inputs import NO_COLUMN, Design, Reading
from shrinkdash.inputs.reading import EFFECT_SCALES, STATISTICS
from shrinkdash.ui.intake import Candidate, revise

_LABELS = {
    "sheet": "Sheet",
    "contrast": "Comparison",
    "id_column": "Id",
    "symbol_column": "Gene symbol",
    "statistic_column": "p-value or statistic",
    "statistic": "That column holds",
    "effect_column": "Effect or fold change",
    "effect_scale": "Its scale",
    "se_column": "Standard error",
    "sign_column": "Up or down from",
    "df": "Degrees of freedom",
    "total_tests": "Tests run in all, if this table lists only hits",
}
# A new choice of one setting voids what was said about these.
_VOIDS = {
    "contrast": ("statistic_column", "effect_column", "se_column", "sign_column", "total_tests"),
    "effect_column": ("effect_scale",),
    "statistic_column": ("statistic",),
}


def _changed(setting: str, key: str) -> None:
    value, candidate = st.session_state[key], st.session_state["candidate"]
    if setting == "sheet":
        revise(reading=Reading(sheet=value), design=Design(), source=None)
    else:
        reading = replace(candidate.reading, **dict.fromkeys(_VOIDS.get(setting, ())) | {setting: value})
        # Naming a column of statistics says that the table is no matrix.
        revise(reading=reading, **({"design": Design(), "sample_sheet": None} if setting == "statistic_column" else {}))


def _control(candidate: Candidate, setting: str, value: Any, offered: Sequence[str] | Mapping[str, str] | None) -> None:
    key = f"{setting}_{candidate.serial}"
    shared: dict[str, Any] = {"key": key, "on_change": _changed, "args": (setting, key)}
    if offered is None:
        st.number_input(_LABELS[setting], 1 if setting == "total_tests" else 0.1, value=value, **shared)
        return
    names = offered if isinstance(offered, Mapping) else {NO_COLUMN: "(none)"}
    index = list(offered).index(value) if value in offered else None
    st.selectbox(_LABELS[setting], list(offered), index, lambda option: names.get(option, option), **shared)


def _offers(source: Source) -> dict[str, Sequence[str] | Mapping[str, str] | None]:
    guess, columns = source.guess, list(source.table.cells)
    optional = list(dict.fromkeys([NO_COLUMN, *columns]))
    offers: dict[str, Sequence[str] | Mapping[str, str] | None] = {}
    if len(source.table.sheets) > 1:
        offers["sheet"] = source.table.sheets
    if guess.contrasts:
        offers["contrast"] = guess.contrasts
    offers |= {"id_column": optional, "symbol_column": optional, "statistic_column": columns}
    if guess.is_matrix:
        return offers
    offers |= {"statistic": STATISTICS, "effect_column": optional, "effect_scale": EFFECT_SCALES}
    return offers | {"se_column": optional, "sign_column": optional, "df": None, "total_tests": None}


def ask(candidate: Candidate) -> str:
    """The one control that a refusal calls for. Gives its setting, which the full form then leaves out."""
    if not candidate.refusal or (setting := candidate.refusal.setting) not in _LABELS:
        return ""
    offers = _offers(candidate.source) if candidate.source else {}
    offered = offers.get(setting, candidate.refusal.choices or None)
    with st.container(width=420):
        _control(candidate, setting, getattr(candidate.reading, setting), offered)
    return setting


def show_guesses(candidate: Candidate, source: Source, asked: str) -> None:
    offers = {setting: offered for setting, offered in _offers(source).items() if setting != asked}
    rare = ["se_column", "sign_column", "df", "total_tests"]
    if source.guess.is_matrix:
        rare = ["statistic_column"]
    elif source.guess.reading.effect_column in (None, NO_COLUMN):
        rare.append("effect_scale")

    def controls(settings: list[str]) -> None:
        with st.grid(columns=3, min_column_width=200):
            for setting in settings:
                _control(candidate, setting, getattr(source.guess.reading, setting), offers[setting])

    controls([setting for setting in offers if setting not in rare])
    with st.expander("More about the columns", key="more_columns"):
        controls([setting for setting in offers if setting in rare])
