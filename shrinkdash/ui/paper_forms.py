"""The settings of the paper's pages. They describe no data of hers, so they live in the session, not the workspace."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import numpy as np
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.common.options import Settings, options_of
from shrinkdash.model.selection import FALSE_SIGN, Criterion, criterion_for
from shrinkdash.paper.chains import ChainRule
from shrinkdash.paper.plan import Plan
from shrinkdash.refusal import Refusal
from shrinkdash.ui import forms

_SUGGESTED: Mapping[str, Sequence[float]] = {
    "n": (50, 100, 500, 1_000, 10_000, 100_000, 1_000_000),
    "t": (1.2, 2.2, 3, 4.2, 6.2),
    "size": (2, 3, 4, 6, 8),
}


@dataclass(frozen=True)
class Form(Generic[Settings]):
    key: str
    default: Settings

    @property
    def settings(self) -> Settings:
        return st.session_state.get(self.key, self.default)

    def change(self, name: str, value: Any) -> None:
        st.session_state[self.key] = replace(self.settings, **{name: value})

    def control(self, name: str, **look: Any) -> None:
        def take(changed: Settings) -> None:  # two controls may change in one run, so only this field is taken
            self.change(name, getattr(changed, name))

        forms.control(self.settings, name, take, key=f"{self.key}_{name}", **look)

    def priors(self) -> None:
        declared = options_of(self.default)["priors"]
        labels = declared.choices or {}
        self._several("priors", list(labels), str, lambda keys: keys, format_func=labels.__getitem__)

    def numbers(self, name: str, idle: str = "") -> None:
        """Each entry is one number, so that 1,000 is never taken for 1 and 0."""
        declared = options_of(self.default)[name]

        def parsed(entries: Sequence[str]) -> tuple[float, ...]:
            try:
                return tuple(declared.parsing["type"](word.rstrip(",")) for entry in entries for word in entry.split())
            except ValueError as error:
                raise Refusal(f"Type a number such as {_shown(_SUGGESTED[name][3])}, then press Enter.") from error

        offered = map(_shown, sorted({*_SUGGESTED[name], *getattr(self.settings, name)}))
        look = {
            "accept_new_options": True,
            "select_all": False,
            "placeholder": "Choose or type",
            "disabled": bool(idle),
        }
        self._several(name, list(offered), _shown, parsed, help=idle or declared.hint, **look)

    def _several(
        self, name: str, offered: list[str], shown: Callable[[Any], str], parsed: Callable[[Any], Any], **look: Any
    ) -> None:
        label, chosen = options_of(self.default)[name].label, list(map(shown, getattr(self.settings, name)))
        forms.several(label, offered, chosen, lambda new: self.change(name, parsed(new)), f"{self.key}_{name}", **look)


def _shown(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:.12g}"


def plan_controls(name: str, preset: Plan) -> Plan:
    """Each preset keeps its own changes."""
    form = Form(f"plan_{name}", preset)
    with st.expander("Change the settings", key="plan_settings"):
        form.priors()
        with st.grid(columns=3, min_column_width=240):
            for setting in ("n", "t", "size"):
                with st.container():
                    replaced = setting == "t" and form.settings.size
                    form.numbers(setting, "The signal sizes beside it take its place." if replaced else "")
        with st.grid(columns=5, min_column_width=150):
            for setting in ("s", "signals", "replications", "draws", "seed"):
                with st.container():
                    form.control(setting, **({"placeholder": "√n"} if setting == "s" else {}))
    return form.settings


def chain_rule(analysis: Analysis, key: str) -> ChainRule:
    """The sidebar's rule for this prior. A rule that needs no posterior would test no chain, so its own stands in."""
    rule, fit, ranking = analysis.rule, analysis.fit(key), analysis.ranking
    if rule.rule == "interval":
        criterion = Criterion(FALSE_SIGN, (1 - rule.interval) / 2)
        words = f"a {100 * rule.interval:g}% credible interval that excludes zero"
    else:
        criterion = criterion_for(fit.prior, vars(rule))
        words = criterion.words
    if not analysis.bh.least_effect:
        return ChainRule(criterion, words)
    large_enough = replace(analysis.bh, passing=ranking.used).holds(np.arange(ranking.used))
    return ChainRule(
        criterion, f"{words} and a measured fold change of at least {rule.min_fold_change:g}", large_enough
    )
