"""The volcano plot, the ranked table, and one gene at a time."""

import streamlit as st

from shrinkdash.figures import genes
from shrinkdash.figures.volcano import MOST_LABELS, PRINT, Volcano
from shrinkdash.ui import downloads, gene_view, picking, shell, state
from shrinkdash.ui.widgets import KEEP, show_chart
from shrinkdash.wording import summary
from shrinkdash.workspace.output import Output

shell.begin("Genes")
analysis = state.current_analysis()
volcano = state.volcano(analysis)

with st.container(horizontal=True, vertical_alignment="bottom"):
    query = picking.search_box()
    # Streamlit turns clicks off while the lasso is out, so it is one or the other.
    tool = st.segmented_control("Pick by", ["Click", "Lasso"], default="Click", required=True, key="tool", **KEEP)
    label_top = st.number_input("Label the top", 0, MOST_LABELS, Output.label_top, key="label_top", width=140, **KEEP)
found = picking.narrowed(analysis, volcano, query)
chosen = picking.chosen(found)
show_chart(
    volcano.chart(analysis, label_top, chosen, found),
    on_select=picking.note_plot_selection,
    lasso=tool == "Lasso",
    for_print=lambda: Volcano(analysis.ranking, PRINT).chart(analysis, label_top, chosen, found),
)

if not analysis.broadest.size:
    st.info(f"{analysis.broadest.label}: {summary.cautions(analysis.broadest)[0]}")
table, estimates = st.tabs(["Ranked table", "Intervals"], key="gene_views", on_change="rerun")
if table.open:
    with table:
        picking.gene_table(analysis, analysis.ranking.rows if found is None else found)
else:
    with estimates:
        st.caption(
            "For the genes that you ticked or found." if len(chosen) else "For the top genes, until you tick some."
        )
        show_chart(genes.intervals(analysis, genes.top_or_chosen(analysis, chosen)))
with st.container(horizontal=True, vertical_alignment="center"):
    downloads.table_buttons(analysis)
    if count := len(picking.ticked()):
        st.button(f"Untick all {count}", on_click=picking.untick_all, type="tertiary")

if (row := picking.gene_in_focus(found)) is not None:
    gene_view.show(analysis, row)
