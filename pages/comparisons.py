"""Several comparisons together: what they share, and where they differ."""

import streamlit as st

from shrinkdash.refusal import Refusal
from shrinkdash.ui import joint_view, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_refusal
from shrinkdash.wording import joint as wording
from shrinkdash.workspace.together import joint_analysis, left_out

shell.begin("Shared or not")
workspace = state.open_workspace(settings=False)
with st.container():
    for name, cause in left_out(workspace).items():
        st.info(as_markdown(wording.left_out(name, cause)))
try:
    joint = joint_analysis(workspace)
except Refusal as refusal:
    show_refusal(refusal)
    st.page_link(shell.page("data"), label="Go to Data", icon=":material/arrow_forward:")
    with st.sidebar:
        joint_view.settings(None)
    st.stop()

with st.sidebar:
    joint_view.settings(joint)
    st.caption(f"{wording.noise_in_brief(joint)} {wording.NOISE_KEY}")
with st.container():
    st.text(f"{wording.matching(joint)} {wording.scale_note(joint)}")
    joint_view.opposite_signs(joint)

with st.container():
    genes = joint_view.chosen_genes(joint)

# Only the open tab is drawn.
views = ["Genes", "Heatmap", "One against another", "For the statistician"]
table, heatmap, scatter, details = st.tabs(views, key="joint_view", on_change="rerun")
if table.open:
    with table:
        joint_view.gene_table(joint, genes)
elif heatmap.open:
    with heatmap:
        joint_view.heatmap(joint, genes)
elif scatter.open:
    with scatter:
        joint_view.scatter(joint)
else:
    with details:
        joint_view.details(joint)
