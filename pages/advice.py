"""Which prior suits this data set."""

import streamlit as st

from shrinkdash.figures import comparison
from shrinkdash.model.priors import PRIORS
from shrinkdash.ui import shell, state
from shrinkdash.ui.widgets import prior_heading, set_state, show_chart, show_charts, show_rows, stopping_on_refusal
from shrinkdash.wording import summary
from shrinkdash.wording.advice import advise

shell.begin("Which prior?")
analysis = state.current_analysis()
advice = advise(analysis.ranking)

with st.container(border=True):
    st.markdown(f"{advice.finding} **{advice.suggestion}**")
    if advice.prior not in analysis.fits:
        label = f"Show the {PRIORS[advice.prior].label.lower()} too"
        st.button(label, type="primary", on_click=set_state(**{f"show_{advice.prior}": True}))
    st.caption("The advice and its counts are for each prior's default settings.")
with st.grid(columns=len(PRIORS), min_column_width=200):
    for prior in PRIORS.values():
        with st.container(gap="xxsmall"):
            prior_heading(prior.label, prior.colour)
            st.caption(prior.about)

with stopping_on_refusal():
    fits = [analysis.fit(key) for key in PRIORS if key in analysis.fits or key == advice.prior]
show_chart(comparison.fitted_distributions(analysis, fits))

details = st.expander("For the statistician: τ and the log Bayes factor", key="evidence", on_change="rerun")
if details.open:
    with details:
        show_rows(summary.evidence_rows(analysis))
        st.caption(
            "The log Bayes factor measures fit to the histogram only. It favours the horseshoe even where the t prior "
            "estimates better, so the advice does not use it. Where τ or the mixture's weights are a single fitted "
            "value, the evidence is the likelihood at that value."
        )
        if charts := comparison.tau_posteriors(analysis):
            show_charts(charts)
