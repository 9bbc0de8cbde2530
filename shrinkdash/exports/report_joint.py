"""The report's section on several comparisons."""

import math

import pandas as pd

from shrinkdash.common.text import probability
from shrinkdash.exports.document import Figure, Methods, Part, Rows, Text
from shrinkdash.figures.joint import joint_charts
from shrinkdash.figures.volcano import REPORT
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.refusal import Refusal
from shrinkdash.wording import joint as wording
from shrinkdash.wording import joint_tables
from shrinkdash.wording.report import comparison_rows
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.together import joint_analysis, left_out

_PATTERNS_PRINTED, _GENES_PRINTED = 12, 20
_MOST_COLUMNS = 4  # of comparisons; more do not fit across a page


def several_comparisons(workspace: Workspace) -> tuple[list[Part], list[Methods]]:
    alone: list[Part] = [Rows(pd.DataFrame(comparison_rows(workspace)), "Each comparison on its own.")]
    alone += [Text(f"{name} is left out below. {cause}", "caution") for name, cause in left_out(workspace).items()]
    try:
        joint = joint_analysis(workspace)
    except Refusal as refusal:
        return [*alone, Text(refusal.cause)], []
    heading, detail = wording.answer(joint)
    parts: list[Part] = [
        Text(heading, "lead"),
        Text(" ".join([detail, wording.matching(joint), wording.scale_note(joint)])),
        *(Text(wording.opposite_signs(joint, pair), "caution") for pair in joint.opposite_signs),
        _patterns(joint),
        *map(Figure, joint_charts(joint, REPORT)),
        _genes(joint),
    ]
    return [*alone, *parts], [wording.methods(joint)]


def _patterns(joint: JointAnalysis) -> Rows:
    table = pd.DataFrame(joint_tables.pattern_rows(joint)[:_PATTERNS_PRINTED])
    if len(table):
        table["Count"] = table["Count"].map("{:,}".format)
    if len(names := joint_tables.headings(joint)) > _MOST_COLUMNS and len(table):
        table = table.drop(columns=names).assign(Pattern=table[names].map(lambda call: call[0]).agg(" ".join, axis=1))
    return Rows(table, f"The commonest patterns. {wording.directions(joint)}")


def _genes(joint: JointAnalysis) -> Rows:
    table, names = joint_tables.gene_frame(joint, joint.result.found[:_GENES_PRINTED]), joint_tables.headings(joint)
    rate = joint_tables.FDR_OF_DIFFERENCE
    table[rate] = table[rate].map(lambda q: probability(math.log10(max(q, 1e-300))), "ignore")
    if len(names) > _MOST_COLUMNS:
        return Rows(table.drop(columns=names), "The leading genes: ↑ up, ↓ down, ? unclear, – not tested, in order.")
    table[names] = table[names].map("{:.2f}".format, "ignore")
    return Rows(table, f"The leading genes. {joint_tables.gene_frame_key(joint)}")
