"""Download buttons that more than one page has."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.exports import tables
from shrinkdash.refusal import Refusal
from shrinkdash.ui import tab
from shrinkdash.ui.widgets import DOWNLOAD_ICON, download, written
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.input_file import SAVED_ENDING
from shrinkdash.workspace.output import ROWS

_ENDINGS = {"all": "all_rows", "chosen": "ticked"}


def table_button(analysis: Analysis, rows: str, kind: str = "csv", label: str = "", **look: Any) -> None:
    """`rows` is a key of ROWS."""
    output = replace(tab.workspace().output, rows=rows)
    try:
        count = len(output.table_rows(analysis))
    except Refusal as refusal:
        count, look = 0, look | {"help": refusal.cause}
    # The key leaves out the format, so that a click just after choosing one still finds its button.
    look = {"icon": DOWNLOAD_ICON, "disabled": not count, "key": f"download_{rows}", **look}
    make, ending = partial(written, tables.write_table, analysis, output, kind), f"{_ENDINGS.get(rows, rows)}.{kind}"
    download(f"{label or ROWS[rows]} ({count:,})", make, ending, tables.FORMATS[kind], with_progress=True, **look)


def table_buttons(analysis: Analysis, kind: str = "csv") -> None:
    with st.container(horizontal=True):
        table_button(analysis, "recommended", kind, type="primary")
        table_button(analysis, "all", kind)
        if tab.workspace().current.picks:
            table_button(analysis, "chosen", kind)


def _saved_file(workspace: Workspace) -> bytes:
    from shrinkdash.workspace.saved import save  # pydantic is slow to import, and only a click needs it

    return written(partial(save, workspace))


def save_button(**look: Any) -> None:
    about = "One file with your tables and every setting. Drop it on the Data page to carry on where you stopped."
    make, look = partial(_saved_file, tab.workspace().copy()), {"icon": ":material/save:", "help": about} | look
    download("Save analysis", make, SAVED_ENDING, "application/octet-stream", of="study", **look)


def report_file(workspace: Workspace) -> bytes:
    from shrinkdash.exports.report import report  # matplotlib is slow to import, and only a click needs it

    return report(workspace)


def figures_archive(workspace: Workspace, progress: Callable[[float], None]) -> bytes:
    from shrinkdash.exports.gallery import figure_files  # as above

    sink, files = io.BytesIO(), figure_files(workspace)
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for done, (name, make) in enumerate(files.items()):
            progress(done / len(files))
            archive.writestr(name, make())
    return sink.getvalue()
