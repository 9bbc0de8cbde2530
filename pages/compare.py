"""The recommended list, then each prior's own side by side."""

import streamlit as st

from shrinkdash.figures import comparison
from shrinkdash.ui import list_cards, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_chart, show_charts, show_rows
from shrinkdash.wording import summary
from shrinkdash.wording.diagnostics import bulk_for_the_list
from shrinkdash.wording.samples import sample_warnings

shell.begin("Compare priors")
analysis = state.current_analysis()
if warnings := sample_warnings(analysis.source.experiment):
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        more = f" (And {len(warnings) - 1} more.)" * (len(warnings) > 1)
        st.warning(as_markdown(warnings[0] + more), width="stretch")
        st.page_link(shell.page("samples"), label="Check the samples", icon=":material/arrow_forward:")
list_cards.recommended(analysis)

st.markdown(
    "**Each prior's own list.** A prior is an assumption about how many genes change. All rank your genes alike, and "
    "differ in where they stop."
)
list_cards.own_lists(analysis)
if meaning := bulk_for_the_list(analysis.ranking):
    st.caption(meaning)

# Only the open tab is drawn, which keeps a changed setting quick.
shrinkage, trade_off, details = st.tabs(
    ["How genes are shrunk", "List size against error rate", "Cut-offs and tiers"], key="charts", on_change="rerun"
)
if shrinkage.open:
    with shrinkage:
        show_charts([comparison.posterior_means(analysis), comparison.coefficients(analysis)])
elif trade_off.open:
    with trade_off:
        show_chart(comparison.list_size_against_fdr(analysis))
else:
    with details:
        show_rows(summary.criterion_rows(analysis))
        if analysis.tiers:
            st.caption("A tier is the genes between two cut-offs. The surest come first.")
            show_rows(summary.tier_rows(analysis))
