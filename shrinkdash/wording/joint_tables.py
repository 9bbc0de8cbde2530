"""The joint analysis's tables, as people read them."""

from typing import Any

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import shortened
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.table import CALLS, VERDICTS
from shrinkdash.joint.verdicts import RATE, Call, Verdict

FDR_OF_DIFFERENCE = "FDR of a difference"
COLUMN_KEY = {
    "id": "The id or gene symbol by which the comparisons were matched.",
    "differs": f"Whether difference_q is at most {RATE:.0%}. False is no proof that they are alike.",
    "verdict": "differs; shared (one direction in all that tested it); cannot tell; nothing found; not tested.",
    "call_NAME": f"up, down, cannot tell or not tested. A call needs both lfsr and change_q under {RATE:.0%}.",
    "effect_NAME, raw_effect_NAME": "The jointly shrunken effect, and the measured one, on the comparisons' one scale.",
    "difference_of, difference": "The two comparisons that differ most surely, and the difference of their effects.",
    "difference_statistic": "That difference over its standard error: t within one matrix, and otherwise z.",
    "difference_p, difference_q": "Its p, times the gene's number of pairs, and Benjamini–Hochberg's q over genes.",
    "change_p, change_q": "The test that the gene changes in any comparison, and its q.",
    "z_NAME": "The z-score that was fitted.",
    "mean_NAME, sd_NAME, lfsr_NAME": "Its posterior mean, standard deviation and local false sign rate.",
    "id_NAME": "When genes are matched by symbol, the id of the row that stands for the gene.",
}
_MARKS = {Call.UP: "↑", Call.DOWN: "↓", Call.CANNOT_TELL: "?", Call.NOT_TESTED: "–"}
_NAME_LENGTH = 30


def headings(joint: JointAnalysis) -> list[str]:
    """Numbered, so that none can repeat another's or one of ours."""
    return [f"{at + 1}. {shortened(name, _NAME_LENGTH)}" for at, name in enumerate(joint.names)]


def pattern_rows(joint: JointAnalysis, verdict: Verdict | None = None) -> list[dict[str, Any]]:
    """A row for each of `joint.result.patterns_with(verdict)`."""
    cells = {call: f"{_MARKS[call]} {CALLS[call]}" for call in Call} | {Call.CANNOT_TELL: "? unclear"}
    names = headings(joint)
    return [
        {"Verdict": VERDICTS[pattern.verdict].capitalize(), "Count": len(pattern.genes)}
        | {name: cells[call] for name, call in zip(names, pattern.calls, strict=True)}
        for pattern in joint.result.patterns_with(verdict)
    ]


def gene_frame(joint: JointAnalysis, genes: Ints) -> pd.DataFrame:
    """Numbers stay numbers, so that they sort."""
    result = joint.result
    columns: dict[str, Any] = {"Gene": [shortened(label, 40) for label in joint.labels(genes)]}
    if joint.symbols is not None:
        columns["Id"] = joint.match.names.take(genes).to_pylist()
    columns["Verdict"] = np.array([word.capitalize() for word in VERDICTS.values()])[result.verdicts[genes]]
    columns["Pattern"] = list(map(" ".join, np.array(list(_MARKS.values()))[result.calls[genes]].tolist()))
    columns |= dict(zip(headings(joint), result.effects[genes].T.round(2), strict=True))
    return pd.DataFrame(columns | {FDR_OF_DIFFERENCE: result.difference_q[genes]})


def gene_frame_key(joint: JointAnalysis) -> str:
    return (
        f"Under each comparison is its shrunken {joint.measured.effect_label}. The pattern has a mark for each: "
        "↑ up, ↓ down, ? unclear, – not tested."
    )


def correlation_rows(joint: JointAnalysis) -> list[dict[str, str]]:
    names = headings(joint)
    return [
        {"Comparison": name} | {other: f"{value:.2f}" for other, value in zip(names, values, strict=True)}
        for name, values in zip(names, joint.result.noise.correlation, strict=True)
    ]
