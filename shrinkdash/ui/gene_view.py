"""One gene under each prior."""

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.common.text import shortened
from shrinkdash.figures.genes import gene_charts
from shrinkdash.genes.naming import row_names
from shrinkdash.model.fitting import Fit
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import KEEP, prior_heading, show_charts
from shrinkdash.wording import gene
from shrinkdash.wording.display import estimate_lines


@st.cache_resource(scope="session", max_entries=64, show_spinner=False)
def _rank_store(key: str, null: str, prior: str, place: int) -> dict[str, gene.Ranks]:  # noqa: ARG001
    """A place to keep one gene's ranks. A cached function could not show a progress bar while drawing them."""
    return {}


def _ranks(analysis: Analysis, fit: Fit, place: int) -> gene.Ranks:
    store = _rank_store(analysis.source.key, analysis.model.null, repr(fit.prior), place)
    if not store:
        bar, batches = st.empty(), []
        for batch in gene.rank_draws(fit, place):
            batches.append(batch)
            bar.progress(sum(map(len, batches)) / gene.rank_draw_count(len(fit.z)), "Drawing ranks")
        bar.empty()
        store["ranks"] = gene.Ranks(np.concatenate(batches))
    return store["ranks"]


def show(analysis: Analysis, row: int) -> None:
    ranking = analysis.ranking
    place = int(ranking.places[row])
    st.subheader(as_markdown("About " + shortened(row_names(ranking.study, np.array([row]))[0], 80)), anchor=False)
    st.text(gene.description(analysis, row))
    if place < 0:
        return
    with st.grid(columns=len(analysis.lists), min_column_width=240):
        for key, gene_list in analysis.lists.items():
            with st.container(border=True, gap="xsmall", height="stretch"):
                prior_heading(gene_list.label, gene_list.colour)
                st.text(gene.verdict(gene_list, place))
                st.caption("  \n".join(estimate_lines(analysis, row, key)))
    show_charts(gene_charts(analysis, row))
    if not ranking.is_partial:
        _show_ranks(analysis, row, place)


def _show_ranks(analysis: Analysis, row: int, place: int) -> None:
    st.markdown("**How sure is its rank?**")
    if analysis.ranking.used > gene.RANKED_AT_ONCE and not st.toggle("Work out its rank", key=f"rank_{row}"):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        top = st.number_input("Chance of being in the top", 1, None, 10, key="rank_top", width=190, **KEEP)
        with st.container(gap="xxsmall"):
            for fit in analysis.fits.values():
                ranks = _ranks(analysis, fit, place)
                low, high = ranks.interval(analysis.rule.interval)
                st.text(
                    f"{fit.prior.label}: true rank {low:,} to {high:,} ({100 * analysis.rule.interval:g}% interval), "
                    f"and a {ranks.chance_in_top(top):.0%} chance of the top {top:,}."
                )
            st.caption(f"By the size of the true z, in {len(ranks.draws):,} joint draws.")
