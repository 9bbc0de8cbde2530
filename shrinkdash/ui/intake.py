"""Taking files, pasted text and samples into the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shrinkdash.common.samples import SAMPLES, Sample
from shrinkdash.inputs import Design
from shrinkdash.refusal import NO_MEMORY, Refusal
from shrinkdash.ui import tab
from shrinkdash.ui.widgets import show_refusal
from shrinkdash.workspace import Comparison, InputFile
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
    elif _is_awaited_sheet(file):
        tab.workspace().revise(samples=file, design=Design(matrix_scale=tab.workspace().current.design.matrix_scale))
    else:
        open_file(tab.workspace(), file)
        tab.kept().earlier = None  # going back would now lose this file


def _is_awaited_sheet(file: InputFile) -> bool:
    """Whether this is no study itself, but lists the samples of the matrix in view, which has no groups yet."""
    if not tab.workspace().comparisons:
        return False
    matrix = tab.workspace().current
    if not (matrix.is_matrix and matrix.refusal and not matrix.samples and Comparison(file).refusal):
        return False
    try:
        return bool(matrix.revised(samples=file).source.sample_annotations.on_sheet)
    except Refusal:
        return False


def _take_sample(sample: Sample) -> None:
    _hand_over(InputFile.at(sample.path), lambda _: open_sample(tab.workspace(), sample), _TABLE)


def _take_pasted() -> None:
    _hand_over(InputFile("pasted.txt", st.session_state["pasted"].encode(errors="replace")), _take_table, _TABLE)


def offer_inputs() -> None:
    """Folded away once she has data of her own, unless a file was just refused."""
    if all(one.credit for one in tab.workspace().comparisons):
        _inputs()
        return
    was_refused = _TABLE in st.session_state.get("not_taken", {})
    title, key = "Add another table, or open a saved analysis", _widget_key("panel")  # each upload folds it anew
    with st.expander(title, expanded=was_refused, key=key, icon=":material/add:"):
        _inputs()


def _inputs() -> None:
    with st.grid(columns=2, min_column_width=340, gap="medium"):
        with st.container():
            about = (
                "Results from limma, GEO2R, DESeq2, edgeR and similar tools, any table of p-values or z-scores, an "
                "expression matrix or a GEO file. As text, gzip, zip, Excel or Parquet."
            )
            uploader("Your table, or a saved analysis", _take_table, _TABLE, help=about)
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
