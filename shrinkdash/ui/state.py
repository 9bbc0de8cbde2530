"""What a page of results starts from: this tab's workspace, and the analysis of its current comparison."""

import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.ui import controls, shell
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.tab import stop_if_awaited, workspace
from shrinkdash.ui.widgets import show_refusal, stopping_on_refusal
from shrinkdash.wording import summary
from shrinkdash.workspace import Workspace

__all__ = ["current_analysis", "open_workspace", "workspace"]


def _stop_with_link(stem: str, label: str) -> None:
    st.page_link(shell.page(stem), label=label, icon=":material/arrow_forward:")
    st.stop()


def open_workspace(*, settings: bool = True) -> Workspace:
    """The workspace, with its sidebar drawn. Without data, the page says so and ends."""
    if not workspace().comparisons:
        stop_if_awaited()
        st.info("No data is loaded yet. Upload a table, or try a sample in one click.")
        _stop_with_link("data", "Go to Data")
    controls.sidebar(workspace(), settings=settings)
    return workspace()


def current_analysis() -> Analysis:
    """The current comparison under the sidebar's settings. If it cannot be fitted, the page says why and ends."""
    current = open_workspace().current
    if current.refusal:
        st.text(f"{workspace().names[workspace().position]} has no results yet.")
        show_refusal(current.refusal)
        if workspace().ready:
            st.caption("Your other comparisons are still open. Choose one in the sidebar.")
        _stop_with_link("data", "Go to Data")
    with stopping_on_refusal():
        analysis = workspace().analysis()
    _what_is_in_view(analysis)
    for note in summary.general_notes(analysis):
        st.info(as_markdown(note))
    return analysis


def _what_is_in_view(analysis: Analysis) -> None:
    study = analysis.study
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.text(f"{analysis.source.title} · {summary.overview(analysis.ranking)}. {summary.up_means(study)}")
        if study.signed and not study.sides:
            st.page_link(shell.page("data"), label="Name them", icon=":material/edit:", query_params={"name": "sides"})
