"""The genes in view, shared by the volcano plot, the search box and the table.

A click, a lasso or a search narrows the table. Ticking a row labels its gene in the plot and opens it below. Ticks are
rows of the input, kept in the workspace, so no order or view can change which genes they are.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import probes_of
from shrinkdash.common.arrays import Ints
from shrinkdash.figures.genes import MOST_INTERVALS
from shrinkdash.figures.volcano import SCREEN, Volcano
from shrinkdash.genes.search import search
from shrinkdash.ui.tab import workspace
from shrinkdash.ui.widgets import KEEP, set_state
from shrinkdash.wording.gene import search_result, standing


def _tests_key() -> tuple[str, str]:
    current = workspace().current
    return current.source.key, current.null


def volcano(analysis: Analysis) -> Volcano:
    return workspace().cached("volcano", _tests_key(), lambda: Volcano(analysis.ranking, SCREEN))


def ticked() -> Ints:
    return np.array(workspace().current.picks, np.intp)


def change_ticks(added: Iterable[int] = (), removed: Iterable[int] = ()) -> None:
    gone = set(removed)
    kept = (row for row in workspace().current.picks if row not in gone)
    workspace().revise(picks=tuple(dict.fromkeys([*kept, *added])))


def untick_all() -> None:
    workspace().revise(picks=())


def search_box() -> None:
    hint = "A symbol or id, or paste a list"
    st.text_input("Find genes", key="query", placeholder=hint, on_change=set_state(region=None), **KEEP)


def note_plot_selection() -> None:
    selection = st.session_state["chart_volcano"]["selection"]
    shapes = [(shape["x"], shape["y"]) for shape in (*selection["lasso"], *selection["box"])]
    clicked = [] if shapes else [point["customdata"] for point in selection["points"] if "customdata" in point]
    st.session_state.update(region=(_tests_key(), shapes, clicked) if shapes or clicked else None, query="")


def _in_region(analysis: Analysis, shapes: list[Any], clicked: list[int]) -> Ints:
    inside = [analysis.ranking.rows[volcano(analysis).inside(xs, ys)] for xs, ys in shapes]
    return np.unique(np.concatenate([np.array(clicked, np.intp), *inside]))


def _narrowing(analysis: Analysis) -> tuple[Ints | None, str]:
    """The rows picked in the plot or found by name, strongest first, and a line on them."""
    region, query = st.session_state.get("region"), st.session_state.get("query", "").strip()
    if region and region[0] == _tests_key():
        rows = workspace().cached("region", repr(region), lambda: _in_region(analysis, *region[1:]))
        said = f"Picked in the plot: {standing(analysis, rows)}."
    elif query:
        found = workspace().cached("search", (analysis.source.key, query), lambda: search(analysis.study, query))
        rows, said = found.rows, search_result(analysis, found)
    else:
        return None, "Click or lasso in the plot to narrow the table. Tick a row to label its gene and open it."
    return analysis.ranking.strongest_first(rows), said


def _tick_found() -> None:
    rows = _narrowing(workspace().analysis())[0]
    change_ticks([] if rows is None else rows[::-1].tolist())  # the last one ticked is the one that opens


def narrowed(analysis: Analysis) -> Ints | None:
    """The rows that the table is narrowed to, strongest first; None for all."""
    rows, said = _narrowing(analysis)
    # This line is always there, so that the plot does not move under the pointer.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(said, width="stretch")
        if rows is not None and len(rows):
            st.button("Tick these", on_click=_tick_found)
        st.button("Show all", on_click=set_state(region=None, query=""), disabled=rows is None)
    return rows


def chosen(found: Ints | None) -> Ints:
    """The genes to label: those ticked, and those found when they are few."""
    return ticked() if found is None or len(found) > MOST_INTERVALS else np.union1d(ticked(), found)


def gene_in_focus(analysis: Analysis, found: Ints | None) -> int | None:
    """The gene ticked last among those in the table, or else the strongest found, by its strongest probe there."""
    shown = ticked() if found is None else found
    candidates = shown if found is None else np.append(found[:1], ticked()[np.isin(ticked(), found)])
    if not len(candidates):
        return None
    probes = probes_of(analysis, int(candidates[-1]))
    return int(probes[np.isin(probes, shown)][0])
