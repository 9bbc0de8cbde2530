"""The navigation around every page."""

import gc
from functools import cache

import streamlit as st
from streamlit.navigation.page import Page

from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.threads import use_one_blas_thread
from shrinkdash.ui.server import forbid_address_lookups

_SECTIONS = {
    "": {
        "data": "Data",
        "compare": "Compare priors",
        "genes": "Genes",
        "advice": "Which prior?",
        "download": "Download",
    },
    "The paper": {"priors": "Explore the priors", "simulations": "Simulations", "sampler": "Gibbs sampler"},
}
_HOME = "data"


def page(stem: str) -> Page:
    title = next(pages[stem] for pages in _SECTIONS.values() if stem in pages)
    return st.Page(
        APP_ROOT / "pages" / f"{stem}.py",
        title=title,
        url_path="home" if stem == _HOME else stem,
        default=stem == _HOME,
    )


def navigation() -> Page:
    forbid_address_lookups()
    use_one_blas_thread()
    st.set_page_config(page_title="shrinkdash", page_icon="🧬", layout="wide", initial_sidebar_state=270)
    st.session_state["has_navigation"] = True
    sections = {name: [page(stem) for stem in pages] for name, pages in _SECTIONS.items()}
    # The home page lives at "/" only, so the path named after its file needs an entry of its own.
    sections[""].append(st.Page(lambda: st.switch_page(page(_HOME)), title="Data", url_path=_HOME, visibility="hidden"))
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
    st.title(title, anchor=False)
