"""The paper's simulation studies, and any variation on them."""

from functools import partial

import streamlit as st

from shrinkdash.common.options import to_flags
from shrinkdash.figures.paper_studies import MEASURES, families_in, study_charts
from shrinkdash.paper.plan import PRESETS
from shrinkdash.paper.simulation import Results, steps
from shrinkdash.ui import jobs, shell
from shrinkdash.ui.paper_plan import plan_controls
from shrinkdash.ui.widgets import KEEP, download, show_charts, show_rows, stopping_on_refusal

FAMILY_TITLES = {"known_s": "τ set from the true s", "adaptive": "Learned from the data"}


def show(results: Results) -> None:
    table = results.table
    if not (families := families_in(table)):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = [name for name in MEASURES if name in table]
        name = st.selectbox(
            "Score", offered, format_func=lambda key: MEASURES[key].title, key="score", width=300, **KEEP
        )
        family = families[0]
        if len(families) > 1:
            family = st.selectbox(
                "Priors shown", families, format_func=FAMILY_TITLES.__getitem__, key="family", width=240, **KEEP
            )
    low_c = " “Low c” is τ = (s/n)^(1/(α − 1)), which shrinks less." if family == "known_s" else ""
    st.caption(f"{MEASURES[name].about} Bars are ±2 Monte Carlo standard errors.{low_c}".replace("*", r"\*"))
    charts = study_charts(table, family, name)
    for first in range(0, len(charts), 2):
        show_charts(charts[first : first + 2])
    with st.expander("The numbers, and the command that makes them"):
        show_rows(table)
        download("Download CSV", results.delimited, "simulation.csv", "text/csv")
        command = ["shrinkdash simulate", *to_flags(results.plan), "--out simulation.csv"]
        st.code(" ".join(command), "bash", wrap_lines=True)


shell.begin("Simulations")
st.markdown(
    "How far each posterior is from the truth θ\\*, in made-up data with s signals of size √(t·log(n/s)) among n tests."
)
heading = st.container(horizontal=True, vertical_alignment="bottom")
preset = heading.selectbox("Study", PRESETS, format_func=lambda key: PRESETS[key].title, key="study", width=300, **KEEP)
with stopping_on_refusal():
    plan = plan_controls(preset, PRESETS[preset].plan)

start = partial(jobs.start, "simulation", plan, partial(steps, plan))
if jobs.find("simulation", plan) is None and plan == PRESETS["quick"].plan:
    start()
job = jobs.find("simulation", plan)
with heading:
    jobs.run_button(job, f"Run {plan.fits:,} fits", start)
if job:
    jobs.watch(job, show)
else:
    st.caption("Results appear as they come. You can stop at any time, or use other pages meanwhile.")
