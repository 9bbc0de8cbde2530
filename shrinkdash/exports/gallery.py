"""Every chart of an analysis, for the report and as files."""

from collections.abc import Callable

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.figures import comparison, genes
from shrinkdash.figures.chart import Chart
from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.figures.printed import chart_files
from shrinkdash.figures.volcano import PRINT, Medium, Volcano
from shrinkdash.workspace.output import Output

_MOST_GENE_CHARTS = 20


def result_charts(analysis: Analysis, output: Output, medium: Medium = PRINT) -> list[Chart]:
    chosen = output.chosen_rows(analysis)
    charts = [
        Volcano(analysis.ranking, medium).chart(analysis, output.label_top, chosen),
        genes.intervals(analysis, genes.top_or_chosen(analysis, chosen)),
        comparison.posterior_means(analysis),
        comparison.coefficients(analysis),
        comparison.list_size_against_fdr(analysis),
        comparison.fitted_distributions(analysis, list(analysis.fits.values())),
        *comparison.tau_posteriors(analysis),
    ]
    for row in chosen[analysis.ranking.places[chosen] >= 0][:_MOST_GENE_CHARTS]:
        charts += genes.gene_charts(analysis, int(row))
    return charts


def figure_files(analysis: Analysis, output: Output) -> dict[str, Callable[[], bytes]]:
    charts = [*result_charts(analysis, output), *(chart for chart, _ in diagnostic_charts(analysis.ranking))]
    return chart_files(charts)
