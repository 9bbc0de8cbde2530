"""The controls that pick two groups of samples from an expression matrix."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shrinkdash.analysis import Source
from shrinkdash.expression.annotations import label
from shrinkdash.expression.covariates import named_kind
from shrinkdash.expression.groups import no_groups
from shrinkdash.inputs import Design
from shrinkdash.refusal import Refusal
from shrinkdash.ui import forms, intake, tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_refusal
from shrinkdash.workspace import Comparison, InputFile

_BY_HAND = ""
_AWAITED = ("groups", "case_columns", "control_columns")


def _redesign(**changes: Any) -> None:
    workspace = tab.workspace()
    workspace.revise(design=replace(workspace.current.design, **changes))


def show(comparison: Comparison) -> None:
    st.subheader("Which samples to compare", anchor=False)
    refusal = comparison.refusal
    try:
        source = comparison.source
        offered = source.groupings
    except Refusal as unreadable:
        show_refusal(unreadable)
        _sample_sheet(comparison)
        return
    design = comparison.design
    by_hand = not offered or design.case_columns is not None or design.control_columns is not None
    is_awaited = refusal and refusal.setting in _AWAITED and (by_hand or not design.groups)
    if is_awaited and (offered or not comparison.samples):
        st.info(
            "This is an expression matrix. Choose the two groups of samples to compare."
            if offered
            else "This is an expression matrix. Add a sample sheet, or pick each group's samples."
        )
    elif refusal and refusal.setting == "matrix_scale":
        st.warning(as_markdown(refusal.cause))
    elif refusal:
        show_refusal(refusal)

    on_sheet = source.sample_annotations.on_sheet
    if offered and on_sheet is not None and not set(on_sheet) & set(offered):
        st.warning(as_markdown(no_groups(source.sample_annotations, source.matrix.samples).cause))
    if not offered:
        _sample_sheet(comparison)

    way = _BY_HAND if by_hand else _annotation_in_use(source)
    with st.grid(columns=5, min_column_width=190):
        if offered:
            ways = {name: name for name in offered} | {_BY_HAND: "(pick the samples myself)"}
            forms.select("Groups from", ways, way, _take_way, "way")
        if by_hand:
            _pick_columns(source.matrix.samples, design)
        else:
            _pick_groups(source, way, comparison.serial)
        _scale(source)
    if offered:
        _sample_sheet(comparison)


def _scale(source: Source) -> None:
    """Shows the scale that was judged, until she gives one."""
    design = source.design
    with suppress(Refusal):
        if experiment := source.experiment:
            design = replace(design, matrix_scale=experiment.logged.scale)
    forms.control(
        design, "matrix_scale", lambda new: _redesign(matrix_scale=new.matrix_scale), placeholder="Judged for you"
    )


def _annotation_in_use(source: Source) -> str:
    """The one that she chose, or else one that has her groups, or else the likeliest."""
    offered, design = source.groupings, source.design
    if design.group_column in offered:
        return str(design.group_column)
    wanted, known = set(map(label, design.groups or ())), source.sample_annotations

    def unlikeliness(name: str) -> tuple[bool | int, ...]:
        is_named = label(name) in ("group", "groups", "condition", "class")
        has_groups = wanted <= set(map(label, offered[name]))
        return (
            not has_groups,
            bool(named_kind(name)),
            name not in (known.on_sheet or ()),
            not is_named,
            len(offered[name]),
        )

    return min(offered, key=unlikeliness)


def _regroup(**changes: Any) -> None:
    """What she said about the old groups does not hold for new ones."""
    design = tab.workspace().current.design.without_groups()
    st.session_state.pop("half_chosen", None)
    tab.workspace().revise(design=replace(design, rename=(), move=(), adjust=None, **changes))


def _take_way(way: str) -> None:
    columns = () if way == _BY_HAND else None
    _regroup(group_column=way or None, cross=(), case_columns=columns, control_columns=columns)


def _pick_groups(source: Source, way: str, serial: int) -> None:
    design = source.design
    groups = {name: f"{design.new_name(name)} ({len(samples)})" for name, samples in source.groupings[way].items()}
    owner, half = st.session_state.get("half_chosen", (None, None))
    # A flag, and so a saved analysis, may spell a group another way or use its new name.
    spelt = {label(design.new_name(name)): name for name in groups} | {label(name): name for name in groups}
    picked = [spelt.get(label(name or "")) for name in design.groups or (half if owner == serial else (None, None))]
    if others := [name for name in source.groupings if name != way] + list(design.cross):
        hint = "To compare within one condition only, such as knockout against wild type in the cold."
        take_cross = partial(_take_cross, way)
        forms.several("Split further by", others, design.cross, take_cross, "cross", help=hint, placeholder="Nothing")
    for side, title in enumerate(("Case (up is higher here)", "Control")):
        take = partial(_take_group, way, list(groups), picked, side, serial)
        forms.select(title, groups, picked[side], take, f"group_{side}", placeholder="Choose a group")


def _take_cross(way: str, names: tuple[str, ...]) -> None:
    _regroup(group_column=way, cross=names)


def _take_group(way: str, names: list[str], before: list[str | None], side: int, serial: int, name: str | None) -> None:
    picked = before.copy()
    picked[side] = name
    if name and name == before[1 - side]:
        picked[1 - side] = before[side]
    if name and len(names) == 2:
        picked[1 - side] = names[1 - names.index(name)]
    st.session_state["half_chosen"] = serial, picked
    _redesign(groups=tuple(picked) if all(picked) else None, group_column=way, accept_confounding=False)


def _pick_columns(samples: tuple[str, ...], design: Design) -> None:
    labels = {"case_columns": "Case samples (up is higher here)", "control_columns": "Control samples"}
    for name, other in zip(labels, reversed(labels), strict=True):
        free = [sample for sample in samples if sample not in (getattr(design, other) or ())]
        forms.several(labels[name], free, getattr(design, name) or (), partial(_take_columns, name), name, wrap=True)


def _take_columns(name: str, samples: tuple[str, ...]) -> None:
    _redesign(**{name: samples}, accept_confounding=False)


def _sample_sheet(comparison: Comparison) -> None:
    if comparison.samples:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Sample sheet: {comparison.samples.name}")
            st.button("Remove the sheet", type="tertiary", icon=":material/close:", on_click=_take_sheet, args=(None,))
    else:
        about = "A row for each sample, with its name, its group, and any pair or batch. A CLS file works too."
        intake.uploader("Sample sheet (optional)", _take_sheet, "samples", help=about, width=520)


def _take_sheet(file: InputFile | None) -> None:
    if file:
        file.table()  # one that cannot be read changes nothing
    _regroup(group_column=None, cross=(), case_columns=None, control_columns=None)
    tab.workspace().revise(samples=file)
