"""The parts of the Gene sets page."""

from functools import partial

import numpy as np
import streamlit as st

from shrinkdash.common.text import counted
from shrinkdash.enrichment.description import Enrichment
from shrinkdash.exports.gene_sets import write_enrichment
from shrinkdash.exports.tables import FORMATS
from shrinkdash.figures.gene_sets import sets_by_comparison
from shrinkdash.ui import forms, shell, tab
from shrinkdash.ui.widgets import DOWNLOAD_ICON, KEEP, download, show_chart, show_rows, written
from shrinkdash.wording import gene_sets as wording
from shrinkdash.workspace import InputFile
from shrinkdash.workspace.gene_sets import enrichments, use_gene_sets

_MOST_OFFERED = 500  # to choose from; the search reaches the rest


def use(file: InputFile | None) -> None:
    use_gene_sets(tab.workspace(), file)


def downloads() -> None:
    for kind, label in (("csv", "CSV"), ("xlsx", "Excel")):
        make = partial(written, write_enrichment, tab.workspace().copy(), kind)
        download(f"All sets, {label}", make, f"gene_sets.{kind}", FORMATS[kind], of="study", icon=DOWNLOAD_ICON)


def ranked_table(result: Enrichment) -> None:
    """With a search for a set, and the choice of one to mark."""
    names, order, chosen = result.sets.names, result.standing.order, tab.workspace().output.gene_set
    with st.container(horizontal=True, vertical_alignment="bottom"):
        words = st.text_input("Find a set", key="set_query", placeholder="Part of its name", width=220, **KEEP)
        if wanted := words.casefold().replace("_", " ").split():
            order = order[[all(word in names[one].casefold() for word in wanted) for one in order]]
        offered = list(dict.fromkeys([*order[:_MOST_OFFERED], *([names.index(chosen)] if chosen in names else [])]))
        labels = dict(zip((names[one] for one in offered), wording.short_names(result.sets, offered), strict=True))
        forms.select(
            "Mark a set's genes in the volcano plot and the gene table",
            {"": "None", **labels},
            chosen or "",
            lambda name: forms.change("output", gene_set=name or None),
            "gene_set",
        )
    if chosen in names:
        _chosen_set(result, names.index(chosen))
    number = st.column_config.NumberColumn
    formats = {"Mean change": number(format="%.2f"), "By chance": number(format="%.1f"), "FDR": number(format="%.2g")}
    show_rows(wording.set_table(result, order), column_config=formats, height=min(35 * len(order) + 38, 390))
    st.caption(f"{wording.table_key(result)} {wording.one_value(result)}")


def _chosen_set(result: Enrichment, which: int) -> None:
    with st.container(border=True, horizontal=True, gap="medium"):
        with st.container():
            st.text(f"{result.sets.names[which]}: {counted(result.standing.sizes[which], 'measured gene')}.")
            if drivers := result.drivers(np.array([which]))[0].as_py():
                st.text(f"Driven by {drivers}.")
            st.page_link(shell.page("genes"), label="See its genes", icon=":material/arrow_forward:")
        show_rows(wording.list_rows(result, which), row_height=28)


def by_comparison() -> None:
    results = enrichments(tab.workspace())
    if chart := sets_by_comparison({name: one for name, one in results.items() if isinstance(one, Enrichment)}):
        show_chart(chart, of="study")
    else:
        st.info("This needs gene sets in two comparisons that have a direction.")
    for reason in wording.without_result(results):
        st.text(reason)
