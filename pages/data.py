"""Upload a table, and see how it was read."""

import streamlit as st

from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.ui import intake, matrix_form, reading_form, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_chart, show_refusal, show_rows
from shrinkdash.wording import display, summary

STEPS = {
    "1. Bring the whole table": "Every gene that was tested, with its raw p-value or z-score. Columns are recognised "
    "for you. An expression matrix works too.",
    "2. Compare the lists": "A prior is a belief about how many genes change. See what a strict one and a broad one "
    "select, beside your usual 5% FDR list.",
    "3. Take it away": "Look up your genes, then download tables, figures, gene lists and a report that a reviewer "
    "can rerun.",
}

shell.begin("Which genes really changed?")
st.caption(
    "shrinkdash shrinks each gene's evidence towards zero and shows which genes survive. Your data goes nowhere else."
)
intake.offer_inputs()
if (candidate := intake.candidate()) is None:
    st.space()
    with st.grid(columns=len(STEPS)):
        for step, about in STEPS.items():
            st.container(border=True, height="stretch").markdown(f"**{step}**  \n{about}")
    st.stop()

source, refusal, loaded = candidate.source, candidate.refusal, state.loaded()
is_matrix = source is not None and source.guess.is_matrix
with st.container(border=True):
    if refusal or source is None:
        st.text(candidate.name)
        if is_matrix and refusal and refusal.setting and not (candidate.design.groups or candidate.design.case_columns):
            st.info("This is an expression matrix. Choose the two groups of samples to compare, below.")
        elif refusal:
            show_refusal(refusal)
        asked = reading_form.ask(candidate)
        if loaded:
            st.text(f"The other pages still show {loaded.title}.")
    else:
        asked, ranking = "", state.ranking(source)
        with st.container(horizontal=True, vertical_alignment="center"):
            layout = f" Read as a {source.guess.layout} table." if source.guess.layout else ""
            credit = f"\nData: {candidate.credit}." if candidate.credit else ""
            st.text(f"{source.title}\n{summary.overview(ranking)}.{layout}{credit}", width="stretch")
            if st.button("Compare the priors", type="primary", icon=":material/arrow_forward:", icon_position="right"):
                st.switch_page(shell.page("compare"))
if source is None:
    st.stop()

if is_matrix:
    matrix_form.show(candidate, source)
st.subheader("How it was read", anchor=False)
reading_form.show_guesses(candidate, source, asked)
if refusal:
    show_rows(source.table.cells.head(display.PREVIEW_ROWS), height=250)
    st.stop()

study = source.study
if study.remarks:
    st.markdown("\n".join(f"- {as_markdown(remark)}" for remark in study.remarks))
views = display.row_views(study)
view = next(iter(views))
if len(views) > 1:
    view = st.segmented_control("Rows", views, default=view, required=True, label_visibility="collapsed") or view
show_rows(display.input_rows(study, views[view]), height=250)

st.subheader("Do the p-values look sound?", anchor=False)
if not (diagnostics := diagnostic_charts(ranking)):
    st.info("These checks need every test, and this table lists only its hits.")
with st.grid(columns=3, min_column_width=300, gap="medium"):
    for chart, meaning in diagnostics:
        with st.container(gap="xxsmall"):
            show_chart(chart)
            st.text(meaning)
