"""The table of genes. The browser holds one page of it and never sorts: a header's click comes here."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.table_view import Lines, Order, in_order, table_lines
from shrinkdash.common.arrays import Ints
from shrinkdash.ui import downloads, picking
from shrinkdash.ui.tab import workspace
from shrinkdash.ui.widgets import KEEP, show_rows
from shrinkdash.wording.display import Column, as_frame, gene_columns
from shrinkdash.wording.gene import by_gene_note, why_not_by_gene

PAGE_ROWS = 100
ROW_HEIGHT = 32
_MOST_IN_SIGHT = 12
_WIDTHS = {"name": 120, "id": 110}  # pixels; a long name must not push p and the FDR out of sight


def column_looks(columns: Sequence[Column], order: Order | None = None) -> dict[str, Any]:
    """The first column that `order` sorts by gets an arrow."""
    sorted_by = next((column for column in columns if order and column.order == order.by), None)
    arrow = " ↑" if order and order.ascends else " ↓"
    return {
        column.title: st.column_config.TextColumn(
            column.title + arrow * (column is sorted_by),
            width=_WIDTHS.get(column.key),
            help=column.hint or None,
            alignment="right" if column.is_number else "left",
        )
        for column in columns
    }


def _narrowed_to(analysis: Analysis, view: str, found: Ints | None) -> Ints | None:
    if view == "All":
        return found
    rows = analysis.recommended.rows if view == "Recommended" else picking.ticked()
    return rows if found is None else np.intersect1d(rows, found)


def show(analysis: Analysis, found: Ints | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        look: Any = {"default": "All", "required": True, "label_visibility": "collapsed", **KEEP}
        view = st.segmented_control("Show", ["All", "Recommended", "Ticked"], key="gene_view", **look) or "All"
        idle = why_not_by_gene(analysis)
        once = st.toggle("One row for each gene", key="by_gene", disabled=bool(idle), help=idle or None, **KEEP)
        once = once and not idle
        if count := len(picking.ticked()):
            st.button(f"Untick all {count:,}", on_click=picking.untick_all, type="tertiary")
    order = st.session_state.get("gene_order", Order())
    lines = in_order(analysis, table_lines(analysis, _narrowed_to(analysis, view, found), each_gene_once=once), order)

    holder, start = st.container(), 0
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(lines) > PAGE_ROWS:
            start = PAGE_ROWS * (st.pagination(-(-len(lines) // PAGE_ROWS), key=f"page_{len(lines)}_{order}") - 1)
        if len(lines):
            last = min(start + PAGE_ROWS, len(lines))
            st.caption(f"Rows {start + 1:,} to {last:,} of {len(lines):,}. Click a header to sort them all.")
    with holder:
        if len(lines):
            _page(analysis, lines[start : start + PAGE_ROWS], order, with_reasons=found is not None)
        else:
            st.info(f"No {'' if view == 'All' else view.lower() + ' '}gene to show{'' if found is None else ' here'}.")
    if once:
        st.caption(by_gene_note(analysis))
    with st.container(horizontal=True):
        downloads.table_button(analysis, "recommended", type="primary")
        downloads.table_button(analysis, "genes" if once else "all")
        if count:
            downloads.table_button(analysis, "chosen")


def _page(analysis: Analysis, lines: Lines, order: Order, *, with_reasons: bool) -> None:
    columns = gene_columns(analysis, lines, each_prior=workspace().output.tiers, with_reasons=with_reasons)
    rows, orders = lines.rows.tolist(), {column.title: column.order for column in columns}
    ticks = np.flatnonzero(np.isin(lines.rows, picking.ticked())).tolist()
    # The browser remembers ticks by position. Wherever that could differ from ours, it gets a new table.
    contents = workspace().current.serial, rows, orders, order
    if st.session_state.get("gene_table") != (contents, ticks):
        st.session_state.update(gene_table=(contents, ticks), gene_tables=st.session_state.get("gene_tables", 0) + 1)
    key = f"genes_{st.session_state['gene_tables']}"
    show_rows(
        as_frame(columns),
        key=key,
        on_select=partial(_take_selection, key),
        selection_mode=("multi-row", "single-column"),  # which turns the browser's own sorting off
        selection_default={"selection": {"rows": ticks}},
        column_config=column_looks(columns, order),
        height=ROW_HEIGHT * min(len(rows), _MOST_IN_SIGHT) + 38,
        row_height=ROW_HEIGHT,
        alt="Genes",
    )


def _take_selection(key: str) -> None:
    contents, before = st.session_state["gene_table"]
    serial, rows, orders, order = contents
    if key != f"genes_{st.session_state['gene_tables']}" or serial != workspace().current.serial:
        return
    selection = st.session_state[key]["selection"]
    if selection["columns"]:
        st.session_state["gene_order"] = order.after_click(orders[selection["columns"][0]])
        return
    now = sorted(selection["rows"])
    added, removed = sorted({*now} - {*before}, reverse=True), {*before} - {*now}
    picking.change_ticks((rows[line] for line in added), (rows[line] for line in removed))
    st.session_state["gene_table"] = contents, now
