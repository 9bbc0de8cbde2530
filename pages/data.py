"""Bring a table, and see how it was read."""

import streamlit as st

from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.refusal import Refusal
from shrinkdash.ui import annotation_form, intake, matrix_form, open_list, reading_form, shell, tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_chart, show_refusal, show_rows
from shrinkdash.wording import display, summary
from shrinkdash.wording.diagnostics import doubts

PURPOSE = (
    "shrinkdash shrinks each gene's evidence towards zero and shows which genes survive. Your data goes nowhere else."
)
STEPS = {
    "1. Bring your study": "The whole table of results with its raw p-values, an expression matrix, or a file from "
    "GEO. Columns are recognised for you.",
    "2. Get one list to trust": "Beside it, see what a strict prior and a broad one select. A prior is an assumption "
    "about how many genes change.",
    "3. Take it away": "Look up your genes, then download tables, figures and a report, and save the analysis for "
    "another day.",
}
MENDED_ON_SAMPLES = ("accept_confounding", "adjust", "test", "leave_out")

shell.begin("Which genes really changed?")
workspace = tab.workspace()
if not workspace.comparisons:
    tab.stop_if_awaited()
    with st.container():
        st.caption(PURPOSE)
        intake.offer_inputs()
        open_list.offer_to_go_back()
        with st.grid(columns=len(STEPS)):
            for step, about in STEPS.items():
                st.container(border=True, height="stretch").markdown(f"**{step}**  \n{about}")
    st.stop()

intake.offer_inputs()
with st.container():
    open_list.offer_to_go_back()
    open_list.switcher(workspace, width=420)

current = workspace.current
refusal = current.refusal
with st.container(border=True, gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        if refusal:
            st.text(current.file.name, width="stretch")
        else:
            credit = f"\nData: {current.credit}." if current.credit else ""
            st.text(f"{current.source.title}\n{summary.overview(current.ranking)}.{credit}", width="stretch")
        if not refusal or refusal.setting in MENDED_ON_SAMPLES:
            onward, label = ("samples", "Check the samples") if current.is_matrix else ("compare", "Compare the priors")
            if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
                st.switch_page(shell.page(onward))
    if refusal and not current.is_matrix:
        show_refusal(refusal)
    open_list.actions(workspace)

if current.is_matrix:
    matrix_form.show(current)
with st.container():
    if not refusal and (remarks := [*current.source.study.remarks, *doubts(current.ranking)]):
        st.markdown("\n".join(f"- {as_markdown(remark)}" for remark in remarks))
if st.query_params.pop("name", None) == "sides":  # she followed "Name them" from a page of results
    st.session_state["reading"] = True
reading_form.show(current)
annotation_form.show(current)
try:
    source = current.source
except Refusal:  # shown above
    st.stop()
if refusal:
    show_rows(source.table.cells.head(display.PREVIEW_ROWS), height=250)
    st.stop()

study = source.study
if (rows := st.expander("Your rows", key="your_rows", on_change="rerun")).open:
    with rows:
        views = display.row_views(study)
        view = next(iter(views))
        if len(views) > 1:
            view = (
                st.segmented_control("Rows", views, default=view, required=True, label_visibility="collapsed") or view
            )
        show_rows(display.input_rows(study, views[view]), height=250)
if (checks := st.expander("Do the p-values look sound?", key="checks", on_change="rerun")).open:
    with checks:
        if not (diagnostics := diagnostic_charts(current.ranking)):
            st.info("These checks need every test, and this table lists only its hits.")
        with st.grid(columns=3, min_column_width=300, gap="medium"):
            for chart, meaning in diagnostics:
                with st.container(gap="xxsmall"):
                    show_chart(chart)
                    st.text(meaning)
