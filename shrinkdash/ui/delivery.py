"""A file is made after the click, in the background, and then handed to the browser.

Streamlit's own button gives up after three minutes, loses a click that also commits a typed setting, and asks for the
file a second time without reading it, which keeps the file in memory.
"""

import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit import runtime

from shrinkdash.refusal import NO_MEMORY, Refusal
from shrinkdash.ui.safe_text import as_markdown

Maker = Callable[[Callable[[float], None]], bytes]  # is given a way to report its share done

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_WORKERS = ThreadPoolExecutor(4, "shrinkdash-download")
_INSTANT_SECONDS = 0.4  # a file that takes longer shows its progress
_REDRAW_SECONDS = 0.4


class _Delivery:
    def __init__(self, make: Maker, file_name: str, mime: str) -> None:
        self.file_name, self.mime, self.share = file_name, mime, 0.0
        self.content = _WORKERS.submit(make, partial(setattr, self, "share"))


def _pending() -> dict[str, _Delivery]:
    return st.session_state.setdefault("deliveries", {})


def note_click(button: str) -> None:
    """A button is true for one run only, and the next thing that she does may cut that run short."""
    st.session_state.setdefault("clicked", set()).add(button)


def take_click(button: str) -> bool:
    clicked = st.session_state.get("clicked", set())
    was_clicked = button in clicked
    clicked.discard(button)
    return was_clicked


def start(make: Maker, file_name: str, mime: str) -> None:
    if any(one.file_name == file_name and not one.content.done() for one in _pending().values()):
        return  # an impatient second click
    key = f"file_{secrets.token_hex(6)}"
    delivery = _pending()[key] = _Delivery(make, file_name, mime)
    wait([delivery.content], _INSTANT_SECONDS)
    _watch(key)


def resume() -> None:
    """Files that were asked for on an earlier run, perhaps on another page."""
    if st.session_state["page_is_new"]:
        st.session_state.pop("clicked", None)
    for key in list(_pending()):
        _watch(key)


def _watch(key: str) -> None:
    is_slow = not _pending()[key].content.done()
    with st.container(key=f"floating_{key}"):
        st.fragment(_show, run_every=_REDRAW_SECONDS if is_slow else None)(key, is_slow=is_slow)


def _drop(key: str) -> None:
    _pending().pop(key, None)


def _show(key: str, *, is_slow: bool) -> None:
    if (delivery := _pending().get(key)) is None:
        if is_slow:
            st.rerun()  # stops the timer, and lets go of a large file
    elif not delivery.content.done():
        with st.container(border=True, key=f"notice_{key}"):
            st.progress(delivery.share, as_markdown(f"Making {delivery.file_name}"))
    elif error := delivery.content.exception():
        with st.container(border=True, key=f"notice_{key}"):
            st.button("Close", key=f"close_{key}", on_click=_drop, args=(key,))
            if not isinstance(error, Refusal | MemoryError):
                _drop(key)
                raise error
            st.error(as_markdown(error.cause if isinstance(error, Refusal) else NO_MEMORY))
    else:
        # Streamlit names a file by a sample of its bytes and by its type. The key keeps like files apart.
        content, mime, name = delivery.content.result(), f"{delivery.mime}; file={key}", delivery.file_name
        address = runtime.get_instance().media_file_mgr.add(content, mime, key, name, is_for_static_download=True)
        with st.container(key=f"unseen_{key}"):
            hand_over = st.components.v2.component("shrinkdash_delivery", js=_SCRIPT)
            hand_over(key=key, data={"address": address, "name": name}, on_taken_change=partial(_drop, key))
