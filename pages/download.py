"""The saved analysis, tables, the report, figures and gene lists."""

import sys
from functools import partial
from pathlib import Path

import streamlit as st

from shrinkdash.exports.gene_lists import gene_list_files
from shrinkdash.figures.genes import MOST_INTERVALS
from shrinkdash.figures.volcano import MOST_LABELS
from shrinkdash.ui import downloads, forms, shell, state
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import DOWNLOAD_ICON, KEEP, download
from shrinkdash.wording.gene import why_not_by_gene
from shrinkdash.wording.methods import methods
from shrinkdash.workspace.output import command

FORMATS = {"csv": "CSV", "tsv": "TSV", "xlsx": "Excel"}

shell.begin("Download")
analysis = state.current_analysis()
workspace = state.workspace()
snapshot = workspace.copy()

with st.grid(columns=2, min_column_width=380):
    with st.container(border=True, height="stretch"):
        st.subheader("Tables", anchor=False)
        st.caption("The results beside your own columns. Choose Excel to open them there: gene symbols stay text.")
        kind = st.segmented_control(
            "Format",
            FORMATS,
            default="csv",
            required=True,
            format_func=FORMATS.__getitem__,
            key="format",
            label_visibility="collapsed",
            **KEEP,
        )
        downloads.table_buttons(analysis, kind or "csv")
        if not why_not_by_gene(analysis):
            downloads.table_button(analysis, "genes", kind or "csv")
    with st.container(border=True, height="stretch"):
        st.subheader("Report and figures", anchor=False)
        st.caption(
            "The report reads as a short paper, and opens offline. Figures come as SVG and as 600 dpi PNG. "
            f"Of the genes that you ticked, up to {MOST_LABELS} are labelled and {MOST_INTERVALS} get intervals."
        )
        with st.container(horizontal=True):
            download("Report", partial(downloads.report_file, snapshot), "report.html", "text/html", icon=DOWNLOAD_ICON)
            make = partial(downloads.figures_archive, snapshot)
            download("Figures", make, "figures.zip", "application/zip", with_progress=True, icon=DOWNLOAD_ICON)

with st.container(border=True):
    st.subheader("Name it, and keep it for another day", anchor=False)
    with st.grid(columns=2, min_column_width=340):
        with st.container():
            forms.shared("about", "title", placeholder="It names the report and your downloads")
            downloads.save_button()
        forms.shared("about", "notes", lines=True, placeholder="They go into the report")

if (panel := st.expander("Plain gene lists, for enrichment tools", key="plain_lists", on_change="rerun")).open:
    with panel:
        names = "ids" if analysis.study.symbols is None else "symbols; rows with no symbol are left out"
        st.caption(f"One gene a line, each once, as {names}.")
        for heading, files in gene_list_files(analysis).items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(heading, width=160)
                for file in files:
                    download(file.label, file.make, file.name, icon=DOWNLOAD_ICON, disabled=file.is_empty)
        if analysis.ranking.is_partial:
            st.caption("A partial table has no background list or whole ranking.")

with st.expander("For your methods section"):
    st.code(methods(analysis)[0], language=None, wrap_lines=True)
with st.expander("For the statistician: commands that make the table again"):
    st.caption("From the saved analysis, in any shell:")
    st.code(f"shrinkdash fit {workspace.saved_name} --out results.csv", language=None, wrap_lines=True)
    st.caption("Or from your own files, in their folder, in a POSIX shell:")
    st.code(command(analysis, workspace.output), language=None, wrap_lines=True)
    st.caption(as_markdown(f"If your terminal does not find shrinkdash, it is in {Path(sys.executable).parent}"))
