"""Which prior suits this data set."""

import streamlit as st

from shrinkdash.figures import comparison
from shrinkdash.ui import list_cards, replication, shell, state
from shrinkdash.ui.widgets import show_chart, show_charts, show_rows
from shrinkdash.wording import advice, summary

shell.begin("Which prior?")
analysis = state.current_analysis()
finding, suggestion = advice.advice_text(analysis)
st.markdown(f"**{suggestion}** {finding}")
list_cards.estimated_errors(analysis)
replication.show(analysis)

details = st.expander("For the statistician: standard errors, τ and the fit", key="evidence", on_change="rerun")
if details.open:
    with details:
        show_rows(advice.error_rows(analysis))
        st.caption(advice.ADVICE_RULE)
        show_rows(summary.evidence_rows(analysis))
        st.caption(
            "The log Bayes factor measures fit to the histogram only. It favours the horseshoe even where the t prior "
            "estimates better, so the advice does not use it. Where τ or the mixture's weights are a single fitted "
            "value, the evidence is the likelihood at that value."
        )
        show_chart(comparison.fitted_distributions(analysis, [analysis.fit(key) for key in analysis.advice.errors]))
        if charts := comparison.tau_posteriors(analysis):
            show_charts(charts)
