"""A matrix's samples: how they lie among each other, their distributions, and a heatmap of some genes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.text import counted, shortened
from shrinkdash.expression import Experiment
from shrinkdash.expression.covariates import Covariate
from shrinkdash.expression.sample_checks import UnequalDistributions
from shrinkdash.figures.chart import FAINT, Axis, Boxes, Chart, Label, Layer, Line, Points
from shrinkdash.figures.named_cells import group_colours, heatmap_chart, name_ticks
from shrinkdash.figures.placing import place_labels
from shrinkdash.genes.index import gene_index
from shrinkdash.genes.naming import row_names
from shrinkdash.wording.summary import up_means

MOST_GENES = 40

_MOST_IN_LEGEND = 12
_MOST_JOINED = 40
_NAME_LENGTH = 28
_LETTER = (0.016, 0.07)  # a label's letter, as shares of the chart's width and height


def _in_groups(experiment: Experiment) -> Ints:
    return np.concatenate(list(experiment.groups.values()))


def _hover(experiment: Experiment, columns: Ints) -> list[str]:
    told = [one for one in experiment.annotations.values() if one in experiment.wanted or one.name == "title"]
    return [
        "\n".join([experiment.samples[at], experiment.labels[at], *(f"{one.name}: {one.labels[at]}" for one in told)])
        for at in columns
    ]


def _classes(covariate: Covariate) -> dict[str, Ints]:
    """Its samples by value, or by thirds where it is a number with many values."""
    labels, numbers = np.array([name or "unknown" for name in covariate.labels], object), covariate.numbers
    order = labels if numbers is None else numbers
    if numbers is not None and len(set(labels)) > 5:
        third = np.searchsorted(np.nanquantile(numbers, [1 / 3, 2 / 3]), numbers)
        for members in ((third == part) & ~np.isnan(numbers) for part in np.unique(third[~np.isnan(numbers)])):
            labels[members] = f"{numbers[members].min():g} to {numbers[members].max():g}"
    return {name: np.flatnonzero(labels == name) for name in dict.fromkeys(labels[np.argsort(order)])}


def components_chart(experiment: Experiment, colour_by: str | None = None) -> Chart:
    """Coloured by group, or by one of the experiment's annotations."""
    components = experiment.checks.components
    x, y = components.scores.T
    notes = [
        f"Samples that lie close are alike, in the {components.rows:,} rows that vary most (principal components)."
    ]
    layers: list[Layer] = []
    individuals = next((one for one in experiment.wanted if one.kind == "individual"), None)
    if individuals and 0 < (levels := individuals.levels).max() < min(_MOST_JOINED, len(levels) - 1):
        layers += [Line(x[levels == one], y[levels == one], FAINT, width=1) for one in np.unique(levels)]
        notes.append(f"Lines join samples with the same {individuals.name}.")

    classes = _classes(experiment.annotations[colour_by]) if colour_by else experiment.groups
    is_case = np.array(experiment.labels) == experiment.case
    for (name, members), colour in zip(classes.items(), group_colours(list(classes)).values(), strict=True):
        legend = shortened(name, _NAME_LENGTH) if len(classes) <= _MOST_IN_LEGEND else ""
        for columns in filter(len, (members[~is_case[members]], members[is_case[members]])):
            marker: Literal["diamond", "dot"] = "diamond" if is_case[columns[0]] else "dot"
            layers.append(Points(x[columns], y[columns], colour, legend, 11, marker, _hover(experiment, columns)))
            legend = ""
    if colour_by:
        notes.append(f"Colours show {colour_by}; diamonds are {experiment.case}.")

    low, span = components.scores.min(axis=0), np.ptp(components.scores, axis=0).clip(1e-6)
    low, span = low - 0.12 * span, 1.24 * span
    across, up = (
        Axis(f"Component {at + 1} ({share:.0%} of the variation)", limits=(low[at], low[at] + span[at]))
        for at, share in enumerate(components.shares)
    )
    labels = _doubted(experiment, low, span)
    return Chart("samples_pca", "How alike the samples are", across, up, layers, labels, " ".join(notes))


def _doubted(experiment: Experiment, low: Floats, span: Floats) -> list[Label]:
    checks = experiment.checks
    samples = [one.sample for one in checks.findings if not isinstance(one, UnequalDistributions)][:_MOST_IN_LEGEND]
    names = [shortened(sample, _NAME_LENGTH) for sample in samples]
    columns, scores = list(map(experiment.samples.index, samples)), checks.components.scores
    crowd = (scores - low) / span
    centres = place_labels(crowd[columns], list(map(len, names)), crowd, _LETTER) if names else []
    return [
        Label(name, tuple(scores[column]), tuple(low + span * centre))
        for name, column, centre in zip(names, columns, centres, strict=True)
        if centre
    ]


def distributions_chart(experiment: Experiment) -> Chart:
    order, quantiles = _in_groups(experiment), experiment.checks.quantiles
    place = np.argsort(order)
    colours = group_colours(list(experiment.groups))
    layers = [
        Boxes(place[own], quantiles[:, own], colours[group], shortened(group, _NAME_LENGTH), _hover(experiment, own))
        for group, own in experiment.groups.items()
    ]
    x = Axis("", limits=(-0.7, len(order) - 0.3), ticks=name_ticks([experiment.samples[at] for at in order]))
    note = "Each box holds the middle half of a sample's values, and its whiskers the middle 90%. They should line up."
    return Chart("samples_distributions", "Each sample's values", x, Axis("log2 value"), layers, note=note)


def gene_heatmap(
    analysis: Analysis, chosen: Sequence[int] | Ints = (), which: str = "The chosen genes"
) -> Chart | None:
    """Of the chosen rows, called `which`, or else of the recommended ones. None for a table, or an empty list."""
    experiment, study = analysis.source.experiment, analysis.study
    listed = analysis.ranking.strongest_first(np.asarray(chosen, np.intp)) if len(chosen) else analysis.recommended.rows
    listed = listed[np.isfinite(study.z[listed])]
    if experiment is None or not len(listed):
        return None
    distinct = gene_index(study).without_repeats(listed)
    rows = distinct[:MOST_GENES]
    rows = rows[np.argsort(study.z[rows] < 0, kind="stable")]
    order = _in_groups(experiment)
    values = experiment.values[np.ix_(rows, order)]
    return heatmap_chart(
        "heatmap",
        f"{which if len(chosen) else 'The recommended genes'}, in each sample",
        values - np.nanmean(values, axis=1, keepdims=True),
        rows=row_names(study, rows),
        columns=[experiment.samples[at] for at in order],
        scale="log2, from the gene's mean",
        groups=[experiment.labels[at] for at in order],
        note="Genes that are up come first. The values are not corrected for pairs or batches.",
        omitted=f"The strongest {len(rows)} of {counted(len(distinct), 'gene')}." if len(rows) < len(distinct) else "",
        direction=up_means(study),
    )


def sample_charts(experiment: Experiment) -> list[Chart]:
    return [components_chart(experiment), distributions_chart(experiment)]
