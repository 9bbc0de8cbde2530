"""What a follow-up experiment can expect."""

import math

import numpy as np
import pandas as pd

from shrinkdash.analysis import Analysis
from shrinkdash.common.text import counted
from shrinkdash.genes.naming import row_names, take
from shrinkdash.replication.chances import LEVEL
from shrinkdash.replication.planning import FEWEST_TO_PLAN_FROM, SIZES, TARGET, Basis, FollowUp

TOO_FEW = (
    f"No plan is offered from fewer than {FEWEST_TO_PLAN_FROM} samples a group. In trials on real studies that small, "
    "far fewer genes replicated than predicted."
)
NO_GENES = "A plan is made for recommended genes, and there are none."


def which_genes(planned: int, ticked: int) -> str:
    if not ticked:
        return "For the recommended list. Tick genes on the Genes page to plan for those alone."
    said = f"For the genes that you ticked ({planned:,})."
    if ticked > planned:
        said += f" Those that are not recommended ({ticked - planned:,}) are left out: their chances would be too high."
    return said


def outlook(analysis: Analysis, follow_up: FollowUp, samples: int) -> str:
    chances, needed = follow_up.at(samples), follow_up.needed_for_list
    if len(chances) == 1:
        said, goal = f"its chance to replicate is {chances[0]:.0%}", f"A chance of {TARGET:.0%}"
    else:
        genes = counted(len(chances), analysis.ranking.unit)
        said = f"about {chances.sum():,.0f} of these {genes} should replicate ({chances.mean():.0%})"
        goal = f"Reaching {TARGET:.0%}"
    return f"With {samples} samples a group, {said}. {goal} takes {needed or f'more than {SIZES[-1]}'} a group."


def assumptions(basis: Basis) -> str:
    test = "paired t-test" if basis.is_paired else "t-test"
    return (
        f"To replicate is to change the same way with p under {LEVEL} in a {test}, in samples as variable as yours. "
        "In held-out samples of four real comparisons, such chances were about right on average, but at times far too "
        "high in two of them. Take the sample sizes as a rough guide."
    )


def plan_frame(analysis: Analysis, follow_up: FollowUp, samples: int) -> pd.DataFrame:
    study, rows = analysis.study, follow_up.rows
    columns: dict[str, object] = {"Gene": row_names(study, rows)}
    if study.symbols is not None:
        columns["Id"] = take(study.ids, rows).tolist()
    columns[f"Chance with {samples} a group (%)"] = np.round(100 * follow_up.at(samples)).astype(int)
    needed = [f"over {SIZES[-1]}" if math.isinf(size) else f"{size:.0f}" for size in follow_up.needed]
    return pd.DataFrame(columns | {f"Samples a group for {TARGET:.0%}": needed})
