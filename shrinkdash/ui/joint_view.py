"""The parts of the page of several comparisons."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import counted, shortened
from shrinkdash.exports.joint import write_joint
from shrinkdash.exports.tables import FORMATS
from shrinkdash.figures import joint as figures
from shrinkdash.figures.volcano import PRINT
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.table import VERDICTS
from shrinkdash.joint.verdicts import Verdict
from shrinkdash.ui import forms, tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.ui.widgets import DOWNLOAD_ICON, download, show_chart, show_rows, written
from shrinkdash.wording import joint as wording
from shrinkdash.wording import joint_tables as tables
from shrinkdash.workspace.together import flip

_MOST_ROWS = 20_000
_MOST_WARNINGS = 3
_ROW_HEIGHT = 28
_PATTERNS_IN_VIEW = 5
_ALL = "ALL"

Made = TypeVar("Made")


def _kept(name: str, joint: JointAnalysis, key: Any, make: Callable[[], Made]) -> Made:
    return tab.workspace().cached(f"joint {name}", (joint.serial, key), make)


def _flip(name: str) -> None:
    flip(tab.workspace(), name)


def opposite_signs(joint: JointAnalysis) -> None:
    for number, finding in enumerate(joint.opposite_signs[:_MOST_WARNINGS]):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.warning(as_markdown(wording.opposite_signs(joint, finding)), width="stretch")
            for name in (joint.names[finding.first], joint.names[finding.second]):
                key = f"flip_{number}_{joint.names.index(name)}"
                st.button(as_markdown(f"Flip {shortened(name, 24)}"), key, on_click=partial(_flip, name))


def chosen_genes(joint: JointAnalysis) -> Ints:
    """Those of the verdict that she chose, or of the patterns that she ticked."""
    result = joint.result
    heading, detail = wording.answer(joint)
    st.subheader(heading, anchor=False)
    if not len(result.found):
        st.markdown(detail)
        return result.found
    labels = {_ALL: f"All found ({len(result.found):,})"}
    labels |= {one.name: f"{VERDICTS[one].capitalize()} ({result.counts[one]:,})" for one in wording.MEANINGS}
    with st.container(gap="xsmall"):
        look: Any = {"required": True, "label_visibility": "collapsed", "key": f"verdict_{joint.serial}"}
        chosen = st.segmented_control("Show", labels, default=_ALL, format_func=labels.__getitem__, **look)
        verdict = None if chosen in (None, _ALL) else Verdict[str(chosen)]
        st.caption(wording.HOW_TO_FILTER if verdict is None else wording.MEANINGS[verdict])
        patterns = result.patterns_with(verdict)
        ticked = _ticked_patterns(joint, verdict) if patterns else ()
    return _kept(
        "genes", joint, (verdict, ticked), partial(result.genes_in, [patterns[at] for at in ticked] or patterns)
    )


def _ticked_patterns(joint: JointAnalysis, verdict: Verdict | None) -> tuple[int, ...]:
    rows = _kept("patterns", joint, verdict, lambda: pd.DataFrame(tables.pattern_rows(joint, verdict)))
    event = show_rows(
        rows,
        key=f"patterns_{joint.serial}_{verdict}",  # other tables have other patterns in those places
        on_select="rerun",
        row_height=_ROW_HEIGHT,
        height=_ROW_HEIGHT * min(len(rows), _PATTERNS_IN_VIEW) + 37,
        column_config={"Count": st.column_config.NumberColumn(format="localized", alignment="left")},
    )
    return tuple(sorted(event.selection.rows))


def scatter(joint: JointAnalysis) -> None:
    pair, names = (0, 1), dict(enumerate(joint.names))
    if len(names) > 2:
        with st.container(horizontal=True, width=680):
            first = st.selectbox("Across", names, 0, names.__getitem__)
            pair = (first, st.selectbox("Up the side", [at for at in names if at != first], 0, names.__getitem__))
    make = partial(figures.one_against_another, joint, *pair)
    with st.container(width=680):
        show_chart(_kept("scatter", joint, pair, make), for_print=partial(make, PRINT), key="joint_scatter", of="study")


def gene_table(joint: JointAnalysis, genes: Ints) -> None:
    if len(genes):
        frame = _kept("table", joint, genes.tobytes(), partial(tables.gene_frame, joint, genes[:_MOST_ROWS]))
        looks = {name: st.column_config.NumberColumn(format="%.2f") for name in tables.headings(joint)}
        looks[tables.FDR_OF_DIFFERENCE] = st.column_config.NumberColumn(format="%.2g")
        show_rows(frame, column_config=looks, row_height=_ROW_HEIGHT, height=_ROW_HEIGHT * min(len(frame), 12) + 37)
        cut = f" Only the first {_MOST_ROWS:,} are here to sort; the download has all." * (len(genes) > _MOST_ROWS)
        st.caption(as_markdown(f"{tables.gene_frame_key(joint)}{cut} {wording.directions(joint)}"))
    offers = {
        "joint_listed.csv": (f"These {counted(len(genes), joint.unit)}", genes),
        "joint_all.csv": (f"All {len(joint.match.names):,}", None),
        "joint_all.xlsx": ("All, for Excel", None),
    }
    with st.container(horizontal=True):
        for ending, (label, some) in offers.items():
            if some is None or len(some):
                kind, look = ending.rpartition(".")[2], "secondary" if some is None else "primary"
                make = partial(written, write_joint, joint, kind, some)
                download(label, make, ending, FORMATS[kind], of="study", icon=DOWNLOAD_ICON, type=look)


def heatmap(joint: JointAnalysis, genes: Ints) -> None:
    if len(genes):
        with st.container(width=360 + 110 * len(joint.names)):
            show_chart(_kept("heatmap", joint, genes.tobytes(), partial(figures.heatmap, joint, genes)), of="study")
    else:
        st.info("There are no genes here to draw.")


def settings(joint: JointAnalysis | None) -> None:
    forms.shared("joint", "match_by")
    forms.shared("joint", "independent", idle=wording.no_estimate(joint) if joint else "")


def details(joint: JointAnalysis) -> None:
    st.caption("The correlation of the noise")
    show_rows(tables.correlation_rows(joint), width="content")
    st.markdown(as_markdown(wording.methods(joint)[0]))
