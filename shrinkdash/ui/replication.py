"""Which prior replicates, and the plan for a follow-up."""

from functools import partial

import numpy as np
import pyarrow as pa
import streamlit as st

from shrinkdash.analysis import Analysis
from shrinkdash.exports.tables import write_rows
from shrinkdash.figures.replication import replication_curve
from shrinkdash.refusal import Refusal
from shrinkdash.replication.own_samples import ROUNDS, OwnSamples, check_own_samples
from shrinkdash.replication.planning import FEWEST_TO_PLAN_FROM, SIZES, Basis, FollowUp, plan
from shrinkdash.replication.scoring import Score
from shrinkdash.replication.second_study import check_in
from shrinkdash.ui import jobs, shell, tab
from shrinkdash.ui.widgets import DOWNLOAD_ICON, KEEP, download, show_chart, show_refusal, show_rows, written
from shrinkdash.wording import planning, replication

_JOB = "own_samples"
_PLAN_ROWS = 500


def show(analysis: Analysis) -> None:
    parts = {"In your own samples": _own_samples, "In a second study": _second_study}
    if analysis.source.contrast is None:
        parts = dict(reversed(parts.items()))
    parts["Plan a follow-up"] = _follow_up
    st.subheader("Which prior replicates?", anchor=False)
    for part, draw in zip(st.tabs(list(parts), key="replication", on_change="rerun"), parts.values(), strict=True):
        if part.open:
            with part:
                draw(analysis)


def _key(analysis: Analysis) -> tuple[object, ...]:
    return analysis.source.key, analysis.model, analysis.rule


def _score(analysis: Analysis, score: Score, note: str, name: str) -> None:
    st.markdown(f"**{replication.verdict(score)}** {replication.best_estimate(score)}")
    st.caption(note)
    show_rows(replication.score_rows(analysis, score))
    st.caption(replication.table_note(score))
    show_chart(replication_curve(analysis, score, name))


def _second_study(analysis: Analysis) -> None:
    workspace = tab.workspace()
    others = {name: one for name, one in workspace.ready.items() if one is not workspace.current}
    if not others:
        st.markdown("Open a second study of the same question, in other samples, to see how each list holds up in it.")
        st.page_link(shell.page("data"), label="Add it on the Data page", icon=":material/arrow_forward:")
        return
    name = st.selectbox(
        "A study of the same question, in other samples",
        list(others),
        None,
        key=f"second_study_{workspace.current.serial}",
        placeholder="Choose one",
        help="A comparison that shares any samples with this one, such as its controls, is no replication.",
        width=420,
        **KEEP,
    )
    if name is None:
        return
    second, by = others[name].source, workspace.joint.match_by
    try:
        found = workspace.cached(
            "second_study", (_key(analysis), second.key, by), partial(check_in, analysis, second, by)
        )
    except Refusal as refusal:
        show_refusal(refusal)
        return
    if found.is_reversed and not found.sides_are_named:
        st.warning(replication.REVERSED)
    _score(analysis, found.score, replication.second_study_note(analysis, found), "replication")


def _own_samples(analysis: Analysis) -> None:
    if (contrast := analysis.source.contrast) is None:
        st.markdown("This needs the expression matrix: a table of results no longer holds the samples.")
        return
    job = jobs.find(_JOB, _key(analysis))
    if job is None or not job.finished or job.error:
        st.markdown("Make each list from half of your samples and test it in the rest, then try shuffled labels.")
        start = partial(jobs.start, _JOB, _key(analysis), partial(check_own_samples, analysis, contrast, ROUNDS))
        jobs.run_button(job, f"Run {ROUNDS} splits and shuffles", start)
    if job:
        jobs.watch(job, _own_results)


def _own_results(own: OwnSamples) -> None:
    analysis = tab.workspace().analysis()  # Streamlit keeps a fragment's function, which must hold no data
    if own.splits:
        _score(analysis, own.splits, replication.splits_note(own.splits), "split_samples")
    else:
        st.markdown(replication.TOO_FEW_TO_SPLIT)
    st.markdown(f"**{replication.shuffle_verdict(own)}**")
    if own.shuffled:
        show_rows(replication.shuffle_rows(analysis, own))
        st.caption(replication.SHUFFLE_NOTE)


def _basis(analysis: Analysis) -> Basis | None:
    if contrast := analysis.source.contrast:
        return Basis.of(contrast)
    about = "A table of results does not say. If the groups differ in size, give the smaller."
    key = f"samples_now_{tab.workspace().current.serial}"
    now = st.number_input("Samples a group in this study", 1, 1_000_000, None, key=key, help=about, width=220, **KEEP)
    return None if now is None else Basis(now)


def _follow_up(analysis: Analysis) -> None:
    if not analysis.recommended.size:
        st.markdown(planning.NO_GENES)
        return
    with st.container(horizontal=True):
        basis = _basis(analysis)
        is_sound = basis is not None and basis.samples >= FEWEST_TO_PLAN_FROM
        label = "Samples a group in the follow-up"
        samples = st.selectbox(label, SIZES, SIZES.index(10), key="samples", width=220, disabled=not is_sound, **KEEP)
    if basis is None:
        return
    if not is_sound:
        st.markdown(planning.TOO_FEW)
        return
    workspace, listed = tab.workspace(), analysis.recommended.rows
    picks = workspace.current.picks
    rows = np.intersect1d(listed, picks) if picks else listed
    st.caption(planning.which_genes(len(rows), len(picks)))
    if not len(rows):
        return
    follow_up = workspace.cached("follow_up", (_key(analysis), picks, basis), partial(plan, analysis, rows, basis))
    st.markdown(f"**{planning.outlook(analysis, follow_up, samples)}**")
    show_rows(planning.plan_frame(analysis, follow_up.first(_PLAN_ROWS), samples), height=min(36 * len(rows) + 38, 290))
    st.caption(planning.assumptions(basis))
    make = partial(_plan_file, analysis, follow_up, samples)
    download(f"The whole plan ({len(rows):,})", make, "follow_up.csv", "text/csv", icon=DOWNLOAD_ICON)


def _plan_file(analysis: Analysis, follow_up: FollowUp, samples: int) -> bytes:
    return written(write_rows, pa.Table.from_pandas(planning.plan_frame(analysis, follow_up, samples)), "csv")
