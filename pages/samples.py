"""A matrix's samples, to be seen before any result: who is in which group, what is allowed for, and who looks wrong."""

import streamlit as st

from shrinkdash.figures import samples as charts
from shrinkdash.refusal import Refusal
from shrinkdash.ui import matrix_form, sample_form, shell, state
from shrinkdash.ui.picking import TICKED
from shrinkdash.ui.widgets import show_chart, show_rows
from shrinkdash.wording import samples as wording

shell.begin("Samples")
workspace = state.open_workspace(settings=False)
current = workspace.current
if not current.is_matrix:
    st.info("This is a table of results, which holds no samples. They are shown for an expression matrix.")
    st.stop()
try:
    experiment = current.source.experiment
except Refusal:
    experiment = None
if experiment is None:
    matrix_form.show(current)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.text(f"{wording.group_sizes(experiment)}. Up means higher in {experiment.case}.", width="stretch")
    sample_form.swap_button()
    onward = {"icon": ":material/arrow_forward:", "icon_position": "right", "disabled": bool(current.refusal)}
    if st.button("See the results", type="primary", **onward):  # type: ignore[arg-type]
        st.switch_page(shell.page("compare"))
with st.container(gap="xsmall"):
    sample_form.obstacle(experiment, current.refusal)
    sample_form.findings(experiment)

# Only the open tab is drawn, which keeps a change quick.
alike, members, values, genes, details = st.tabs(
    ["Likeness and batches", "Who is in which group", "Distributions", "Heatmap", "For the statistician"],
    key="sample_views",
    on_change="rerun",
)
if alike.open:
    chart, side = alike.columns([5, 2], gap="medium")
    with side:
        varied = [name for name, one in experiment.annotations.items() if len(set(one.labels)) > 1]
        colour_by = st.selectbox("Colour by", [None, *varied], format_func=lambda name: name or "The groups")
        with st.container(gap="xsmall"):
            sample_form.adjustments(experiment)
    with chart:
        show_chart(charts.components_chart(experiment, colour_by))
elif members.open:
    table, side = members.columns([4, 3], gap="medium")
    with table:
        show_rows(wording.sample_rows(experiment))
    with side:
        sample_form.groups(experiment)
elif values.open:
    with values:
        sample_form.normalising(experiment.design)
        show_chart(charts.distributions_chart(experiment))
elif genes.open:
    with genes:
        if heatmap := None if current.refusal else charts.gene_heatmap(workspace.analysis(), current.picks, TICKED):
            show_chart(heatmap)
        else:
            st.info("The heatmap shows the recommended genes, or those that you tick on Genes. There are none yet.")
else:
    with details:
        sample_form.for_the_statistician(experiment)
        if not current.refusal:
            st.text(
                "\n".join([*wording.design_methods(experiment)[0], *wording.variance_prior(current.source.contrast)])
            )
