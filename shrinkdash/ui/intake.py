"""Taking in a file, pasted text or a sample. It is a candidate until it gives tests that can be fitted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shrinkdash.analysis import Source
from shrinkdash.common.samples import SAMPLES, Sample
from shrinkdash.inputs import Design, Reading, Table, read_table
from shrinkdash.refusal import Refusal
from shrinkdash.ui import state


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    content: bytes
    reading: Reading = field(default_factory=Reading)
    design: Design = field(default_factory=Design)
    sample_sheet: Table | None = None
    credit: str = ""
    is_upload: bool = False
    serial: int = 0  # keys the widgets, so that each change redraws them from these settings
    source: Source | None = None
    refusal: Refusal | None = None


def candidate() -> Candidate | None:
    return st.session_state.get("candidate")


def _consider(new: Candidate) -> None:
    serial = earlier.serial + 1 if (earlier := candidate()) else 0
    source, refusal = None, None
    try:
        table = new.source.table if new.source else read_table(new.content, new.name, new.reading.sheet)
        source = Source(table, new.reading, new.design, new.sample_sheet)
        state.load(source)
        st.session_state["input_copy"] = None if new.is_upload else new.content
    except Refusal as error:
        refusal = Refusal(error.cause, setting=error.setting, choices=error.choices)  # a traceback would hold the table
    st.session_state["candidate"] = replace(new, serial=serial, source=source, refusal=refusal)


def revise(**changes: Any) -> None:
    _consider(replace(st.session_state["candidate"], **changes))


def _uploader(label: str, take: Callable[[str, bytes], None], about: str | None = None) -> None:
    """An uploader that hands its file over and is then empty, so that the same file can be given again."""
    taken = st.session_state.get("uploads", 0)
    # This is no callback, because a run that is interrupted while it reads must find the file still there.
    if isinstance(file := st.session_state.get(f"{label} {taken}"), UploadedFile):
        with st.spinner("Reading the file"):
            take(file.name, file.getvalue())
        st.session_state["uploads"] = taken = taken + 1
        # Streamlit would otherwise keep every upload until the visitor leaves.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    st.file_uploader(label, key=f"{label} {taken}", help=about)


def _take_table(name: str, content: bytes) -> None:
    _consider(Candidate(name, content, is_upload=True))


def _take_sample_sheet(name: str, content: bytes) -> None:
    try:
        revise(sample_sheet=read_table(content, name), design=Design())
    except Refusal as error:
        refusal = Refusal(f"The sample sheet could not be read. {error.cause}")
        st.session_state["candidate"] = replace(st.session_state["candidate"], refusal=refusal)


def _take_sample(sample: Sample) -> None:
    _consider(Candidate(sample.file_name, sample.path.read_bytes(), credit=sample.credit))


def _take_pasted() -> None:
    _consider(Candidate("pasted.txt", st.session_state["pasted"].encode(errors="replace")))


def sample_sheet_uploader() -> None:
    before = candidate()
    _uploader("Sample sheet: a row for each sample, with its group", _take_sample_sheet)
    if candidate() is not before:
        st.rerun()  # what stands above it has changed


def offer_inputs() -> None:
    with st.grid(columns=2, min_column_width=340, gap="medium"):
        with st.container():
            about = (
                "Results from limma, GEO2R, DESeq2, edgeR and similar tools, any table of p-values or z-scores, or an "
                "expression matrix. As text, gzip, Excel or Parquet."
            )
            _uploader("Your table, as it came from your tool", _take_table, about)
        with st.container(gap="xsmall"):
            st.caption("Or try a sample")
            with st.container(horizontal=True, gap="xsmall"):
                for sample in SAMPLES:
                    st.button(sample.title, help=sample.about, on_click=_take_sample, args=(sample,))
                with st.popover("Paste a table", type="tertiary"), st.form("paste", border=False, width=420):
                    st.text_area("Cells copied from a spreadsheet", key="pasted", height=180)
                    st.form_submit_button("Use this table", on_click=_take_pasted)
