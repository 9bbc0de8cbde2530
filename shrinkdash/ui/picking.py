"""The genes in view, shared by the volcano plot, the search box and the table.

A click, a lasso or a search narrows the table. Ticking a row labels its gene in the plot and opens it below. Ticks are
rows of the input, kept in the workspace, so no order or view can change which genes they are.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import probes_of
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import shortened
from shrinkdash.figures.genes import MOST_INTERVALS
from shrinkdash.figures.volcano import SCREEN, Volcano
from shrinkdash.genes.search import search
from shrinkdash.ui import forms
from shrinkdash.ui.tab import workspace
from shrinkdash.ui.widgets import KEEP, set_state
from shrinkdash.wording.gene import search_result, standing
from shrinkdash.workspace.gene_sets import gene_set_rows

TICKED = "The genes that you ticked"


@dataclass(frozen=True, eq=False)
class Narrowing:
    rows: Ints | None  # that the table is narrowed to, strongest first; None for all
    said: str
    gene_set: str = ""  # its name, if the rows are a set's

    def to_draw(self) -> tuple[Ints, str]:
        """The rows for the charts under the table's tabs, and what to call them."""
        if self.rows is None or not len(self.rows):
            return ticked(), TICKED
        return (
            self.rows,
            f"The genes of {shortened(self.gene_set, 40)}" if self.gene_set else "The genes that you found",
        )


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


def _narrowing(analysis: Analysis) -> Narrowing:
    """By the plot, or else by a search, or else by the gene set that was chosen on its own page."""
    region, query = st.session_state.get("region"), st.session_state.get("query", "").strip()
    gene_set = ""
    if region and region[0] == _tests_key():
        rows = workspace().cached("region", repr(region), lambda: _in_region(analysis, *region[1:]))
        said = f"Picked in the plot: {standing(analysis, rows)}."
    elif query:
        found = workspace().cached("search", (analysis.source.key, query), lambda: search(analysis.study, query))
        rows, said = found.rows, search_result(analysis, found)
    elif (members := gene_set_rows(workspace())) is not None:
        rows, gene_set = members, workspace().output.gene_set or ""
        said = f"In the set {shortened(gene_set, 60)}: {standing(analysis, rows)}."
    else:
        return Narrowing(None, "Click or lasso in the plot to narrow the table. Tick a row to label and open its gene.")
    return Narrowing(analysis.ranking.strongest_first(rows), said, gene_set)


def _tick_found() -> None:
    rows = _narrowing(workspace().analysis()).rows
    change_ticks([] if rows is None else rows[::-1].tolist())  # the last one ticked is the one that opens


def _show_all() -> None:
    st.session_state.update(region=None, query="")
    forms.change("output", gene_set=None)


def narrowed(analysis: Analysis) -> Narrowing:
    narrowing = _narrowing(analysis)
    # This line is always there, so that the plot does not move under the pointer.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(narrowing.said, width="stretch")
        if narrowing.rows is not None and len(narrowing.rows):
            st.button("Tick these", on_click=_tick_found, type="tertiary", icon=":material/check:")
        st.button("Show all", on_click=_show_all, type="tertiary", disabled=narrowing.rows is None)
    return narrowing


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
