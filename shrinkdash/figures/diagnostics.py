"""Charts of the whole set of tests, each with what it means for the result."""

import numpy as np

from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.shape import p_histogram, quantile_pairs
from shrinkdash.figures.chart import GREY, GROUP_COLOURS, SLATE, Axis, Bars, Chart, Layer, Line, Points
from shrinkdash.model.null import Null
from shrinkdash.model.posterior import normal_density
from shrinkdash.wording import diagnostics

_HEIGHT = 290
_FITTED = GROUP_COLOURS[0]


def _p_histogram(ranking: Ranking) -> Chart:
    edges, counts = p_histogram(ranking)
    layers: list[Layer] = [
        Bars(edges, counts, GREY),
        Line([0, 1], [counts.mean()] * 2, SLATE, "Chance alone", "dash", 2.5),
    ]
    return Chart("p_histogram", "p-values", Axis("p"), Axis("Tests"), layers, height=_HEIGHT)


def _quantiles(ranking: Ranking) -> Chart:
    expected, observed = quantile_pairs(ranking, 250)
    ends = [0, expected[0]]
    layers: list[Layer] = [
        Points(expected, observed, GREY, size=4),
        Line(ends, ends, SLATE, "Chance alone", "dash", 2.5),
    ]
    note = "Thinned away from the top." if len(expected) < ranking.used else ""
    x, y = Axis("Expected −log10 p"), Axis("Observed −log10 p")
    return Chart("qq", "Q-Q plot", x, y, layers, note=note, height=_HEIGHT)


def _bulk(ranking: Ranking) -> Chart:
    signed = ranking.study.signed
    edges = np.linspace(-5 if signed else 0, 5, 41)
    z = np.linspace(edges[0], edges[-1], 161)
    per_density = ranking.used * (edges[1] - edges[0]) * (1 if signed else 2)
    layers: list[Layer] = [
        Bars(edges, np.histogram(ranking.study.z[ranking.rows], edges)[0], GREY),
        Line(z, per_density * normal_density(z), SLATE, "Chance alone", "dash", 2.5),
    ]
    if isinstance(bulk := ranking.bulk, Null):
        fitted = per_density * bulk.share / bulk.width * normal_density((z - bulk.centre) / bulk.width)
        layers.append(Line(z, fitted, _FITTED, "Fitted"))
    return Chart("bulk", "The bulk of z", Axis("z" if signed else "|z|"), Axis("Tests"), layers, height=_HEIGHT)


def diagnostic_charts(ranking: Ranking) -> list[tuple[Chart, str]]:
    """None for a partial table, which has no bulk."""
    if ranking.is_partial:
        return []
    ranking = ranking.as_given()
    return [
        (_p_histogram(ranking), diagnostics.histogram_meaning(ranking)),
        (_quantiles(ranking), diagnostics.quantile_meaning(ranking)),
        (_bulk(ranking), diagnostics.bulk_meaning(ranking)),
    ]
