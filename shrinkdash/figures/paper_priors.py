"""The priors' shapes, and the paper's Figures 3 and 4."""

import math

import numpy as np

from shrinkdash.common.text import joined
from shrinkdash.figures.chart import GREY, SLATE, Axis, Bars, Chart, Dash, Guide, Layer, Line, Points
from shrinkdash.model.posterior import normal_density
from shrinkdash.model.tail_order import TailOrderPrior
from shrinkdash.paper import curves
from shrinkdash.paper.curves import FIGURE_3_T, HARD_THRESHOLD, POWERS, Sparsity

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_T = np.linspace(0, 8, 321)
_T_AXIS = Axis("Strength of the result, z² / log(n/s)", limits=(0, 8))
_COEFFICIENT_AXIS = Axis("Share kept (shrinkage coefficient)", limits=(-0.02, 1.02))
_HARD = Line([0, HARD_THRESHOLD, HARD_THRESHOLD, _T[-1]], [0, 0, 1, 1], SLATE, "Hard thresholding", "dash", 1.4)
_GROWING: dict[int, Dash] = {2: "dot", 4: "dashdot", 12: "dash", 48: "solid"}
_HEIGHT = 340


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_SUPERSCRIPTS)


def _densities(sparsity: Sparsity) -> Chart:
    theta = np.linspace(-6, 6, 400)
    layers = [Line(theta, normal_density(theta), GREY, "Normal", "dash", 1.2)]
    layers += [Line(theta, np.exp(curves.log_prior_density(p, theta)), p.colour, p.label) for p in sparsity.shown]
    note = "At τ = 1, and without any point mass at 0. With α near 1, most of a prior lies far off this chart."
    y = Axis("Prior density", limits=(0, 0.6))
    return Chart("prior_densities", "Near zero", Axis("True effect, θ"), y, layers, note=note, height=_HEIGHT)


def _tails(sparsity: Sparsity) -> Chart:
    theta, layers, scales = np.geomspace(0.01, 1000, 151), [], []
    for prior in sparsity.shown:
        log_tau = curves.log_tau(prior, sparsity.ratio)
        log_density = curves.log_prior_density(prior, theta, log_tau)
        layers.append(Line(theta, log_density / math.log(10), prior.colour, prior.label))
        scales.append(f"{log_tau / math.log(10):.1f}".replace("-", "−") + f" ({prior.label})")
    note = f"A tail's slope is minus its order, α. Here log10 τ is {joined(scales)}."
    x = Axis(
        "Size of the true effect, |θ|", log=True, ticks=[(10.0**power, f"{10**power:,g}") for power in range(-2, 4)]
    )
    y = Axis("log10 prior density")
    return Chart("prior_tails", "Far from zero", x, y, layers, note=note, height=_HEIGHT)


def shapes(sparsity: Sparsity) -> list[Chart]:
    return [_densities(sparsity), _tails(sparsity)]


def _posterior(sparsity: Sparsity) -> Chart:
    y = float(curves.observation(FIGURE_3_T, sparsity.ratio)[0])
    edges = np.arange(-2.25, y + 4, 0.5)
    layers: list[Layer] = []
    for prior in sparsity.shown:
        chances = curves.posterior_histogram(prior, sparsity.ratio, edges)
        outline = Line(edges.repeat(2)[1:-1], chances.repeat(2), prior.colour, prior.label, width=1.5)
        layers.append(outline if layers else Bars(edges, chances, prior.colour, prior.label))
    layers.append(Guide("x", y))
    title, note = "Where the true effect may lie", f"The dotted line is the result, z = √(3.2·log(n/s)) = {y:.2f}."
    return Chart(
        "figure_3", title, Axis("True effect, θ"), Axis("Probability of each bin"), layers, note=note, height=_HEIGHT
    )


def _far_mode(sparsity: Sparsity) -> Chart:
    ratios = np.logspace(POWERS[0], POWERS[-1], 45)
    layers: list[Layer] = [Guide("y", 0.5)]
    for prior in sparsity.shown:
        layers += [
            Line(ratios, [curves.far_mode_share(prior, ratio) for ratio in ratios], prior.colour, prior.label),
            Points([sparsity.ratio], [curves.far_mode_share(prior, sparsity.ratio)], prior.colour, size=9),
        ]
    x = Axis("Genes for each true change, n/s", log=True)
    y = Axis("P(θ is nearer z than 0)", limits=(-0.02, 1.02))
    note = "Above the dotted line, it is more likely real than noise. Dots are at your setting."
    return Chart("figure_3_far_mode", "The chance that it is real", x, y, layers, note=note, height=_HEIGHT)


def figure_3(sparsity: Sparsity) -> list[Chart]:
    return [_posterior(sparsity), _far_mode(sparsity)]


def figure_4(sparsity: Sparsity) -> list[Chart]:
    def chart(name: str, title: str, lines: list[Line], note: str) -> Chart:
        return Chart(name, title, _T_AXIS, _COEFFICIENT_AXIS, [_HARD, *lines], note=note, height=_HEIGHT)

    here = [Line(_T, curves.coefficient(p, sparsity.ratio, _T), p.colour, p.label) for p in sparsity.shown]
    first = sparsity.shown[0]
    growing = [
        Line(_T, curves.coefficient(first, 10.0**power, _T), first.colour, f"1 in {power_of_ten(power)}", dash)
        for power, dash in _GROWING.items()
    ]
    leap = f"Its leap tends to 2(α + 0.05) = {sparsity.limiting_threshold:.3g}, but very slowly."
    step = f"1 gene in {sparsity.ratio:,.0f} changes (s in n). The dashed step is the best all-or-nothing rule."
    return [
        chart("figure_4_priors", "Side by side", here, step),
        chart("figure_4", f"{first.label}, as changes get rarer", growing, leap * isinstance(first, TailOrderPrior)),
    ]
