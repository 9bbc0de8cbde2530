"""The paper's Gibbs sampler on the loaded data, against the exact answer."""

from functools import partial

import streamlit as st

from shrinkdash.figures.paper_chains import chain_charts
from shrinkdash.model.priors import PRIORS
from shrinkdash.paper.chains import Length, Run, require_runnable, run_chains
from shrinkdash.paper.gibbs import GIBBS_PRIORS
from shrinkdash.ui import jobs, shell, state
from shrinkdash.ui.paper_forms import Form, chain_rule
from shrinkdash.ui.widgets import KEEP, show_charts, show_rows, stopping_on_refusal
from shrinkdash.wording import chains


def show(unit: str, run: Run) -> None:
    converged = run.converged
    (st.success if converged else st.warning)(f"{chains.verdict(run)}\n\n{chains.counts(run, unit)}")
    selected, tau, coefficients, total = chain_charts(run)
    show_charts([selected, coefficients], savable=converged)
    if not converged:
        st.caption("These charts can be saved once the chains have converged.")
    with st.expander("For the statistician", key="chain_checks"):
        st.caption(chains.CONVERGENCE)
        show_rows(chains.check_rows(run))
        show_charts([tau, total], savable=converged)


shell.begin("Gibbs sampler")
st.markdown(
    "Your results are computed exactly, and do not need this page. The paper approximates them by a long random "
    "walk, called a chain. Here four chains start from different places, and you can watch whether they reach the "
    "exact answer. On the prostate sample, the paper reports 6 genes for the Student t and 8 for the horseshoe."
)
analysis = state.current_analysis()
offered = [key for key, kind in PRIORS.items() if kind in GIBBS_PRIORS]
form = Form("gibbs", Length())
heading = st.container(horizontal=True, vertical_alignment="bottom")
with heading:
    key = st.selectbox(
        "Prior", offered, format_func=lambda one: PRIORS[one].label, key="gibbs_prior", width=170, **KEEP
    )
    form.control("iterations", width=170)
    form.control("seed", width=130)
with stopping_on_refusal():
    exact, length, rule = analysis.fit(key), form.settings, chain_rule(analysis, key)
    require_runnable(exact, length, partial_table=analysis.ranking.is_partial)
if analysis.rule.rule in ("fdr", "top"):
    st.caption(f"The sidebar's rule uses no prior, so no chain could differ from it. Here genes need {rule.words}.")

settings = (analysis.source.key, analysis.model.null, exact.prior, length, rule.words)
job = jobs.find("gibbs", settings)
with heading:
    start = partial(jobs.start, "gibbs", settings, partial(run_chains, exact, length, rule))
    jobs.run_button(job, "Run the chains", start)
if job:
    jobs.watch(job, partial(show, analysis.ranking.unit))
else:
    st.caption("The chains are drawn as they run. You can stop at any time, or use other pages meanwhile.")
