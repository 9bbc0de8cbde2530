"""One gene of the current comparison, in every comparison that is open."""

from shrinkdash.analysis import Analysis
from shrinkdash.genes.matching import match_genes
from shrinkdash.workspace.workspace import Workspace


def same_gene(workspace: Workspace, row: int) -> dict[str, tuple[Analysis, int]]:
    """By comparison, its analysis and the gene's strongest row there, or −1. The current one keeps `row`."""
    ready, by = workspace.ready, workspace.joint.match_by
    if len(ready) < 2:
        return {}
    sources = [one.source for one in ready.values()]
    key = by, *(source.key for source in sources)
    match = workspace.cached("match", key, lambda: match_genes([source.study for source in sources], by))
    own = [one.serial for one in ready.values()].index(workspace.current.serial)
    gene = match.gene_of(own, row)
    rows = [-1] * len(ready) if gene is None else match.rows[gene].tolist()
    rows[own] = row
    return {name: (workspace.analysis(one), at) for (name, one), at in zip(ready.items(), rows, strict=True)}
