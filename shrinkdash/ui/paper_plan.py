"""The controls of a simulation study."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from shrinkdash.paper.contenders import CONTENDERS
from shrinkdash.paper.plan import LARGEST_N, MOST_DRAWS, MOST_REPLICATIONS, SIGNALS, Plan
from shrinkdash.refusal import Refusal
from shrinkdash.ui.widgets import KEEP


def _numbers(text: str, kind: Callable[[str], Any], what: str) -> tuple[Any, ...]:
    try:
        return tuple(map(kind, text.replace(",", " ").split()))
    except ValueError as error:
        raise Refusal(f"Give {what}, with spaces between them.") from error


def plan_controls(name: str, preset: Plan) -> Plan:
    """Each preset keeps its own changes."""

    def kept(setting: str) -> dict[str, Any]:
        return {"key": f"plan_{name}_{setting}", **KEEP}

    with st.expander("Change the settings"):
        priors = st.multiselect(
            "Priors", CONTENDERS, preset.priors, format_func=lambda key: CONTENDERS[key].label, **kept("priors")
        )
        with st.grid(columns=4, min_column_width=170):
            n = st.text_input("Tests, n", " ".join(map(str, preset.n)), help=f"Up to {LARGEST_N:,}.", **kept("n"))
            s = st.number_input("Signals, s", 1, LARGEST_N // 2, None, placeholder="√n", **kept("s"))
            about = "Each signal is √(t·log(n/s))."
            t = st.text_input("Strength, t", " ".join(map(str, preset.t)), help=about, **kept("t"))
            size = st.text_input("Or signal size, θ", placeholder="As t gives", **kept("size"))
            about = "Varying signals have squares spread evenly from 0 to twice their mean."
            signals = st.selectbox("Signals", SIGNALS, format_func=SIGNALS.__getitem__, help=about, **kept("signals"))
            replications = st.number_input("Replications", 2, MOST_REPLICATIONS, preset.replications, **kept("repeats"))
            about = "Only the probability outside the ball needs draws. Every other score is exact."
            draws = st.number_input("Draws for each fit", 0, MOST_DRAWS, preset.draws, help=about, **kept("draws"))
            seed = st.number_input("Seed", 0, None, preset.seed, **kept("seed"))
    return Plan(
        tuple(priors),
        _numbers(n, int, "n as whole numbers"),
        s,
        _numbers(t, float, "t as numbers"),
        _numbers(size, float, "the signal sizes as numbers"),
        signals,
        replications,
        draws,
        seed,
    )
