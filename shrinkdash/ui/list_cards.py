"""A card for each list, and the choice of null when the data call for one."""

from dataclasses import replace

import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.model_settings import NULLS
from shrinkdash.model.null import Null
from shrinkdash.ui import state
from shrinkdash.ui.widgets import prior_heading, set_state
from shrinkdash.wording import summary
from shrinkdash.wording.diagnostics import bulk_meaning


def show(analysis: Analysis) -> None:
    with st.grid(columns=len(analysis.all_lists), min_column_width=215):
        for gene_list in analysis.all_lists:
            with st.container(border=True, gap="xsmall", height="stretch"):
                prior_heading(gene_list.label, gene_list.colour)
                st.metric(gene_list.label, summary.headline(gene_list), label_visibility="collapsed")
                st.caption(f"with {gene_list.criterion}")
                st.markdown("  \n".join(f"{name}: **{value}**" for name, value in summary.facts(gene_list).items()))
                if cautions := summary.cautions(gene_list):
                    st.warning(" ".join(cautions))


def offer_other_null(analysis: Analysis) -> None:
    if not analysis.ranking.null_is_off:
        return
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"{bulk_meaning(analysis.ranking)} You can choose what counts as chance:")
        if isinstance(bulk := analysis.ranking.bulk, Null) and bulk.width < 1:
            st.caption(
                "A narrower null selects more genes, so choose it only if you know why the p-values are too large."
            )
        for null, label in NULLS.items():
            other = Analysis(
                analysis.source, state.ranking(analysis.source, null), replace(analysis.model, null=null), analysis.rule
            )
            counts = ", ".join(f"{one.label} {one.size:,}" for one in other.all_lists)
            in_use = null == analysis.model.null
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button(
                    "In use" if in_use else "Use this",
                    f"use_{null}",
                    on_click=set_state(null=null),
                    disabled=in_use,
                    width=90,
                )
                st.markdown(f"**{label}:** {counts}", width="stretch")
