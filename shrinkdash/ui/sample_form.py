"""The controls of the Samples page. Each changes a field of the current comparison's design."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shrinkdash.common.text import joined, shortened
from shrinkdash.expression import Experiment, revising
from shrinkdash.expression.sample_checks import Finding, Misplaced, Outlier
from shrinkdash.inputs import Design
from shrinkdash.refusal import Refusal
from shrinkdash.ui import forms, tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import show_refusal
from shrinkdash.wording import samples as wording
from shrinkdash.wording.summary import confounding_notes

_NAME_LENGTH = 30
_MOST_FINDINGS = 4


def _take(design: Design) -> None:
    """A design whose samples cannot even be shown is refused, so that the page never loses its controls."""
    workspace = tab.workspace()
    workspace.current.revised(design=design).source.experiment  # noqa: B018
    workspace.revise(design=design)


def _revise(change: Callable[..., Design], *arguments: Any) -> None:
    _take(change(tab.workspace().current.source.experiment, *arguments))


def _set(name: str, value: Any) -> None:
    _take(replace(tab.workspace().current.design, **{name: value}))


def _control(design: Design, name: str, **look: Any) -> None:
    forms.control(design, name, lambda new: _set(name, getattr(new, name)), **look)


def _short(name: str) -> str:
    return as_markdown(shortened(name, _NAME_LENGTH))


def swap_button() -> None:
    st.button(
        "Swap the groups",
        icon=":material/swap_horiz:",
        help="Up becomes down. The same genes are selected.",
        on_click=lambda: _take(tab.workspace().current.design.swapped()),
    )


def obstacle(experiment: Experiment, refusal: Refusal | None) -> None:
    """What stops the fit, or what she has accepted."""
    if refusal:
        show_refusal(refusal)
    else:
        for note in confounding_notes(tab.workspace().current.source):
            st.warning(as_markdown(note))
    if experiment.adjustments.confounded:
        _control(experiment.design, "accept_confounding")


def findings(experiment: Experiment) -> None:
    found = experiment.checks.findings
    if not found:
        st.caption(f":material/check: {wording.ALL_IS_WELL}")
    for place, finding in enumerate(found):
        if place == _MOST_FINDINGS:
            st.warning("  \n".join(as_markdown(wording.finding_text(one)) for one in found[place:]))
            break
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(as_markdown(wording.finding_text(finding)), width="stretch")
            _remedies(experiment, finding, f"finding_{place}")


def _remedies(experiment: Experiment, finding: Finding, key: str) -> None:
    if isinstance(finding, Misplaced):
        there = [sample for sample, group in experiment.grouping.moved.items() if group == finding.lies_with]
        arguments = (revising.moved, finding.lies_with, [*there, finding.sample])
        st.button("Move it", key=f"move_{key}", on_click=_revise, args=arguments)
    if isinstance(finding, Misplaced | Outlier):
        left_out = (*experiment.grouping.left_out, finding.sample)
        st.button("Leave it out", key=f"leave_{key}", on_click=_set, args=("leave_out", left_out))
    else:
        st.button("Normalise", key=f"normalise_{key}", on_click=_set, args=("normalise", True))


def adjustments(experiment: Experiment) -> None:
    hint = "Tick pairs and batches, and whatever else differs between samples but is no result of their group."
    st.markdown("**Allow for**", help=hint)
    # The others could never be in the model, and a GEO file has dozens of them.
    offers = [offer for offer in experiment.offers if offer.obstacle not in ("constant", "unique")]
    idle = [offer for offer in offers if offer.obstacle and not (offer.is_wanted or offer.is_by_default)]
    if not offers:
        st.caption("Nothing else is known about these samples. For pairs or batches, add a sample sheet on Data.")
    for offer in (offer for offer in offers if offer not in idle):
        with st.container(gap=None):
            take = partial(_revise, revising.adjusted, offer.name)
            forms.tick(_short(offer.name), offer.is_wanted, take, f"adjust_{offer.name}")
            st.caption(f"It {wording.offer_text(offer)}.")
    for reason in dict.fromkeys(map(wording.offer_text, idle)):
        names = [_short(one.name) for one in idle if wording.offer_text(one) == reason]
        st.caption(f"Not on offer: {joined(names)}. {'Each' if len(names) > 1 else 'It'} {reason}.")


def groups(experiment: Experiment) -> None:
    grouping, samples = experiment.grouping, experiment.matrix.samples
    for side, role in enumerate(("case", "control")):
        group = grouping.fitted[side]
        with st.container(horizontal=True, wrap=False):
            rename = partial(_revise, revising.renamed, group)
            forms.text(f"Name of the {role} group", group, rename, f"name_{role}", max_chars=200)
            outside = [sample for sample in samples if grouping.given.get(sample) != group]
            inside = [sample for sample, to in grouping.moved.items() if to == group]
            move = partial(_revise, revising.moved, group)
            forms.several("Move samples into it", outside, inside, move, f"move_{role}", placeholder="None", wrap=True)
    leave_out = partial(_set, "leave_out")
    forms.several("Leave out", samples, grouping.left_out, leave_out, "leave_out", placeholder="None", wrap=True)


def normalising(design: Design) -> None:
    _control(design, "normalise")


def for_the_statistician(experiment: Experiment) -> None:
    design, grouping = experiment.design, experiment.grouping
    with st.grid(columns=2, min_column_width=240):
        _control(design, "test")
        others = [group for group in dict.fromkeys(grouping.group_of.values()) if group not in grouping.fitted[:2]]
        forms.several(
            "Other groups in the model",
            others,
            grouping.fitted[2:],
            partial(_set, "other_groups"),
            "other_groups",
            help="Their samples help to estimate the noise." if others else "The matrix has no other groups.",
            disabled=not others,
            placeholder="None",
        )
