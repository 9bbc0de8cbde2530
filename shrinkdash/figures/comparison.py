"""Charts that set the priors side by side."""

import math
from dataclasses import replace

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.recommended import RECOMMENDED
from shrinkdash.common.arrays import Floats, log_spaced
from shrinkdash.figures.chart import GREY, SLATE, Axis, Bars, Chart, Guide, Layer, Line, Points
from shrinkdash.figures.volcano import hover_texts
from shrinkdash.model.fitting import Fit
from shrinkdash.model.posterior import normal_density

_OBSERVED = "Strength of evidence (|z|; 2 is about p = 0.05)"
_CURVE_POINTS = 241
_MOST_MARKED = 150
_FURTHEST_Z = 12.0  # beyond it, every prior leaves z nearly as it is
_RATE_TICKS = [(0.0001, "0.01%"), (0.001, "0.1%"), (0.01, "1%"), (0.05, "5%"), (0.2, "20%"), (1.0, "100%")]


def _sizes(analysis: Analysis) -> Floats:
    """Values of |z| that show every cut-off, and the genes as far as is useful."""
    cut_offs = [one.cut_off + 1 for one in analysis.lists.values() if math.isfinite(one.cut_off)]
    return np.linspace(0, max(min(abs(analysis.ranking.z[0]), _FURTHEST_Z) + 0.3, *cut_offs, 4), _CURVE_POINTS)


def posterior_means(analysis: Analysis) -> Chart:
    ranking, sizes = analysis.ranking, _sizes(analysis)
    beyond = ranking.count_above(sizes[-1])
    layers: list[Layer] = [Line(sizes[[0, -1]], sizes[[0, -1]], GREY, "No shrinkage", "dash", 1.2)]
    thinned = False
    # The broadest goes first, so that it cannot cover a stricter prior's genes.
    for gene_list in sorted(analysis.lists.values(), key=lambda one: -one.passing):
        fit = analysis.fits[gene_list.key]
        places = gene_list.places[gene_list.places >= beyond]
        if len(places) > _MOST_MARKED:
            steps = (np.abs(ranking.z[places]) * (_MOST_MARKED / sizes[-1])).astype(np.intp)
            places, thinned = places[np.flatnonzero(np.diff(steps, prepend=-1))], True
        genes = fit.subset(places)
        layers += [
            Line(sizes, fit.at(sizes).mean, gene_list.colour, gene_list.label),
            Points(np.abs(genes.z), np.abs(genes.mean), gene_list.colour, hover=hover_texts(ranking, places)),
        ]
    note = "Dots are selected genes" + (", thinned where they overlap." if thinned else ".")
    if beyond:
        note += f" Beyond the right edge: {beyond:,}."
    x, y = Axis(_OBSERVED, limits=(0, sizes[-1])), Axis("After shrinkage (|z|)")
    return Chart("posterior_means", "How far each gene is shrunk", x, y, layers, note=note)


def coefficients(analysis: Analysis) -> Chart:
    sizes = _sizes(analysis)
    layers: list[Layer] = [Guide("y", analysis.rule.coefficient)]
    for key, fit in analysis.fits.items():
        layers.append(Line(sizes, fit.at(sizes).coefficient, fit.prior.colour, fit.prior.label))
        if math.isfinite(cut_off := analysis.lists[key].cut_off):
            layers.append(Guide("x", cut_off, fit.prior.colour))
    x, y = (
        Axis(_OBSERVED, limits=(0, sizes[-1])),
        Axis("Share kept (shrinkage coefficient)", limits=(-0.02, 1.02)),
    )
    note = "Upright dotted lines show where each prior's list stops."
    return Chart("coefficients", "How much of each effect is kept", x, y, layers, note=note)


def length_axis(ranking: Ranking) -> Axis:
    powers = [(10.0**power, f"{10**power:,}") for power in range(len(str(ranking.used)))]
    return Axis(f"{ranking.unit.capitalize()}s in the list", log=True, ticks=powers)


