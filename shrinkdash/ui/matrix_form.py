"""The controls that pick two groups of samples from an expression matrix."""

from typing import Any

import streamlit as st

from shrinkdash.analysis import Source
from shrinkdash.expression import groupings, sample_columns
from shrinkdash.inputs import Design
from shrinkdash.inputs.design import TESTS
from shrinkdash.refusal import Refusal
from shrinkdash.ui.intake import Candidate, revise, sample_sheet_uploader

_BY_HAND = "(pick the columns myself)"


def show(candidate: Candidate, source: Source) -> None:
    st.subheader("Which samples to compare", anchor=False)
    sample_sheet_uploader()
    try:
        offered = groupings(source.table, source.sample_sheet)
    except Refusal:
        offered = {}  # the page has shown why
    design, sheet = candidate.design, source.sample_sheet
    if sheet:
        st.text(f"Sample sheet: {sheet.name}")
    # Half-made choices must outlast a redraw, so these keys follow the files and not each change.
    suffix = f"{source.table.sha256}_{source.table.sheet}_{sheet and sheet.sha256}"

    with st.grid(columns=4, min_column_width=200):
        ways = [*offered, _BY_HAND]
        used = _BY_HAND if design.case_columns else design.group_column
        way = st.selectbox("Groups from", ways, ways.index(used) if used in ways else 0, key=f"way_{suffix}")
        chosen: dict[str, Any]
        if way == _BY_HAND:
            chosen = _pick_columns(sample_columns(source.table), design, suffix)
        else:
            chosen = _pick_groups(list(offered[way]), design, f"{suffix}_{way}") | {"group_column": way}
        test = st.selectbox("Test", TESTS, list(TESTS).index(design.test), TESTS.__getitem__, key=f"test_{suffix}")
    if all(chosen.values()) and (wanted := Design(**chosen, test=test)) != design:
        revise(design=wanted)
        st.rerun()


def _pick_groups(groups: list[str], design: Design, suffix: str) -> dict[str, Any]:
    picked = tuple(
        st.selectbox(label, groups, groups.index(name) if name in groups else None, key=f"{label}_{suffix}")
        for label, name in zip(("Case (up is higher here)", "Control"), design.groups or ("", ""), strict=True)
    )
    return {"groups": picked if all(picked) else None}


def _pick_columns(samples: tuple[str, ...], design: Design, suffix: str) -> dict[str, Any]:
    labels = {"case_columns": "Case samples (up is higher here)", "control_columns": "Control samples"}
    return {
        name: tuple(st.multiselect(label, samples, getattr(design, name), key=f"{name}_{suffix}"))
        for name, label in labels.items()
    }
