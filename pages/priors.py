"""The priors themselves, with no data."""

import streamlit as st

from shrinkdash.figures import paper_priors
from shrinkdash.paper.curves import POWERS, Sparsity
from shrinkdash.ui import forms, shell
from shrinkdash.ui.paper_forms import Form
from shrinkdash.ui.widgets import show_charts

shell.begin("Explore the priors")
st.markdown(
    "A prior says what to expect of a gene before it is measured. These ones expect most genes to be unchanged and a "
    "few to change a lot, so they shrink a weak result towards zero and leave a strong one alone. No data is needed."
)
form = Form("explore", Sparsity())
with st.sidebar:
    form.priors()
    ratios = {10.0**power: f"1 in {10**power:,}" for power in POWERS}
    forms.select("Genes that truly change", ratios, form.settings.ratio, lambda new: form.change("ratio", new), "ratio")
    with st.expander("For the statistician"):
        form.control("alpha", idle="" if form.settings.takes_alpha else "None of these priors has one to set.")
        st.caption(
            "With s signals among n tests, τ is (s/n)^c with c = (α + 0.05)/(α − 1), as in the paper. "
            "The horseshoe's is (s/n)·√log(n/s), and a spike and slab's share of signals is s/n."
        )
sparsity = form.settings

st.subheader("How much of a result is kept", anchor=False)
st.caption("The rarer true changes are, the nearer a prior comes to keeping all or nothing. The paper's Figure 4.")
show_charts(paper_priors.figure_4(sparsity), of="nothing")

st.subheader("A borderline result", anchor=False)
st.caption("It may be noise, with a true effect near 0, or real, and the prior weighs the two. The paper's Figure 3.")
show_charts(paper_priors.figure_3(sparsity), of="nothing")

st.subheader("The priors themselves", anchor=False)
st.caption("A tall peak at 0 does the shrinking, and long tails leave room for large effects.")
show_charts(paper_priors.shapes(sparsity), of="nothing")
