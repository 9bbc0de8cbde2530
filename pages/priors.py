"""The priors themselves, with no data."""

import streamlit as st

from shrinkdash.figures import paper_priors
from shrinkdash.model.tail_order import ALPHA_RANGE
from shrinkdash.paper.curves import POWERS, Sparsity
from shrinkdash.ui import shell
from shrinkdash.ui.widgets import KEEP, show_charts

shell.begin("Explore the priors")
st.markdown("How each prior treats one observation, y = θ + N(0, 1), when s of n tests hold a signal.")
with st.sidebar:
    about = "The t prior's density falls as |θ|^−α. The paper advises 1.1; the horseshoe's is 2."
    alpha = st.slider(
        "Student t's α", ALPHA_RANGE[0], 4.0, Sparsity.alpha, 0.01, key="explore_alpha", help=about, **KEEP
    )
    power = st.select_slider(
        "Tests for each signal, n/s", POWERS, 5, format_func=paper_priors.power_of_ten, key="explore_power", **KEEP
    )
    st.caption(
        "As in the paper, the t prior's τ is s/n to the power (α + 0.05)/(α − 1), "
        "and the horseshoe's is (s/n)·√log(n/s)."
    )
sparsity = Sparsity(alpha, 10.0**power)

show_charts(paper_priors.shapes(sparsity))

st.subheader("A borderline observation (Figure 3)", anchor=False)
st.caption("At y = √(3.2·log(n/s)), the posterior is split between noise, θ ≈ 0, and signal, θ ≈ y.")
show_charts(paper_priors.figure_3(sparsity))

st.subheader("Towards hard thresholding (Figure 4)", anchor=False)
st.caption("Hard thresholding keeps an observation whole or sets it to 0, and its error is minimax as n/s grows.")
show_charts(paper_priors.figure_4(sparsity))
