"""One gene's card: its verdict and estimates, its other probes, and the same gene in the other comparisons."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis, one_gene
from shrinkdash.analysis.by_gene import probes_of
from shrinkdash.common.text import shortened
from shrinkdash.figures.genes import posterior_chart, samples_chart
from shrinkdash.genes.naming import row_names
from shrinkdash.model.fitting import Fit
from shrinkdash.refusal import Refusal
from shrinkdash.ui.gene_table import ROW_HEIGHT, column_looks
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.tab import workspace
from shrinkdash.ui.widgets import KEEP, prior_heading, show_chart, show_rows
from shrinkdash.wording import display, gene
from shrinkdash.workspace.same_gene import same_gene

_RANKED_AT_ONCE = 12_000  # larger tables are ranked on request
_MOST_PROBES = 100


def show(analysis: Analysis, row: int) -> None:
    name = shortened(row_names(analysis.study, np.array([row]))[0], 80)
    st.subheader(as_markdown(f"About {name}"), anchor=False)
    is_tested = bool(analysis.ranking.places[row] >= 0)
    st.text(f"{gene.description(analysis, row)}\n{gene.verdict(analysis.recommended, row)}")
    if is_tested:
        estimates = gene.estimates(analysis, row)
        with st.grid(columns=len(estimates), min_column_width=240):
            for key, (effect, *_) in estimates.items():
                with st.container(border=True, gap="xxsmall", height="stretch"):
                    prior_heading(analysis.lists[key].label, analysis.lists[key].colour)
                    st.text(effect)
                    st.caption(as_markdown(gene.verdict(analysis.lists[key], row)))
    if len(probes := probes_of(analysis, row)) > 1:
        _table(gene.probes_heading(analysis, len(probes)), display.probe_columns(analysis, probes[:_MOST_PROBES]))
    _in_other_comparisons(row)
    if is_tested and (samples := samples_chart(analysis, row)):
        show_chart(samples)
    if is_tested and (more := st.expander("For the statistician", key="gene_statistics", on_change="rerun")).open:
        with more:
            with st.grid(columns=len(estimates), min_column_width=240):
                for key, lines in estimates.items():
                    st.text("\n".join([analysis.lists[key].label, *lines]))
            show_chart(posterior_chart(analysis, row))
            if not analysis.ranking.is_partial:
                _show_ranks(analysis, row)


def _table(heading: str, columns: Sequence[display.Column]) -> None:
    st.markdown(f"**{heading}**")
    show_rows(display.as_frame(columns), column_config=column_looks(columns), row_height=ROW_HEIGHT, alt=heading)


def _in_other_comparisons(row: int) -> None:
    if len(workspace().comparisons) < 2:
        return
    try:
        found = same_gene(workspace(), row)
    except Refusal as refusal:
        st.caption(as_markdown(f"It cannot be shown in the other comparisons. {refusal.cause}"))
        return
    if len(found) > 1:
        _table("In each comparison", display.comparison_columns(found))


def _drawn_ranks(fit: Fit, place: int) -> one_gene.Ranks:
    bar, batches = st.empty(), []
    for batch in one_gene.rank_draws(fit, place):
        batches.append(batch)
        bar.progress(sum(map(len, batches)) / one_gene.rank_draw_count(len(fit.z)), "Drawing ranks")
    bar.empty()
    return one_gene.Ranks(np.concatenate(batches))


def _show_ranks(analysis: Analysis, row: int) -> None:
    st.markdown("**How sure is its rank?**")
    if analysis.ranking.used > _RANKED_AT_ONCE and not st.toggle("Work out its rank", key=f"rank_{row}"):
        return
    place, tests = int(analysis.ranking.places[row]), (analysis.source.key, analysis.model.null)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        top = st.number_input("Chance of being in the top", 1, None, 10, key="rank_top", width=190, **KEEP)
        with st.container(gap="xxsmall"):
            for key in analysis.leading_first:
                fit = analysis.fits[key]
                ranks = workspace().cached(f"ranks_{key}", (tests, fit.prior, place), partial(_drawn_ranks, fit, place))
                st.text(f"{fit.prior.label}: {gene.rank_text(ranks, analysis.rule.interval, top)}")
            st.caption(f"By the size of the true z, in {len(ranks.draws):,} joint draws.")
