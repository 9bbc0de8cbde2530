"""The priors' lists side by side."""

import streamlit as st

from shrinkdash.figures import comparison
from shrinkdash.ui import downloads, list_cards, shell, state
from shrinkdash.ui.widgets import show_chart, show_charts, show_rows
from shrinkdash.wording import summary

shell.begin("Compare priors")
analysis = state.current_analysis()
list_cards.show(analysis)
list_cards.offer_other_null(analysis)

# Only the open tab is drawn, which keeps a changed setting quick.
shrinkage, trade_off = st.tabs(
    ["How genes are shrunk", "List size against error rate"], key="charts", on_change="rerun"
)
if shrinkage.open:
    with shrinkage:
        show_charts([comparison.posterior_means(analysis), comparison.coefficients(analysis)])
else:
    with trade_off:
        show_chart(comparison.list_size_against_fdr(analysis))

st.subheader("Tiers, surest first", anchor=False)
if analysis.tiers:
    st.caption("Every list takes genes from the top of the same ranking, so the lists differ only in where they stop.")
    show_rows(summary.tier_rows(analysis))
else:
    st.caption("No list holds a gene, so there are no tiers. The Genes page still ranks them all.")
with st.container(horizontal=True, vertical_alignment="center"):
    downloads.table_buttons(analysis)
    st.page_link(shell.page("genes"), label="Explore the genes", icon=":material/arrow_forward:")
