"""Tables, gene lists, figures and the report."""

import sys
from functools import partial
from pathlib import Path

import streamlit as st

from shrinkdash.exports.gene_lists import gene_list_files
from shrinkdash.ui import downloads, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import KEEP, download
from shrinkdash.wording.methods import methods
from shrinkdash.workspace.output import command

FORMATS = {"csv": "CSV", "tsv": "TSV", "xlsx": "Excel"}
ICON = ":material/download:"

shell.begin("Download")
analysis = state.current_analysis()
output = state.output()

with st.grid(columns=2, min_column_width=380):
    with st.container(border=True, height="stretch"):
        st.subheader("Tables", anchor=False)
        st.caption("The results beside your own columns. Choose Excel to open them there: gene symbols stay text.")
        kind = st.segmented_control(
            "Format", FORMATS, default="csv", required=True, format_func=FORMATS.__getitem__, key="format", **KEEP
        )
        downloads.table_buttons(analysis, kind or "csv")
    with st.container(border=True, height="stretch"):
        st.subheader("Report and figures", anchor=False)
        st.caption(
            "The report is one file that opens offline, with the summary, figures, methods and selection. "
            "Figures come as SVG and as 600 dpi PNG, with the genes that you ticked labelled."
        )
        with st.container(horizontal=True):
            download("Report", partial(downloads.report_file, analysis, output), "report.html", "text/html", icon=ICON)
            make = partial(downloads.figures_archive, analysis, output)
            download("All figures", make, "figures.zip", "application/zip", icon=ICON)

with st.container(border=True):
    st.subheader("Gene lists for enrichment", anchor=False)
    names = "ids" if analysis.study.symbols is None else "symbols; rows with no symbol are left out"
    st.caption(f"One gene a line, each once, as {names}.")
    for heading, files in gene_list_files(analysis).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(heading, width=160)
            for file in files:
                download(file.label, file.make, file.name, icon=ICON, disabled=file.is_empty)
    if analysis.ranking.is_partial:
        st.caption("A partial table has no background list or whole ranking.")

st.subheader("For your methods section", anchor=False)
st.code(methods(analysis)[0], language=None, wrap_lines=True)
st.subheader("To make it again", anchor=False)
st.caption("Run this in the folder that holds your file. It writes the table of all rows.")
st.code(command(analysis, output), language=None, wrap_lines=True)
st.caption(as_markdown(f"If your terminal does not find shrinkdash, it is in {Path(sys.executable).parent}"))
if content := st.session_state.get("input_copy"):
    download("The input for that command", partial(bytes, content), analysis.source.table.name, icon=ICON)
