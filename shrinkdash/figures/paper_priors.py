"""The priors' shapes, and the paper's Figures 3 and 4."""

import math

import numpy as np

from shrinkdash.figures.chart import GREY, SLATE, Axis, Bars, Chart, Dash, Guide, Layer, Line, Points
from shrinkdash.model.posterior import normal_density
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.paper import curves
from shrinkdash.paper.curves import FIGURE_3_T, HARD_THRESHOLD, POWERS, Sparsity

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_T = np.linspace(0, 8, 321)
_T_AXIS = Axis("y² / log(n/s)", limits=(0, 8))
_COEFFICIENT_AXIS = Axis("Shrinkage coefficient, E(θ | y) / y", limits=(-0.02, 1.02))
_HARD = Line([0, HARD_THRESHOLD, HARD_THRESHOLD, _T[-1]], [0, 0, 1, 1], SLATE, "Hard thresholding", "dash", 1.4)
_GROWING: dict[int, Dash] = {2: "dot", 4: "dashdot", 12: "dash", 48: "solid"}
_HEIGHT = 340


def power_of_ten(power: int) -> str:
    return "10" + str(power).translate(_SUPERSCRIPTS)


def _densities(sparsity: Sparsity) -> Chart:
    theta = np.linspace(-6, 6, 400)
    layers = [Line(theta, normal_density(theta), GREY, "Normal", "dash", 1.2)]
    layers += [Line(theta, np.exp(curves.log_prior_density(p, theta)), p.colour, p.label) for p in sparsity.priors]
    note = "The horseshoe's density is infinite at 0. With α near 1, most of the t prior lies far off this chart."
    y = Axis("Prior density", limits=(0, 0.6))
    return Chart("prior_densities", "Shape, at τ = 1", Axis("θ"), y, layers, note=note, height=_HEIGHT)


def _tails(sparsity: Sparsity) -> Chart:
    theta, layers, scales = np.geomspace(0.01, 1000, 151), [], []
    for prior in sparsity.priors:
        log_tau = curves.log_tau(prior, sparsity.ratio)
        log_density = curves.log_prior_density(prior, theta, log_tau)
        layers.append(Line(theta, log_density / math.log(10), prior.colour, prior.label))
        scales.append(f"{log_tau / math.log(10):.1f} ({prior.label})".replace("-", "−"))
    note = f"The slopes are −α and −2. At this n/s, log10 τ is {' and '.join(scales)}."
    x = Axis("|θ|", log=True, ticks=[(10.0**power, f"{10**power:,g}") for power in range(-2, 4)])
    y = Axis("log10 prior density")
    return Chart("prior_tails", "Tails, with τ set from n/s", x, y, layers, note=note, height=_HEIGHT)


def shapes(sparsity: Sparsity) -> list[Chart]:
    return [_densities(sparsity), _tails(sparsity)]


def _posterior(sparsity: Sparsity) -> Chart:
    y = float(curves.observation(FIGURE_3_T, sparsity.ratio)[0])
    edges = np.arange(-2.25, y + 4, 0.5)
    student, horseshoe = sparsity.priors
    outline = curves.posterior_histogram(horseshoe, sparsity.ratio, edges).repeat(2)
    layers: list[Layer] = [
        Bars(edges, curves.posterior_histogram(student, sparsity.ratio, edges), student.colour, student.label),
        Line(edges.repeat(2)[1:-1], outline, horseshoe.colour, horseshoe.label, width=1.5),
        Guide("x", y),
    ]
    title, note = "The posterior has two modes", f"n/s = {sparsity.ratio:,.0f}. The dotted line is y = {y:.2f}."
    return Chart("figure_3", title, Axis("θ"), Axis("Probability of each bin"), layers, note=note, height=_HEIGHT)


def _far_mode(sparsity: Sparsity) -> Chart:
    ratios = np.logspace(POWERS[0], POWERS[-1], 45)
    layers: list[Layer] = [Guide("y", 0.5)]
    for prior in sparsity.priors:
        layers += [
            Line(ratios, [curves.far_mode_share(prior, ratio) for ratio in ratios], prior.colour, prior.label),
            Points([sparsity.ratio], [curves.far_mode_share(prior, sparsity.ratio)], prior.colour, size=9),
        ]
    x = Axis("n/s", log=True)
    y = Axis("P(θ is nearer y than 0)", limits=(-0.02, 1.02))
    note = "Above the dotted line, the mode at y is the larger. Dots are at your n/s."
    return Chart("figure_3_far_mode", "The mode at y, as n/s grows", x, y, layers, note=note, height=_HEIGHT)


def figure_3(sparsity: Sparsity) -> list[Chart]:
    return [_posterior(sparsity), _far_mode(sparsity)]


def figure_4(sparsity: Sparsity) -> list[Chart]:
    here = [Line(_T, curves.coefficient(p, sparsity.ratio, _T), p.colour, p.label) for p in sparsity.priors]
    student = StudentT(sparsity.alpha)
    growing = [
        Line(_T, curves.coefficient(student, 10.0**power, _T), student.colour, f"n/s = {power_of_ten(power)}", dash)
        for power, dash in _GROWING.items()
    ]
    panels = (
        (
            "figure_4_priors",
            "Both priors",
            here,
            f"n/s = {sparsity.ratio:,.0f}. Hard thresholding is at √(2 log(n/s)).",
        ),
        (
            "figure_4",
            "The t prior, as n/s grows",
            growing,
            f"Its leap tends to 2(α + 0.05) = {sparsity.limiting_threshold:.3g}, but very slowly.",
        ),
    )
    return [
        Chart(name, title, _T_AXIS, _COEFFICIENT_AXIS, [_HARD, *lines], note=note, height=_HEIGHT)
        for name, title, lines, note in panels
    ]
