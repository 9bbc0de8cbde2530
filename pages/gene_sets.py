"""Which named groups of genes move together."""

import streamlit as st

from shrinkdash.enrichment.gmt import MOST_BYTES
from shrinkdash.figures.gene_sets import leading_sets
from shrinkdash.refusal import Refusal
from shrinkdash.ui import intake, set_view, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_chart
from shrinkdash.wording import gene_sets as wording
from shrinkdash.workspace.gene_sets import enrichment

shell.begin("Gene sets")
state.current_analysis()
workspace = state.workspace()

if workspace.gene_sets is None:
    st.markdown(wording.INTRODUCTION)
    intake.uploader("Gene sets, as a GMT file", set_view.use, "gene_sets", max_upload_size=MOST_BYTES // 1024**2)
    st.stop()

result = None
try:
    result = enrichment(workspace)
except Refusal as refusal:
    st.info(as_markdown(refusal.cause))
else:
    heading, detail = wording.answer(result)
    st.subheader(heading, anchor=False)
    st.markdown(detail)

with st.container(horizontal=True, vertical_alignment="center", wrap=False):
    st.caption(as_markdown(f"{workspace.gene_sets.name}. {wording.matching(result) if result else ''}"))
    st.button("Remove these sets", on_click=set_view.use, args=(None,), type="tertiary")

has_several = len(workspace.ready) > 1
if result is None:
    if has_several:
        set_view.by_comparison()
    st.stop()

table, chart, *across = st.tabs(
    ["Table", "Chart", *["By comparison"] * has_several], key="set_views", on_change="rerun"
)
if chart.open:
    with chart:
        show_chart(leading_sets(result))
elif across and across[0].open:
    with across[0]:
        set_view.by_comparison()
else:
    with table:
        set_view.ranked_table(result)
with st.container(horizontal=True):
    set_view.downloads()
