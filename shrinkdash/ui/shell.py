"""The navigation around every page."""

import gc
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.threads import use_one_blas_thread
from shrinkdash.ui import delivery, intake, server, tab
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.opening import close_samples

_SECTIONS = {
    "": {
        "data": "Data",
        "samples": "Samples",
        "compare": "Compare priors",
        "genes": "Genes",
        "gene_sets": "Gene sets",
        "comparisons": "Shared or not",
        "advice": "Which prior?",
        "download": "Download",
    },
    "The paper": {"priors": "Explore the priors", "simulations": "Simulations", "sampler": "Gibbs sampler"},
}
_HOME = "data"
_STYLE = Path(__file__).with_name("style.css")


def _hidden(workspace: Workspace) -> set[str]:
    """Pages join the navigation once there is something for them. Their addresses work all the same."""
    shown = {
        "samples": workspace.comparisons and workspace.current.is_matrix,
        "gene_sets": workspace.comparisons,
        "comparisons": len(workspace.comparisons) > 1,
    }
    return {stem for stem, is_shown in shown.items() if not is_shown}


def page(stem: str, *, hidden: bool = False) -> Page:
    return st.Page(
        APP_ROOT / "pages" / f"{stem}.py",
        title=next(pages[stem] for pages in _SECTIONS.values() if stem in pages),
        url_path="home" if stem == _HOME else stem,
        default=stem == _HOME,
        visibility="hidden" if hidden else "visible",
    )


def navigation() -> Page:
    server.forbid_address_lookups()
    server.stream_downloads()
    use_one_blas_thread()
    st.set_page_config(page_title="shrinkdash", page_icon="🧬", layout="wide", initial_sidebar_state=260)
    st.html(_STYLE)
    intake.take_uploads()
    close_samples(tab.workspace())
    hidden = _hidden(tab.workspace())
    sections = {name: [page(stem, hidden=stem in hidden) for stem in pages] for name, pages in _SECTIONS.items()}
    # The home page lives at "/" only, so the path named after its file needs an entry of its own.
    sections[""].append(st.Page(lambda: st.switch_page(page(_HOME)), title="Data", url_path=_HOME, visibility="hidden"))
    st.session_state["has_navigation"] = True
    return st.navigation(sections, position="top")


@cache
def _spare_the_collector() -> None:
    """Streamlit collects garbage after each run, which would otherwise walk every imported module's objects."""
    gc.collect()
    gc.freeze()


def begin(title: str) -> None:
    """Every page starts here. When a fresh server's first request is a deep link, Streamlit skips app.py."""
    if not st.session_state.pop("has_navigation", False):
        navigation().run()
        st.stop()
    st.session_state.update(page_is_new=st.session_state.get("page") != title, page=title)
    _spare_the_collector()
    # One container holds all that comes and goes, so that the elements below keep their places.
    with st.container(gap=None):
        tab.connect()
        delivery.resume()
        st.title(title, anchor=False)
        if tab.is_lost():
            st.warning(
                f"Your work in this tab is gone: the server was restarted or needed the room, or over "
                f"{tab.keeper().hours:g} hours have passed. Open your saved analysis, or your files, on the Data page."
            )
