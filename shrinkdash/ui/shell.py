"""The navigation around every page."""

import streamlit as st
from streamlit.navigation.page import Page

from shrinkdash.app_files import APP_ROOT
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
    return st.Page(APP_ROOT / "pages" / f"{stem}.py", title=title, default=stem == _HOME)


def navigation() -> Page:
    forbid_address_lookups()
    st.set_page_config(page_title="shrinkdash", page_icon="🧬", layout="wide", initial_sidebar_state=270)
    st.session_state["has_navigation"] = True
    return st.navigation({name: [page(stem) for stem in pages] for name, pages in _SECTIONS.items()}, position="top")


def begin(title: str) -> None:
    """Every page starts here. When a fresh server's first request is a deep link, Streamlit skips app.py."""
    if "has_navigation" not in st.session_state:
        navigation()
        st.rerun()
    st.title(title, anchor=False)
