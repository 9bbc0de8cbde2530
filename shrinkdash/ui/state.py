"""What one visitor has loaded, and the work cached for it. Nothing here is shared between visitors."""

import streamlit as st

from shrinkdash.analysis import Analysis, Source
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.figures.volcano import SCREEN, Volcano
from shrinkdash.ui import controls, picking, shell
from shrinkdash.ui.widgets import stopping_on_refusal
from shrinkdash.wording import summary
from shrinkdash.workspace.output import Output


def loaded() -> Source | None:
    return st.session_state.get("source")


def load(source: Source) -> None:
    """Make this the data that every page shows. A refusal leaves the earlier data in place."""
    source.study  # noqa: B018
    if (earlier := loaded()) is None or earlier.key != source.key:
        st.session_state.update(source=source, region=None, query="")
        picking.untick_all()
        # The null is a judgement about one data set, and must not pass unnoticed to the next.
        st.session_state["null"] = "theoretical"
        _ranking.clear()
        _volcano.clear()


# Streamlit hashes only a sample of a large table, so caches are keyed on the source's digest and settings.
@st.cache_resource(scope="session", max_entries=2, show_spinner="Ranking the genes")
def _ranking(key: str, null: str, _source: Source) -> Ranking:  # noqa: ARG001
    return Ranking(_source.study, null)


@st.cache_resource(scope="session", max_entries=2, show_spinner=False)
def _volcano(key: str, null: str, _ranking: Ranking) -> Volcano:  # noqa: ARG001
    return Volcano(_ranking, SCREEN)


def ranking(source: Source, null: str = "theoretical") -> Ranking:
    return _ranking(source.key, null, source)


def volcano(analysis: Analysis) -> Volcano:
    return _volcano(analysis.source.key, analysis.model.null, analysis.ranking)


def current_analysis() -> Analysis:
    """The loaded data under the sidebar's settings. Without data, the page says so and ends."""
    if (source := loaded()) is None:
        st.info("No data is loaded yet. Upload a table, or try a sample in one click.")
        st.page_link(shell.page("data"), label="Go to Data", icon=":material/arrow_forward:")
        st.stop()
    with stopping_on_refusal():
        model, rule = controls.sidebar(ranking(source))
        analysis = Analysis(source, ranking(source, model.null), model, rule)
    st.text(f"{source.title} · {summary.overview(analysis.ranking)}")
    for note in summary.general_notes(analysis):
        st.info(note)
    return analysis


def output(rows: str = "all") -> Output:
    """The export settings that the pages have gathered."""
    ticked = tuple((picking.ticked() + 1).tolist())  # by row, since ids may repeat
    return Output(rows, row=ticked, label_top=st.session_state.get("label_top", Output.label_top))
