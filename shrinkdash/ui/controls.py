"""The sidebar: which priors, and how a list is chosen."""

from typing import Any

import streamlit as st

from shrinkdash.analysis import Model, Rule
from shrinkdash.analysis.model_settings import NULLS
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.rule import RULES
from shrinkdash.model.global_scale import TAU_TREATMENTS
from shrinkdash.model.null import Null
from shrinkdash.model.priors import PRIORS
from shrinkdash.model.priors.student_t import ALPHA_RANGE
from shrinkdash.ui.widgets import KEEP

_TAU_CHOICES = TAU_TREATMENTS | {
    "signals": "From an expected number of signals",
    "one": "As if one signal (s = 1)",
    "fixed": "A fixed value",
}
_POWERS = {"paper": "(α + 0.05)/(α − 1)", "lower": "1/(α − 1)", "own": "Another value"}


def _setting(key: str) -> dict[str, Any]:
    """Each page has its own copy of a widget, so a page that has just been opened is handed the value."""
    if st.session_state["page_is_new"] and key in st.session_state:
        st.session_state[key] = st.session_state[key]
    return {"key": key, **KEEP}


def sidebar(ranking: Ranking) -> tuple[Model, Rule]:
    with st.sidebar:
        st.subheader("Priors", anchor=False)
        with st.container(gap="xxsmall"):
            priors = tuple(
                key
                for key, prior in PRIORS.items()
                if st.checkbox(prior.label, key in Model.priors, help=prior.about, **_setting(f"show_{key}"))
            )
        alpha = st.number_input(
            "Student t's α",
            *ALPHA_RANGE,
            Model.alpha,
            0.1,
            help="The order of the prior's tail. The paper advises 1.1; values nearer 1 come closer to a hard cut.",
            disabled="student_t" not in priors,
            **_setting("alpha"),
        )
        st.subheader("Choosing a list", anchor=False)
        rule = _rule(ranking, priors)
        with st.expander("For the statistician"):
            advanced = _tau(alpha) | _null(ranking)
    return Model(priors, alpha, **advanced), Rule(**rule)


def _percent(label: str, name: str, low: float, high: float) -> dict[str, float]:
    default = 100 * getattr(Rule, name)
    return {name: round(st.number_input(label, low, high, default, 1.0, "%g", **_setting(name)) / 100, 10)}


def _rule(ranking: Ranking, priors: tuple[str, ...]) -> dict[str, Any]:
    kind = st.selectbox("Rule", RULES, format_func=RULES.__getitem__, **_setting("rule"))
    settings: dict[str, Any] = {"rule": kind}
    if kind == "prior":
        about = "The share of a gene's z that the prior keeps. The paper selects genes that keep over half."
        settings["coefficient"] = st.slider(
            "Shrinkage coefficient above", 0.05, 0.95, Rule.coefficient, 0.05, help=about, **_setting("coefficient")
        )
        if "adaptive_mixture" in priors:
            settings |= _percent("Mixture's false sign rate under (%)", "lfsr", 0.01, 49.0)
    elif kind == "interval":
        settings |= _percent("Credible level (%)", "interval", 1.0, 99.99)
    elif kind == "fdr":
        settings |= _percent("False discovery rate (%)", "fdr", 0.001, 99.0)
    else:
        settings["top"] = st.number_input("Number of genes", 1, None, Rule.top, **_setting("top"))
    if (effect := ranking.study.effect) and effect.log_base:
        about = "On the fold change in your file, before shrinking, and not in logs. 1 keeps every gene."
        settings["min_fold_change"] = st.number_input(
            "Least raw fold change (2 is twofold)",
            1.0,
            1000.0,
            1.0,
            0.5,
            "%g",
            help=about,
            **_setting("min_fold_change"),
        )
    return settings


def _tau(alpha: float) -> dict[str, Any]:
    choice = st.selectbox("Overall scale τ", _TAU_CHOICES, format_func=_TAU_CHOICES.__getitem__, **_setting("tau"))
    if choice == "fixed":
        log_t = st.number_input("log10 τ, Student t", -300.0, 6.0, -20.0, 1.0, **_setting("log_tau_t"))
        log_horseshoe = st.number_input("log10 τ, horseshoe", -300.0, 6.0, -1.0, 0.5, **_setting("log_tau_horseshoe"))
        return {"tau": 10**log_t, "horseshoe_tau": 10**log_horseshoe}
    settings: dict[str, Any] = {"tau": choice} if choice in TAU_TREATMENTS else {"signals": 1.0}
    if choice == "signals":
        settings["signals"] = float(st.number_input("Expected signals s", 1, None, 10, **_setting("signals")))
    power = st.selectbox("Student t's power c", _POWERS, format_func=_POWERS.__getitem__, **_setting("power"))
    if power != "paper":
        settings["c"] = 1 / (alpha - 1) if power == "lower" else st.number_input("c", 0.0, None, 11.5, **_setting("c"))
    return settings


def _null(ranking: Ranking) -> dict[str, Any]:
    if not isinstance(ranking.bulk, Null):
        st.caption(ranking.bulk.cause)
        return {}
    about = "Estimating it allows for miscalibrated p-values, but also discounts real signal that is widespread."
    return {"null": st.selectbox("The null", NULLS, format_func=NULLS.__getitem__, help=about, **_setting("null"))}
