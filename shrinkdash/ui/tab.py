"""The workspace of this browser tab. It outlasts Streamlit's session, which a reload or a short sleep ends."""

import os
import secrets
import threading
import time
from functools import cache
from pathlib import Path

import streamlit as st

from shrinkdash.workspace import Workspace
from shrinkdash.workspace.keeper import Keeper, Kept

_HEARTBEAT_SECONDS = 60
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@cache
def keeper() -> Keeper:
    hours, megabytes = os.environ.get("SHRINKDASH_KEEP_HOURS", 24), os.environ.get("SHRINKDASH_KEEP_MB", 2048)
    made = Keeper(float(hours), float(megabytes) * 1024**2)

    def tidy_forever() -> None:
        while True:
            time.sleep(_HEARTBEAT_SECONDS)
            made.tidy()

    threading.Thread(target=tidy_forever, name="shrinkdash-tidy", daemon=True).start()
    return made


def _token() -> str:
    return st.session_state.setdefault("token", secrets.token_urlsafe(24))


def kept() -> Kept:
    if found := keeper().find(_token()):
        return found
    had_work = st.session_state.get("has_work", False)
    if had_work:
        _clear_session()
    st.session_state["lost"] = had_work
    return keeper().keep(_token(), Workspace())


def workspace() -> Workspace:
    return kept().workspace


def is_lost() -> bool:
    """Whether this tab had work that the server no longer holds, and has none now."""
    return not workspace().comparisons and st.session_state.get("lost", False)


def stop_if_awaited() -> None:
    """A session's first run cannot know whether the tab has earlier work, so it must not say that there is none."""
    if st.session_state["is_awaited"]:
        st.stop()


def _clear_session() -> None:
    for key in set(st.session_state) - {"token", "answered", "is_awaited", "has_navigation"}:
        del st.session_state[key]


def replace_workspace(new: Workspace) -> None:
    """The one that it replaces can be gone back to, if it held anything of hers."""
    entry = kept()
    had_own = any(not one.credit for one in entry.workspace.comparisons)
    entry.workspace, entry.earlier = new, entry.workspace if had_own else None


def go_back() -> None:
    if earlier := kept().earlier:
        replace_workspace(earlier)


def forget() -> None:
    keeper().keep(_token(), Workspace())
    _clear_session()


def _take_earlier() -> None:
    if not (earlier := st.session_state["tab"].get("earlier")) or not earlier["token"]:
        return
    token = str(earlier["token"])
    found = keeper().find(token)
    if workspace().comparisons:  # she was quicker than this message
        pass
    elif found is None:
        st.session_state["lost"] = bool(earlier["hadWork"])
    elif earlier["copy"]:
        keeper().keep(_token(), found.workspace.copy())
    else:
        st.session_state["token"] = token
    st.session_state["answered"] = token


def connect() -> None:
    """Tell the tab its token, and hear of an earlier one."""
    has_work = st.session_state["has_work"] = bool(workspace().comparisons)
    if has_work:
        st.session_state["lost"] = False
    is_in_browser = st.context.url is not None
    is_awaited = st.session_state["is_awaited"] = is_in_browser and "is_awaited" not in st.session_state
    answered = st.session_state.get("answered")
    data = {"token": _token(), "hasWork": has_work, "answered": answered, "isAwaited": is_awaited}
    with st.container(key="unseen_tab"):
        st.components.v2.component("shrinkdash_tab", js=_SCRIPT)(key="tab", data=data, on_earlier_change=_take_earlier)
        _heartbeat()


@st.fragment(run_every=_HEARTBEAT_SECONDS)
def _heartbeat() -> None:
    """Keeps the workspace while the tab is open. A timed fragment also makes a reconnected page draw itself anew."""
    if st.session_state.get("has_work") and not workspace().comparisons:
        st.rerun()
