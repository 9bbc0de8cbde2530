"""Download buttons that more than one page has."""

import io
import zipfile
from functools import partial

import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.exports import tables
from shrinkdash.refusal import Refusal
from shrinkdash.ui import state
from shrinkdash.ui.widgets import download
from shrinkdash.workspace.output import ROWS, Output

FILE_STEMS = {"selected": "selected_genes", "all": "results", "chosen": "ticked_genes"}


def _table_file(analysis: Analysis, output: Output, kind: str) -> bytes:
    sink = io.BytesIO()
    tables.write_table(sink, analysis, output, kind)
    return sink.getvalue()


def table_buttons(analysis: Analysis, kind: str = "csv") -> None:
    counts = {"selected": analysis.broadest.size, "all": len(analysis.study.z), "chosen": len(state.output().row)}
    refusals = []
    with st.container(horizontal=True):
        for rows, label in ROWS.items():
            if rows == "chosen" and not counts[rows]:
                continue
            output = state.output(rows)
            try:
                tables.check_fits(analysis, output, kind)
            except Refusal as refusal:
                refusals.append(f"{label}: {refusal.cause}")
                continue
            make = partial(_table_file, analysis, output, kind)
            look = {"type": "primary" if rows == "selected" else "secondary", "icon": ":material/download:"}
            look |= {"help": "Those that any prior selects"} if rows == "selected" else {}
            download(f"{label} ({counts[rows]:,})", make, f"{FILE_STEMS[rows]}.{kind}", tables.FORMATS[kind], **look)
    for cause in refusals:
        st.warning(cause)


def report_file(analysis: Analysis, output: Output) -> bytes:
    from shrinkdash.exports.report import report  # matplotlib is slow to import, and only a click needs it

    return report(analysis, output)


def figures_archive(analysis: Analysis, output: Output) -> bytes:
    from shrinkdash.exports.gallery import figure_files  # as above

    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, make in figure_files(analysis, output).items():
            archive.writestr(name, make())
    return sink.getvalue()