def list_marks(marks: list[tuple[GeneList, float, float]]) -> list[Layer]:
    """A dot for each list at its x and y, and a ring for the recommended. Later ones are smaller, so that all show."""
    layers: list[Layer] = []
    for later, (one, x, y) in enumerate(reversed(marks)):
        dot = Points([x], [y], one.colour, one.label, 8 + 2 * later)
        is_ring = one.key == RECOMMENDED
        layers.insert(0, replace(dot, colour=SLATE, size=dot.size + 6, marker="ring") if is_ring else dot)
    return layers


def list_size_against_fdr(analysis: Analysis) -> Chart:
    ranking, least = analysis.ranking, _RATE_TICKS[0][0]
    sizes = log_spaced(ranking.used, 300)
    layers: list[Layer] = [
        Line(sizes, np.maximum(ranking.q[sizes - 1], least), SLATE, width=1.5),
        Guide("y", analysis.rule.recommended_fdr),
    ]
    lists = (analysis.recommended, *analysis.all_lists)
    layers += list_marks([(one, one.passing, max(one.fdr, least)) for one in lists if one.fdr is not None])
    note = "The line is each gene's own FDR, and a list's dot is the rate at its cut-off."
    if ranking.q[0] < least:
        note += " Rates under 0.01% are drawn at 0.01%."
    if analysis.recommended.is_filtered:
        note += " Sizes are before the fold-change filter."
    y = Axis(
        "Estimated false discovery rate", log=True, limits=(max(ranking.q[0] / 5, least) / 1.5, 1.2), ticks=_RATE_TICKS
    )
    return Chart("list_size", "A longer list holds more false discoveries", length_axis(ranking), y, layers, note=note)


def fitted_distributions(analysis: Analysis, fits: list[Fit]) -> Chart:
    ranking, signed = analysis.ranking, analysis.study.signed
    edge = float(np.clip(np.ceil(abs(ranking.z[0])), 5, 20))
    edges = np.linspace(-edge if signed else 0, edge, 81)
    counts = np.histogram(ranking.z if signed else np.abs(ranking.z), edges)[0].astype(float)
    z = np.linspace(edges[0], edge, _CURVE_POINTS)
    per_density = analysis.study.total_tests * (edges[1] - edges[0]) * (1 if signed else 2)
    chance = per_density * normal_density(z)
    layers: list[Layer] = [Bars(edges, counts, GREY, "Observed"), Line(z, chance, SLATE, "Chance alone", "dash", 2.5)]
    layers += [Line(z, per_density * np.exp(fit.at(z).log_marginal), fit.prior.colour, fit.prior.label) for fit in fits]
    note = "The counts are on a log scale, so that the tails show."
    if beyond := ranking.count_above(edge):
        note += f" Beyond the edges: {beyond:,}."
    top = 2 * max(counts.max(), chance.max(), 1)
    powers = [(10.0**power, f"{10**power:,g}") for power in range(-1, len(str(int(top))))]
    y = Axis("Tests in each bin", log=True, limits=(0.03, top), ticks=powers)
    x = Axis("z" if signed else "|z|")
    return Chart("fitted_distributions", "How each prior fits your z-scores", x, y, layers, note=note, height=420)


def tau_posteriors(analysis: Analysis) -> list[Chart]:
    """One chart for each prior that has a spread of τ. Their scales can differ by dozens of orders."""
    charts = []
    for key, fit in analysis.fits.items():
        if fit.tau and not fit.tau.is_single:
            log_tau, density = fit.tau.density
            shown = density > 1e-4 * density.max()
            line = Line(log_tau[shown] / math.log(10), density[shown] * math.log(10), fit.prior.colour)
            title = f"{fit.prior.label}: posterior of τ"
            charts.append(Chart(f"tau_{key}", title, Axis("log10 τ"), Axis("Density"), [line], height=260))
    return charts
