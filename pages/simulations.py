"""The paper's simulation studies, and any variation on them."""

from functools import partial

import streamlit as st

from shrinkdash.common.options import to_flags
from shrinkdash.figures.paper_studies import MEASURES, families_in, study_charts
from shrinkdash.paper.plan import PRESETS
from shrinkdash.paper.simulation import Results, steps
from shrinkdash.ui import jobs, shell
from shrinkdash.ui.paper_forms import plan_controls
from shrinkdash.ui.widgets import KEEP, download, show_charts, show_rows

FAMILY_TITLES = {"known_s": "Told how many genes change", "adaptive": "Learning it from the data"}


def show(results: Results) -> None:
    table = results.table
    if not (families := families_in(table)):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = [name for name in MEASURES if name in table]
        name = st.selectbox(
            "Score",
            offered,
            offered.index("l2_over_minimax"),
            format_func=lambda key: MEASURES[key].title,
            key="score",
            width=300,
            **KEEP,
        )
        family = families[0]
        if len(families) > 1:
            family = st.selectbox(
                "Priors shown", families, format_func=FAMILY_TITLES.__getitem__, key="family", width=240, **KEEP
            )
    st.caption(f"{MEASURES[name].plainly} Each chart is for one strength of change.")
    charts = study_charts(table, family, name)
    for first in range(0, len(charts), 2):
        show_charts(charts[first : first + 2], of="nothing")
    with st.expander("For the statistician: the score, the numbers and the command", key="study_numbers"):
        low_c = (
            " “Low c” is τ = (s/n)^(1/(α − 1)), which shrinks less."
            if table["prior"].str.endswith("low_c").any()
            else ""
        )
        st.caption(f"{MEASURES[name].about} Bars are ±2 Monte Carlo standard errors.{low_c}".replace("*", r"\*"))
        show_numbers(results)


def show_numbers(results: Results) -> None:
    if (part := results.finished_part) is None:
        st.caption("They appear when the first setting has run for every prior.")
        return
    if part.plan != results.plan:
        st.caption("These are for the part of the study that has finished, and so is the command.")
    show_rows(part.table)
    download("Download CSV", part.delimited, "simulation.csv", "text/csv", of="nothing")
    st.code(" ".join(["shrinkdash simulate", *to_flags(part.plan), "--out simulation.csv"]), "bash", wrap_lines=True)


shell.begin("Simulations")
st.markdown(
    "Which prior comes nearest the truth? Only made-up data can tell: here s of n genes truly change, by a known "
    "amount, and each prior is scored on how far it misses. Your own data play no part."
)
heading = st.container(horizontal=True, vertical_alignment="bottom")
preset = heading.selectbox("Study", PRESETS, format_func=lambda key: PRESETS[key].title, key="study", width=300, **KEEP)
plan = plan_controls(preset, PRESETS[preset].plan)

start = partial(jobs.start, "simulation", plan, partial(steps, plan))
if jobs.find("simulation", plan) is None and plan == PRESETS["quick"].plan and not jobs.is_busy("simulation"):
    start()
job = jobs.find("simulation", plan)
with heading:
    jobs.run_button(job, f"Run {plan.fits:,} fits", start)
if job:
    jobs.watch(job, show)
elif jobs.is_busy("simulation"):
    st.caption("Another study is running. Running this one pauses it.")
else:
    st.caption("Results appear as they come. You can stop at any time, or use other pages meanwhile.")
