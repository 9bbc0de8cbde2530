"""Taking files, pasted text and samples into the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shrinkdash.common.samples import SAMPLES, Sample
from shrinkdash.refusal import NO_MEMORY, Refusal
from shrinkdash.ui import tab
from shrinkdash.ui.widgets import show_refusal
from shrinkdash.workspace import InputFile
from shrinkdash.workspace.opening import open_file, open_sample

Take = Callable[[InputFile], None]

_TABLE = "table"


def uploader(label: str, take: Take, key: str, **look: Any) -> None:
    """Hands its file to `take` before the next page is drawn, and is then empty, so the same file can be given again.

    A Refusal from `take` is shown here. `take` must hold no table.
    """
    st.session_state.setdefault("takers", {})[key] = take
    st.file_uploader(label, key=_widget_key(key), **look)
    if refusal := st.session_state.get("not_taken", {}).pop(key, None):
        show_refusal(refusal)


def _widget_key(key: str) -> str:
    return f"upload_{key}_{st.session_state.get('uploads', 0)}"


def take_uploads() -> None:
    """This is no callback, because a run that is interrupted while it reads must find the file still there."""
    for key, take in list(st.session_state.get("takers", {}).items()):
        if isinstance(file := st.session_state.get(_widget_key(key)), UploadedFile):
            with st.spinner("Reading the file"):
                _hand_over(InputFile(file.name, file.getvalue()), take, key)
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            # Streamlit would otherwise keep every upload until the visitor leaves.
            if context := get_script_run_ctx():
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def _hand_over(file: InputFile, take: Take, key: str) -> None:
    try:
        take(file)
    except (Refusal, MemoryError) as error:
        cause = error.cause if isinstance(error, Refusal) else NO_MEMORY
        st.session_state["not_taken"] = {key: Refusal(f"{file.name} was not taken. {cause}")}


def _take_table(file: InputFile) -> None:
    if file.is_saved_analysis:
        from shrinkdash.workspace.saved import reopen  # pydantic is slow to import

        tab.replace_workspace(reopen(file.content))
    else:
        open_file(tab.workspace(), file)
        tab.kept().earlier = None  # going back would now lose this file


def _take_sample(sample: Sample) -> None:
    _hand_over(InputFile.at(sample.path), lambda _: open_sample(tab.workspace(), sample), _TABLE)


def _take_pasted() -> None:
    _hand_over(InputFile("pasted.txt", st.session_state["pasted"].encode(errors="replace")), _take_table, _TABLE)


def offer_inputs() -> None:
    has_own = any(not one.credit for one in tab.workspace().comparisons)
    with st.grid(columns=2, min_column_width=340, gap="medium"):
        with st.container():
            label = "Add another table, or open a saved analysis" if has_own else "Your table, or a saved analysis"
            about = (
                "Results from limma, GEO2R, DESeq2, edgeR and similar tools, any table of p-values or z-scores, an "
                "expression matrix or a GEO file. As text, gzip, zip, Excel or Parquet."
            )
            uploader(label, _take_table, _TABLE, help=about)
        with st.container(gap="xsmall"):
            st.caption("Or try a sample")
            with st.container(horizontal=True, gap="xsmall"):
                for sample in SAMPLES:
                    st.button(sample.title, help=sample.about, on_click=_take_sample, args=(sample,))
                if st.button("Paste a table", type="tertiary"):
                    _paste()


@st.dialog("Paste a table")
def _paste() -> None:
    with st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=180)
        if st.form_submit_button("Use this table", type="primary", on_click=_take_pasted):
            st.rerun()
