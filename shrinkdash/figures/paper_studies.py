"""A simulation's scores against n, one chart for each signal strength, as in the paper's Figures 1, 2 and 5."""

from dataclasses import dataclass

import pandas as pd

from shrinkdash.figures.chart import SLATE, Axis, Chart, Dash, Guide, Layer, Line, Points
from shrinkdash.paper.contenders import ADAPTIVE, CONTENDERS, KNOWN_S

FAMILIES = {"known_s": KNOWN_S, "adaptive": ADAPTIVE}


@dataclass(frozen=True)
class Measure:
    title: str
    axis: str
    plainly: str  # for a biologist
    about: str
    guide: float | None = None
    is_share: bool = False


_DASHES: tuple[Dash, ...] = ("solid", "dash", "dot", "dashdot")
_OVER = "Error over minimax"
_L2 = "E(‖θ − θ*‖² | data), the posterior mean of the error"
_L1 = "E(‖θ − θ*‖₁ | data), the posterior mean of the error"
_RULE = "Each prior selects by its own rule, which for the paper's priors is a coefficient above ½."
_INTERVAL = "A 95% credible interval that excludes zero selects."
_COVERED = "The share of equal-tailed 95% credible intervals that hold θ*."
_BEST = "Lower is better. Minimax is the least error that any method can promise."
_BY_ZEROS = "The part of the error that comes from unchanged genes. Lower is better."
_BY_SIGNALS = "The part of the error that comes from changed genes. Lower is better."
_HOLDS = "How often a 95% interval holds the truth. It should be on or above the dotted line."
_FOUND = "How many of the changed genes are listed. Higher is better."
_WRONG = "How many unchanged genes are listed. Lower is better."
MEASURES = {
    "outside_ball": Measure(
        "Probability outside the ball",
        "P(outside the ball)",
        "The chance that the estimates miss by more than a tenth beyond the least error that any method can "
        "promise. Lower is better.",
        "P(‖θ − θ*‖² ≥ 2.2·s·log(n/s) | data). Under a sharply minimax prior it falls to 0 as n grows.",
        is_share=True,
    ),
    "l2_over_minimax": Measure("Squared error over minimax", _OVER, _BEST, f"{_L2}, over 2·s·log(n/s).", 1),
    "l1_over_minimax": Measure("Absolute error over minimax", _OVER, _BEST, f"{_L1}, over s·√(2 log(n/s)).", 1),
    "l2": Measure("Squared error", "Squared error", _BEST, f"{_L2}, beside the minimax line."),
    "l1": Measure("Absolute error", "Absolute error", _BEST, f"{_L1}, beside the minimax line."),
    "l2_zeros": Measure("Squared error from the zeros", _OVER, _BY_ZEROS, f"The part of {_L2}, where θ* = 0."),
    "l2_signals": Measure("Squared error from the signals", _OVER, _BY_SIGNALS, f"The part of {_L2}, where θ* ≠ 0."),
    "l1_zeros": Measure("Absolute error from the zeros", _OVER, _BY_ZEROS, f"The part of {_L1}, where θ* = 0."),
    "l1_signals": Measure("Absolute error from the signals", _OVER, _BY_SIGNALS, f"The part of {_L1}, where θ* ≠ 0."),
    "coverage_zeros": Measure("Coverage of the zeros", "Coverage", _HOLDS, _COVERED, 0.95),
    "coverage_signals": Measure("Coverage of the signals", "Coverage", _HOLDS, _COVERED, 0.95, is_share=True),
    "true_selected": Measure("True selections", "Signals selected", _FOUND, _RULE),
    "false_selected": Measure("False selections", "Zeros selected", _WRONG, _RULE),
    "true_by_interval": Measure("True selections, by interval", "Signals selected", _FOUND, _INTERVAL),
    "false_by_interval": Measure("False selections, by interval", "Zeros selected", _WRONG, _INTERVAL),
}
PAPER_MEASURES = ("outside_ball", "l2_over_minimax", "l1_over_minimax")


def families_in(table: pd.DataFrame) -> list[str]:
    return [name for name, family in FAMILIES.items() if len(table) and table["prior"].isin(family).any()]


def study_charts(table: pd.DataFrame, family: str, name: str) -> list[Chart]:
    """`name` is a key of MEASURES that the table has."""
    measure, has_minimax = MEASURES[name], f"{name}_minimax" in table
    x = Axis("Number of tests, n", log=True, ticks=[(n, f"{n:,}") for n in table["n"].unique()])
    y = Axis(measure.axis, limits=(-0.03, 1.03) if measure.is_share else None)
    if has_minimax:
        shown = table[[name, f"{name}_minimax"]].to_numpy()
        low, high = shown.min() / 1.3, shown.max() * 1.3
        marks = (step * 10.0**power for power in range(-9, 12) for step in (1, 2, 5))
        y = Axis(measure.axis, True, (low, high), [(mark, f"{mark:,.12g}") for mark in marks if low <= mark <= high])
    charts = []
    for strength, rows in table[table["prior"].isin(FAMILIES[family])].groupby("strength", sort=False):
        layers: list[Layer] = [] if measure.guide is None else [Guide("y", measure.guide)]
        if has_minimax:
            settings = rows.drop_duplicates("n")
            layers.append(Line(settings["n"], settings[f"{name}_minimax"], SLATE, "Minimax", "dot"))
        for key, own in rows.groupby("prior", sort=False):
            layers += _curve(str(key), own, name)
        file_name = f"{family}_{name}_{str(strength).replace(' = ', '_')}"
        charts.append(
            Chart(
                file_name,
                f"{measure.title}, signal {strength}".replace("signal t", "strength t"),
                x,
                y,
                layers,
                height=330,
            )
        )
    return charts


def _curve(key: str, rows: pd.DataFrame, name: str) -> list[Layer]:
    contender = CONTENDERS[key]
    n, mean, error = (rows[column].to_numpy() for column in ("n", name, f"{name}_se"))
    hover = [f"{contender.label}: {value:.4g} ± {2 * se:.2g}" for value, se in zip(mean, error, strict=True)]
    return [
        Line(n, mean, contender.colour, contender.label, _DASHES[contender.variant % len(_DASHES)], 1.6),
        Points(n, mean, contender.colour, size=5, hover=hover, y_span=(mean - 2 * error, mean + 2 * error)),
    ]
