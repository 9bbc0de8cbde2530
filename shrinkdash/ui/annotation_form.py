"""The Data page's panel for gene names: add an annotation, see how it matched, remove it."""

import streamlit as st

from shrinkdash.genes.platforms import why_no_symbols
from shrinkdash.ui import intake, tab
from shrinkdash.workspace import Comparison, InputFile

_ABOUT = "A GEO platform file, the array maker's annotation, or any table with your ids and their gene symbols."


def _take(file: InputFile) -> None:
    """One that does not fit is refused here, and the results stay as they were."""
    file.table()
    workspace = tab.workspace()
    refusal = workspace.current.revised(annotation=file).refusal
    if refusal and refusal.setting == "annotation":
        raise refusal
    workspace.revise(annotation=file)


def _remove() -> None:
    tab.workspace().revise(annotation=None)


def show(comparison: Comparison) -> None:
    if comparison.refusal and not comparison.annotation:
        return
    source = None if comparison.refusal else comparison.source
    match = source.annotated.match if source else None
    is_wanted = bool(source and why_no_symbols(source.study, source.table.platform))
    named = match and f"Gene names: {match.named:,} of {match.rows:,} rows are named"
    with st.expander(named or "Add gene names from an annotation", expanded=is_wanted or not source):
        if comparison.annotation:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(match.remark if match else comparison.annotation.name, width="stretch")
                st.button("Remove", key="remove_annotation", on_click=_remove)
        else:
            intake.uploader(_ABOUT, _take, "annotation")
