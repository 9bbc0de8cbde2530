"""The volcano plot, the table of genes, and one gene at a time."""

import streamlit as st

from shrinkdash.figures import genes
from shrinkdash.figures.chart import Chart
from shrinkdash.figures.samples import gene_heatmap
from shrinkdash.figures.volcano import PRINT, Volcano
from shrinkdash.ui import forms, gene_table, gene_view, picking, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import KEEP, show_chart
from shrinkdash.wording.advice import answer

shell.begin("Genes")
analysis = state.current_analysis()
output = state.workspace().output
if not analysis.recommended.size:
    st.info(as_markdown(f"{answer(analysis)[0].rstrip('.')}. The genes are ranked all the same."))

above = st.container(gap="xxsmall")  # close together, so that the whole plot is on a laptop's first screen
with above, st.container(horizontal=True, vertical_alignment="bottom"):
    picking.search_box()
    # Streamlit turns clicks off while the lasso is out, so it is one or the other.
    tool = st.segmented_control("Pick by", ["Click", "Lasso"], default="Click", required=True, key="tool", **KEEP)
    forms.shared("output", "label_top", width=130)
    forms.shared("output", "tiers", toggle=True, help="Shows what each prior selects, in the plot and in the table.")
with above:
    narrowing = picking.narrowed(analysis)
found, chosen = narrowing.rows, picking.chosen(narrowing.rows)


def drawn(volcano: Volcano) -> Chart:
    return volcano.chart(analysis, output.label_top, chosen, found, tiers=output.tiers, gene_set=narrowing.gene_set)


with above:
    show_chart(
        drawn(picking.volcano(analysis)),
        on_select=picking.note_plot_selection,
        lasso=tool == "Lasso",
        for_print=lambda: drawn(Volcano(analysis.ranking, PRINT)),
    )

rows, which = narrowing.to_draw()
views = ["Ranked table", "Intervals", *["Heatmap"] * analysis.source.is_matrix]
table, estimates, *heatmap = st.tabs(views, key="gene_views", on_change="rerun")
if table.open:
    with table:
        gene_table.show(analysis, found)
elif estimates.open:
    with estimates:
        st.text(f"{which}." if len(rows) else "The top genes. Tick or find others to see them here.")
        show_chart(genes.intervals(analysis, genes.top_or_chosen(analysis, rows)))
else:
    with heatmap[0]:
        if chart := gene_heatmap(analysis, rows, which):
            show_chart(chart)
        else:
            st.info("There are no tested genes to draw. Tick or find some to see them here.")

if (row := picking.gene_in_focus(analysis, found)) is not None:
    gene_view.show(analysis, row)
