"""Charts of one gene, or of a few."""

import re

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import recommended_first
from shrinkdash.analysis.one_gene import BIN_WIDTH, posterior_bins
from shrinkdash.analysis.results import computed_columns
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import shortened
from shrinkdash.figures.chart import GREY, SLATE, Axis, Chart, Guide, Layer, Line, Points
from shrinkdash.figures.named_cells import group_colours, name_ticks
from shrinkdash.figures.volcano import effect_title
from shrinkdash.genes.index import gene_index
from shrinkdash.genes.naming import brief, row_names, take
from shrinkdash.wording.summary import up_means

MOST_INTERVALS = 40
TOP_INTERVALS = 15
_TOP_ROWS = 1500  # enough to hold that many genes


def top_or_chosen(analysis: Analysis, chosen: Ints) -> Ints:
    if (analysis.ranking.places[chosen] >= 0).any():
        return chosen
    return gene_index(analysis.study).without_repeats(recommended_first(analysis)[:_TOP_ROWS])[:TOP_INTERVALS]


def _distinct_names(analysis: Analysis, rows: Ints) -> list[str]:
    """Several probes of one gene are told apart by their ids."""
    names, ids = row_names(analysis.study, rows), take(analysis.study.ids, rows)
    return [
        f"{brief(name, 14)} ({shortened(own, 14)})" if names.count(name) > 1 and own != name else brief(name, 28)
        for name, own in zip(names, ids, strict=True)
    ]


def intervals(analysis: Analysis, rows: Ints) -> Chart:
    """Shrunken effects where most of the genes have an effect, and otherwise shrunken z."""
    ranking, effect = analysis.ranking, analysis.study.effect
    places = np.sort(ranking.places[rows])
    rows = ranking.rows[places[places >= 0][:MOST_INTERVALS]]
    columns = {name: np.asarray(values) for name, values in computed_columns(analysis, rows).items()}
    if effect and np.isfinite(columns["raw_effect"]).mean() > 0.5:
        raw = np.where(np.isinf(columns["raw_effect"]), np.nan, columns["raw_effect"])
        title, suffixes = effect.label, ("effect", "effect_lower", "effect_upper")
    else:
        raw, title, suffixes = columns["z"], "z" if analysis.study.signed else "|z|", ("mean", "lower", "upper")

    heights = -np.arange(len(rows), dtype=float)
    layers: list[Layer] = [Guide("x", 0), Points(raw, heights, SLATE, "Raw", 11, "ring")]
    for index, key in enumerate(analysis.leading_first):
        prior = analysis.fits[key].prior
        mean, lower, upper = (columns[f"{key}_{suffix}"] for suffix in suffixes)
        shift = min(0.26, 0.7 / len(analysis.fits)) * ((len(analysis.fits) - 1) / 2 - index)
        layers.append(Points(mean, heights + shift, prior.colour, prior.label, x_span=(lower, upper)))
    names = _distinct_names(analysis, rows)
    y = Axis("", limits=(0.3 - max(len(rows), 1), 0.7), ticks=list(zip(heights, names, strict=True)))
    note = f"Lines are {100 * analysis.rule.interval:g}% credible intervals."
    if np.isnan(lower).any():
        note += " A gene has none where its standard error is unknown."
    asked = np.count_nonzero(places >= 0)
    omitted = f"The strongest {len(rows)} of {asked:,} are shown." if asked > len(rows) else ""
    x, height = Axis(effect_title(analysis.study, title)), 150 + 26 * len(rows)
    return Chart("intervals", "Shrunken estimates", x, y, layers, (), note, height, omitted, up_means(analysis.study))


def _file_name(kind: str, gene: str, row: int) -> str:
    return f"{kind}_{re.sub('[^A-Za-z0-9]+', '-', gene)[:20].strip('-')}_row_{row + 1}"


def _name(analysis: Analysis, row: int) -> str:
    return brief(row_names(analysis.study, np.array([row]))[0], 40)


def posterior_chart(analysis: Analysis, row: int) -> Chart:
    place, name = int(analysis.ranking.places[row]), _name(analysis, row)
    z = float(analysis.ranking.z[place])
    bins = {key: posterior_bins(analysis.fits[key], z) for key in analysis.leading_first}
    # The spike at zero can be a hundred times the rest, so the chart is scaled to the rest.
    peaks = [(mass / BIN_WIDTH)[np.abs(edges[:-1] + edges[1:]) > 0.7].max(initial=0) for edges, mass in bins.values()]
    top = 1.3 * max(*peaks, 0.1)
    layers: list[Layer] = [Guide("x", z)]
    spikes = []
    for index, (key, (edges, mass)) in enumerate(bins.items()):
        gene, density = analysis.fits[key].subset(np.array([place])), mass / BIN_WIDTH
        colour, label = gene.prior.colour, gene.prior.label
        height = [-0.06 * top * (index + 1)]
        layers += [
            Line((edges[:-1] + edges[1:]) / 2, density, colour, label),
            Points(gene.mean, height, colour, size=8, x_span=gene.interval(analysis.rule.interval)),
        ]
        if density.max() > top:
            spikes.append(f"{label} {mass.max():.0%}")
    note = f"Bars are the mean and {100 * analysis.rule.interval:g}% interval; the dotted line is the observed z."
    if spikes:
        note += f" The spike at zero is cut off. Chance of lying within {BIN_WIDTH / 2:g} of it: {', '.join(spikes)}."
    y = Axis("Posterior density", limits=(-0.06 * top * (len(bins) + 1), top))
    return Chart(
        _file_name("gene", name, row),
        f"What the true z of {name} could be",
        Axis(f"True z (θ) of {name}"),
        y,
        layers,
        note=note,
        height=340,
        direction=up_means(analysis.study),
    )


def samples_chart(analysis: Analysis, row: int) -> Chart | None:
    """None for a table of results, which has no samples."""
    if (experiment := analysis.source.experiment) is None:
        return None
    groups, name = experiment.by_group(row), _name(analysis, row)
    colours = group_colours(list(experiment.groups))
    layers: list[Layer] = []
    for position, (group, (samples, values)) in enumerate(groups.items()):
        if len(known := np.flatnonzero(np.isfinite(values))):
            across = position + np.linspace(-0.2, 0.2, len(known) + 2)[1:-1]
            hover = [f"{samples[at]}: {values[at]:.2f}" for at in known]
            layers += [
                Line([position - 0.3, position + 0.3], [values[known].mean()] * 2, GREY),
                Points(across, values[known], colours[group], size=8, hover=hover),
            ]
    x = Axis("", limits=(-0.6, len(groups) - 0.4), ticks=name_ticks(list(groups)))
    y, note = Axis(f"log2 expression of {name}"), "Lines are the group means."
    return Chart(_file_name("samples", name, row), f"{name} in each sample", x, y, layers, note=note, height=320)
