"""The charts of a workspace, for the report and as files."""

from collections.abc import Callable
from dataclasses import replace

from shrinkdash.analysis import Analysis
from shrinkdash.common.arrays import Ints
from shrinkdash.figures import comparison, genes, samples
from shrinkdash.figures.chart import Chart
from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.figures.printed import chart_files
from shrinkdash.figures.volcano import PRINT, Medium, Volcano
from shrinkdash.genes.index import gene_index
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.gene_sets import enrichments, gene_set_rows

APART = "statistician"  # the folder of the charts that a paper does not use
MOST_GENE_CHARTS = 20


def result_charts(workspace: Workspace, medium: Medium = PRINT) -> list[Chart]:
    analysis, output = workspace.analysis(), workspace.output
    chosen = output.chosen_rows(analysis)
    volcano = Volcano(analysis.ranking, medium).chart(
        analysis, output.label_top, chosen, gene_set_rows(workspace), tiers=output.tiers, gene_set=output.gene_set or ""
    )
    of_chosen = samples.gene_heatmap(analysis, chosen) if len(_drawn_genes(workspace)) > 1 else None
    heatmaps = [samples.gene_heatmap(analysis), of_chosen and replace(of_chosen, name="heatmap_ticked")]
    intervals = genes.intervals(analysis, genes.top_or_chosen(analysis, chosen))
    return list(filter(None, [volcano, *heatmaps, intervals, comparison.posterior_means(analysis)]))


def _drawn_genes(workspace: Workspace) -> Ints:
    """The chosen genes that were tested, each by its strongest row."""
    analysis = workspace.analysis()
    rows = analysis.ranking.strongest_first(workspace.output.chosen_rows(analysis))
    return gene_index(analysis.study).without_repeats(rows[analysis.ranking.places[rows] >= 0])[:MOST_GENE_CHARTS]


def chosen_genes_samples(workspace: Workspace) -> list[Chart]:
    return list(filter(None, (genes.samples_chart(workspace.analysis(), int(row)) for row in _drawn_genes(workspace))))


def chosen_genes_posteriors(workspace: Workspace) -> list[Chart]:
    return [genes.posterior_chart(workspace.analysis(), int(row)) for row in _drawn_genes(workspace)]


def gene_set_charts(workspace: Workspace) -> list[Chart]:
    if workspace.gene_sets is None:
        return []
    from shrinkdash.figures.gene_sets import leading_sets, sets_by_comparison  # scipy.sparse is slow to import

    results = {name: one for name, one in enrichments(workspace).items() if not isinstance(one, Refusal)}
    current = results.get(workspace.names[workspace.position])
    return list(filter(None, [leading_sets(current) if current else None, sets_by_comparison(results)]))


def _joint_charts(workspace: Workspace) -> list[Chart]:
    if len(workspace.comparisons) < 2:
        return []
    from shrinkdash.figures.joint import joint_charts  # one comparison needs none of what these import
    from shrinkdash.workspace.together import joint_or_none

    joint = joint_or_none(workspace)
    return joint_charts(joint) if joint else []


def prior_charts(analysis: Analysis) -> list[Chart]:
    return [
        comparison.coefficients(analysis),
        comparison.list_size_against_fdr(analysis),
        comparison.fitted_distributions(analysis, list(analysis.fits.values())),
        *comparison.tau_posteriors(analysis),
    ]


def paper_charts(workspace: Workspace) -> list[Chart]:
    experiment = workspace.analysis().source.experiment
    return [
        *result_charts(workspace),
        *(samples.sample_charts(experiment) if experiment else ()),
        *chosen_genes_samples(workspace),
        *gene_set_charts(workspace),
        *_joint_charts(workspace),
    ]


def statisticians_charts(workspace: Workspace) -> list[Chart]:
    analysis = workspace.analysis()
    diagnostics = [chart for chart, _ in diagnostic_charts(analysis.ranking)]
    return [*prior_charts(analysis), *diagnostics, *chosen_genes_posteriors(workspace)]


def figure_files(workspace: Workspace) -> dict[str, Callable[[], bytes]]:
    """By relative path, with "/" after a folder."""
    apart = [replace(chart, name=f"{APART}/{chart.name}") for chart in statisticians_charts(workspace)]
    return chart_files([*paper_charts(workspace), *apart])
