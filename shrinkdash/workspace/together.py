"""The open comparisons, analysed together."""

from dataclasses import replace

from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.measurements import obstacle
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.workspace import Workspace


def left_out(workspace: Workspace) -> dict[str, str]:
    """By name, the open comparisons that cannot join the others, each with the reason."""
    causes = (one.refusal.cause if one.refusal else obstacle(one.source.study) for one in workspace.comparisons)
    return {name: cause for name, cause in zip(workspace.names, causes, strict=True) if cause}


def joining(workspace: Workspace) -> dict[str, Comparison]:
    apart = left_out(workspace)
    return {name: one for name, one in workspace.ready.items() if name not in apart}


def joint_analysis(workspace: Workspace) -> JointAnalysis:
    """Of the comparisons that can join. It is refused if there are fewer than two, or if their genes do not match."""
    sources = {name: one.source for name, one in joining(workspace).items()}
    key = workspace.joint, *((name, source.key) for name, source in sources.items())
    return workspace.cached("joint", key, lambda: JointAnalysis(sources, workspace.joint))


def joint_or_none(workspace: Workspace) -> JointAnalysis | None:
    """For the figures, which leave out what there is not."""
    try:
        return joint_analysis(workspace)
    except Refusal:
        return None


def flip(workspace: Workspace, name: str) -> None:
    """Exchange up and down in the comparison of this name."""
    one = workspace.comparisons[workspace.names.index(name)]
    if one.is_matrix:
        workspace.revise(one, design=one.design.swapped())
    else:
        workspace.revise(one, reading=replace(one.reading, flip=not one.reading.flip))
