"""The paper's Gibbs sampler on the loaded data, against the exact answer."""

from functools import partial

import streamlit as st

from shrinkdash.figures.paper_chains import chain_charts
from shrinkdash.model.priors import PRIORS
from shrinkdash.paper.chains import ITERATIONS, Length, Run, require_runnable, run_chains
from shrinkdash.paper.gibbs import GIBBS_PRIORS
from shrinkdash.ui import jobs, shell, state
from shrinkdash.ui.widgets import KEEP, show_chart, show_rows, stopping_on_refusal


def show(run: Run) -> None:
    converged = run.converged
    (st.success if converged else st.warning)(f"{run.verdict}\n\n{run.counts}")
    show_rows(run.check_rows)
    with st.grid(columns=2, min_column_width=380, gap="medium"):
        for chart in chain_charts(run):
            show_chart(chart, savable=converged)


shell.begin("Gibbs sampler")
st.markdown(
    "The paper samples its posterior with a Markov chain. Here four such chains run from different starts, "
    "beside the exact answer that every other page uses. To compare with the paper, load the prostate sample, "
    "for which it reports 6 genes under the t prior and 8 under the horseshoe."
)
analysis = state.current_analysis()
offered = [key for key, kind in PRIORS.items() if kind in GIBBS_PRIORS]
heading = st.container(horizontal=True, vertical_alignment="bottom")
with heading:
    key = st.selectbox(
        "Prior", offered, format_func=lambda one: PRIORS[one].label, key="gibbs_prior", width=170, **KEEP
    )
    iterations = st.number_input(
        "Iterations", *ITERATIONS, Length.iterations, 1000, key="iterations", width=170, **KEEP
    )
    seed = st.number_input("Seed", 0, None, Length.seed, key="gibbs_seed", width=130, **KEEP)
with stopping_on_refusal():
    exact, length = analysis.fit(key), Length(iterations, seed)
    require_runnable(exact, length, partial_table=analysis.ranking.is_partial)

settings = (analysis.source.key, analysis.model.null, exact.prior, length)
job = jobs.find("gibbs", settings)
with heading:
    jobs.run_button(job, "Run the chains", partial(jobs.start, "gibbs", settings, partial(run_chains, exact, length)))
if job:
    jobs.watch(job, show)
else:
    st.caption("The chains are drawn as they run. You can stop at any time, or use other pages meanwhile.")
