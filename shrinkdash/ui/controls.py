"""The sidebar: the comparison in view, the recommended list, the priors, and the statistician's settings."""

import math
from contextlib import suppress
from dataclasses import fields
from functools import partial

import streamlit as st

from shrinkdash.analysis import Analysis, Model, Rule
from shrinkdash.analysis.rule import RULES, idle_settings
from shrinkdash.common.options import options_of
from shrinkdash.common.text import joined
from shrinkdash.model.global_scale import LARGEST_TAU, TAU_TREATMENTS, treatment_or_number
from shrinkdash.model.priors import MAIN_PRIORS, PRIORS
from shrinkdash.refusal import Refusal
from shrinkdash.ui import downloads, forms, open_list, tab
from shrinkdash.wording.diagnostics import bulk_meaning
from shrinkdash.workspace import Workspace

_PLAIN = ("recommended_prior", "recommended_fdr", "true_fold_change")  # the rest of the rule is the statistician's
_FOLD_CHANGES = ("true_fold_change", "min_fold_change")
_FIXED = "fixed"


def sidebar(workspace: Workspace, *, settings: bool = True) -> None:
    if not settings and len(workspace.comparisons) == 1:
        return
    with st.sidebar:
        with st.container():
            open_list.switcher(workspace)
        if settings:
            analysis = None
            with suppress(Refusal):  # the page shows it
                analysis = workspace.analysis()
            _settings(workspace, analysis)
            downloads.save_button(width="stretch", key="save_in_sidebar")


def _settings(workspace: Workspace, analysis: Analysis | None) -> None:
    effect = analysis.study.effect if analysis else None
    no_folds = "" if analysis is None or (effect and effect.log_base) else "This table has no fold changes."
    idle = dict.fromkeys(_FOLD_CHANGES, no_folds)
    for name in _PLAIN:
        forms.shared("rule", name, idle=idle.get(name, ""))
    with st.container(gap="xxsmall"):
        st.caption("Priors to compare")
        for key in MAIN_PRIORS:
            _prior_tick(workspace.model, key, analysis)
    with st.container(gap="xsmall"):
        with st.expander("More priors", key="more_priors"), st.container(gap="xxsmall"):
            for key in PRIORS:
                if key not in MAIN_PRIORS:
                    _prior_tick(workspace.model, key, analysis)
        # Only drawn when open, which keeps every redraw quick.
        if (panel := st.expander("For the statistician", key="statistician", on_change="rerun")).open:
            with panel:
                unused = idle_settings(workspace.model, workspace.rule)
                idle = {name: _applies_when(takes) for name, takes in unused.items()} | idle
                priors, lists = st.tabs(["Priors", "Lists"], key="statisticians_part", on_change="rerun")
            if priors.open:
                with priors:
                    _model_controls(workspace.model, analysis, idle)
            else:
                with lists:
                    _rule_controls(idle)


def _show_prior(key: str, is_shown: bool) -> None:
    others = [one for one in tab.workspace().model.priors if one != key]
    forms.change("model", priors=(*others, key) if is_shown else tuple(others))


def _prior_tick(model: Model, key: str, analysis: Analysis | None) -> None:
    prior = PRIORS[key]
    leads = analysis is not None and key == analysis.recommended_prior
    about = prior.about + (" The recommended list comes from it, so it is always shown." if leads else "")
    is_shown = leads or key in model.priors
    forms.tick(prior.label, is_shown, partial(_show_prior, key), f"show_{key}", help=about, disabled=leads)


def _rule_controls(idle: dict[str, str]) -> None:
    for setting in fields(Rule):
        if setting.name not in _PLAIN:
            forms.shared("rule", setting.name, idle=idle.get(setting.name, ""))


def _applies_when(takes: str) -> str:
    """The flag that a setting takes, in the sidebar's words."""
    match takes.split():
        case ["--rule", rule]:
            return f"It applies when each prior selects by “{RULES[rule]}”."
        case ["--priors", *keys]:
            return f"It applies to {joined([PRIORS[key].label for key in keys if key in PRIORS])} only."
    return "It applies when a true fold change above 1 is asked for."


def _model_controls(model: Model, analysis: Analysis | None, idle: dict[str, str]) -> None:
    if analysis and isinstance(bulk := analysis.ranking.bulk, Refusal):
        idle["null"] = bulk.cause
    for name, declared in options_of(Model).items():
        if declared.parsing.get("type") is treatment_or_number:
            _tau_control(name, getattr(model, name), idle.get(name, ""))
        elif name != "priors":
            forms.shared("model", name, idle=idle.get(name, ""))
    if analysis and "null" not in idle:
        st.caption(bulk_meaning(analysis.ranking))


def _tau_control(name: str, value: str | float | None, idle: str) -> None:
    """A treatment or a number. The number spans hundreds of orders, so it is typed as its logarithm."""
    declared, default = options_of(Model)[name], getattr(Model, name)
    offered = ({"": "As above"} if default is None else {}) | TAU_TREATMENTS | {_FIXED: "A fixed value"}
    forms.select(
        declared.label,
        offered,
        _FIXED if isinstance(value, float) else value or "",
        lambda new: forms.change("model", **{name: 0.1 if new == _FIXED else new or None}),
        name,
        help=idle or declared.hint or None,
        disabled=bool(idle) and value == default,
    )
    if isinstance(value, float):
        forms.number(
            "Its log10",
            round(math.log10(value), 10),
            lambda new: forms.change("model", **{name: 10.0**new}),
            f"log_{name}",
            min_value=-300.0,
            max_value=math.log10(LARGEST_TAU),
            step=1.0,
            format="%g",
        )
