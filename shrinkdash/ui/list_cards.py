"""The recommended list, and a card for each other list and for each prior's estimated error."""

from functools import partial

import streamlit as st

from shrinkdash.analysis import Analysis, Outcome
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.rule import BH, BH_LABEL
from shrinkdash.model.priors import PRIORS
from shrinkdash.ui import downloads, forms, shell
from shrinkdash.ui.widgets import prior_heading, show_rows
from shrinkdash.wording import advice, summary
from shrinkdash.wording.top_genes import top_gene_columns

_TOP_GENES = 6
_ROW_HEIGHT = 28


def recommended(analysis: Analysis) -> None:
    heading, detail = advice.answer(analysis)
    with st.container(border=True), st.grid(columns=2, min_column_width=340, gap="medium"):
        with st.container(gap="xsmall"):
            st.header(heading, anchor=False)
            st.markdown(detail)
            if analysis.outcome is Outcome.LISTED:
                st.caption(advice.origin(analysis))
            if cautions := advice.answer_cautions(analysis):
                st.warning(" ".join(cautions))
            _actions(analysis)
        with st.container(gap="xxsmall"):
            st.caption("The strongest" if analysis.recommended.size else "The top of the ranking, not recommended")
            _top_genes(analysis)


def _actions(analysis: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if analysis.outcome is Outcome.LISTED:
            downloads.table_button(analysis, "recommended", type="primary")
        elif analysis.outcome is Outcome.ONLY_BH:
            use_bh = partial(forms.change, "rule", recommended_prior=BH)
            st.button(f"Use {BH_LABEL}'s list", type="primary", on_click=use_bh)
        label = "Explore the genes" if analysis.recommended.size else "See the ranking"
        st.page_link(shell.page("genes"), label=label, icon=":material/arrow_forward:")


def _top_genes(analysis: Analysis) -> None:
    columns = top_gene_columns(analysis, _TOP_GENES)
    looks = {
        one.title: st.column_config.TextColumn(help=one.hint or None, alignment="right" if one.is_number else "left")
        for one in columns
    }
    table = [dict(zip(looks, cells, strict=True)) for cells in zip(*(one.cells for one in columns), strict=True)]
    show_rows(table, column_config=looks, row_height=_ROW_HEIGHT, height="content")


def own_lists(analysis: Analysis) -> None:
    with st.grid(columns=len(analysis.all_lists), min_column_width=190):
        for gene_list in analysis.all_lists:
            with st.container(border=True, gap="xsmall", height="stretch", vertical_alignment="distribute"):
                with st.container(gap="xxsmall"):
                    _own_list(gene_list)
                downloads.table_button(analysis, gene_list.key, label="Download", type="tertiary")


def _own_list(gene_list: GeneList) -> None:
    prior_heading(gene_list.label, gene_list.colour)
    st.metric(gene_list.label, summary.headline(gene_list), label_visibility="collapsed")
    if gene_list.size:
        lines = [f"False discoveries: **{summary.rate_text(gene_list)}**", summary.direction_text(gene_list)]
        st.markdown("  \n".join(lines))
    st.caption(summary.about(gene_list))
    if cautions := summary.cautions(gene_list):
        st.caption(f":material/info: {' '.join(cautions)}")


def estimated_errors(analysis: Analysis) -> None:
    errors = analysis.advice.errors
    with st.grid(columns=min(len(errors), 3), min_column_width=200):
        for key, error in errors.items():
            prior = PRIORS[key]
            with st.container(border=True, gap="xxsmall", height="stretch"):
                with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                    prior_heading(prior.label, prior.colour)
                    if key == analysis.advice.prior:
                        st.badge("Advised", color="green")
                st.metric("Estimated error (lower is better)", advice.error_text(error.total))
    st.caption(advice.error_note(analysis))
