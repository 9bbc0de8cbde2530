"""The workspace's gene sets against its comparisons. Each step is kept until what it rests on changes."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from shrinkdash.common.arrays import Ints
from shrinkdash.enrichment.gmt import GeneSets, read_gmt
from shrinkdash.enrichment.overlap import Overlap, overlap
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.comparison import Comparison
from shrinkdash.workspace.input_file import InputFile
from shrinkdash.workspace.workspace import Workspace

if TYPE_CHECKING:
    from shrinkdash.enrichment.description import Enrichment


def _read(workspace: Workspace, file: InputFile | None) -> GeneSets:
    if file is None:
        raise Refusal("There are no gene sets.", setting="gene_sets", flags="Give a GMT file with --gene-sets.")
    return workspace.cached("gene sets", file, lambda: read_gmt(file.content, file.name))


def use_gene_sets(workspace: Workspace, file: InputFile | None) -> None:
    """A file that cannot be read changes nothing."""
    if file is not None:
        _read(workspace, file)
    workspace.gene_sets, workspace.output = file, replace(workspace.output, gene_set=None)


def _overlap(workspace: Workspace, comparison: Comparison) -> Overlap:
    sets, study = _read(workspace, workspace.gene_sets), comparison.ranking.study
    return workspace.cached(f"genes in sets {comparison.serial}", (sets, study), lambda: overlap(sets, study))


def enrichment(workspace: Workspace, comparison: Comparison | None = None) -> "Enrichment":
    """Of the current comparison, or the one given. A Refusal says why there is no result."""
    from shrinkdash.enrichment.description import Enrichment  # scipy.sparse is slow to import
    from shrinkdash.enrichment.standing import stand

    comparison = comparison or workspace.current
    shared, analysis = _overlap(workspace, comparison), workspace.analysis(comparison)
    ranking, contrast, serial = analysis.ranking, analysis.source.contrast, comparison.serial
    standing = workspace.cached(f"sets' standing {serial}", (shared, ranking), lambda: stand(shared, ranking, contrast))
    return workspace.cached(f"enrichment {serial}", (standing, analysis), lambda: Enrichment(standing, analysis))


def enrichments(workspace: Workspace) -> dict[str, "Enrichment | Refusal"]:
    """By name, for every comparison that can be fitted: its result, or why it has none."""
    results: dict[str, Enrichment | Refusal] = {}
    for name, comparison in workspace.ready.items():
        try:
            results[name] = enrichment(workspace, comparison)
        except Refusal as refusal:
            results[name] = refusal.bare()
    return results


def gene_set_rows(workspace: Workspace) -> Ints | None:
    """The current comparison's rows in the chosen set, which may be none. None when no set is chosen."""
    if (name := workspace.output.gene_set) is None:
        return None
    _read(workspace, workspace.gene_sets).members_of(name)  # a mistyped name is refused
    try:
        return _overlap(workspace, workspace.current).rows_in(name)
    except Refusal:  # this comparison names its genes in another way
        return np.empty(0, np.intp)
