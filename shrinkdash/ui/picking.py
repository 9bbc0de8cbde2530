"""The genes in view, shared by the volcano plot, the search box and the table.

A click, a lasso or a search narrows the table. Ticking a row labels its gene in the plot and opens it below.
"""

import hashlib
from functools import partial

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import counted, shortened
from shrinkdash.figures.genes import MOST_INTERVALS
from shrinkdash.figures.volcano import Volcano
from shrinkdash.genes.search import Found, search
from shrinkdash.inputs import Study
from shrinkdash.ui.widgets import KEEP, set_state, show_rows
from shrinkdash.wording.display import SCIENTIFIC_COLUMNS, display_table, in_view
from shrinkdash.wording.gene import standing

PAGE_ROWS = 200


def ticked() -> Ints:
    return np.array(st.session_state.get("ticked", ()), np.intp)


@st.cache_resource(scope="session", max_entries=1, show_spinner=False)
def _search(key: str, query: str, _study: Study) -> Found:  # noqa: ARG001
    return search(_study, query)


def search_box() -> str:
    hint = "A symbol or id, or paste a list"
    return st.text_input("Find genes", key="query", placeholder=hint, on_change=set_state(region=None), **KEEP).strip()


def narrowed(analysis: Analysis, volcano: Volcano, query: str) -> Ints | None:
    """The rows picked in the plot or found by name, strongest first; None when nothing narrows the table."""
    _take_plot_selection(analysis, volcano)
    if (rows := st.session_state.get("region")) is not None:
        said = f"{counted(len(rows), 'row')} picked in the plot."
    elif query:
        found = _search(analysis.source.key, query, analysis.study)
        rows = found.rows
        said = f"Found {counted(len(rows), 'row')}{'' if found.is_exact else ' with that in the name'}."
        if found.missing:
            said += f" Not found ({len(found.missing):,}): {shortened(', '.join(found.missing), 2000)}."
    else:
        rows, said = None, "Click or lasso in the plot to narrow the table. Tick a row to label its gene and open it."
    found_rows = None if rows is None else analysis.ranking.strongest_first(rows)
    if found_rows is not None and len(found_rows):
        said = f"{said} {standing(analysis, found_rows)}"
    # This line is always there, so that the plot does not move under the pointer.
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(said, width="stretch")
        if found_rows is not None and 0 < len(found_rows) <= PAGE_ROWS:
            st.button("Tick these", on_click=_set_ticks, args=([*ticked().tolist(), *found_rows.tolist()],))
        st.button("Show all", on_click=set_state(region=None, query=""), disabled=rows is None)
    return found_rows


def chosen(found: Ints | None) -> Ints:
    """The genes to label: those ticked, and those found when they are few."""
    return ticked() if found is None or len(found) > MOST_INTERVALS else np.union1d(ticked(), found)


def gene_in_focus(found: Ints | None) -> int | None:
    """The gene ticked last among those in the table, or else the strongest one found."""
    candidates = ticked() if found is None else np.append(found[:1], ticked()[np.isin(ticked(), found)])
    return int(candidates[-1]) if len(candidates) else None


def note_plot_selection() -> None:
    st.session_state.update(plot_selection=st.session_state["chart_volcano"]["selection"], query="")


def _take_plot_selection(analysis: Analysis, volcano: Volcano) -> None:
    if (selection := st.session_state.pop("plot_selection", None)) is None:
        return
    if shapes := [*selection["lasso"], *selection["box"]]:
        rows = analysis.ranking.rows[np.concatenate([volcano.inside(shape["x"], shape["y"]) for shape in shapes])]
    else:
        rows = np.array([point["customdata"] for point in selection["points"] if "customdata" in point], np.intp)
    st.session_state["region"] = np.unique(rows) if len(rows) else None


def _take_ticks(key: str, rows: Ints) -> None:
    now, before = rows[st.session_state[key]["selection"]["rows"]].tolist(), ticked().tolist()
    kept = [row for row in before if row in now or row not in rows]
    st.session_state["ticked"] = tuple(dict.fromkeys([*kept, *now]))


def untick_all() -> None:
    _set_ticks([])


def _set_ticks(rows: list[int]) -> None:
    """A table's own ticks cannot be changed, so the next one is new."""
    st.session_state.update(ticked=tuple(dict.fromkeys(rows)), tables=st.session_state.get("tables", 0) + 1)


def gene_table(analysis: Analysis, rows: Ints) -> None:
    with st.container(horizontal=True, gap="medium"):
        selected_only = st.toggle("Selected only", key="selected_only", **KEEP)
        by_effect = analysis.study.effect is not None and st.toggle("Largest raw change first", key="by_effect", **KEEP)
    rows = in_view(analysis, rows, selected_only=selected_only, by_effect=by_effect)
    holder, start = st.container(), 0
    if len(rows) > PAGE_ROWS:
        with st.container(horizontal=True, vertical_alignment="center"):
            start = PAGE_ROWS * (st.pagination(-(-len(rows) // PAGE_ROWS), key=f"page_{len(rows)}") - 1)
            st.caption(
                f"Rows {start + 1:,} to {min(start + PAGE_ROWS, len(rows)):,} of {len(rows):,}. "
                "A header sorts these rows only."
            )
    rows = rows[start : start + PAGE_ROWS].copy()  # a view would keep the whole ranking alive in the callback
    table = display_table(analysis, rows)
    number = st.column_config.NumberColumn
    formats = {
        name: number(format="%.2e" if name in SCIENTIFIC_COLUMNS else "%.2f") for name in table.select_dtypes("float")
    }
    # A table remembers ticks by position, so other rows need another table.
    contents = hashlib.sha256(rows.tobytes() + analysis.source.key.encode()).hexdigest()[:12]
    key = f"genes_{contents}_{st.session_state.get('tables', 0)}"
    with holder:
        show_rows(
            table,
            key=key,
            on_select=partial(_take_ticks, key, rows),
            selection_default={"selection": {"rows": np.flatnonzero(np.isin(rows, ticked())).tolist()}},
            column_config={**formats, "Gene": st.column_config.TextColumn(width=130)},
            height=min(35 * (len(rows) + 1) + 3, 420),
            row_height=35,
        )
