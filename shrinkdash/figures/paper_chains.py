"""Gibbs chains against the exact answer."""

import numpy as np

from shrinkdash.common.arrays import Floats, Ints, log_spaced
from shrinkdash.figures.chart import SLATE, Axis, Chart, Layer, Line, Points
from shrinkdash.paper.chains import Run
from shrinkdash.paper.gibbs import STARTS

_COLOURS = ("#E69F00", "#CC79A7", "#56B4E9", SLATE)  # none of them a prior's
_MOST_POINTS = 400
_HEIGHT = 340


def _thinned(count: int) -> Ints:
    return log_spaced(count, _MOST_POINTS) - 1


def _exact(run: Run, x: Floats | Ints, values: Floats | float) -> Line:
    return Line(x, np.broadcast_to(values, len(x)), run.exact.prior.colour, "Exact", "dash", 2.4)


def _lines(run: Run, x: Floats | Ints, by_chain: Floats | Ints, exact: Floats | float) -> list[Layer]:
    lines: list[Layer] = [
        Line(x, values, colour, start.label, width=1.2)
        for values, colour, start in zip(by_chain, _COLOURS, STARTS, strict=True)
    ]
    return [*lines, _exact(run, x, exact)]


def _iteration_axis(run: Run) -> Axis:
    ticks = [(10.0**power, f"{10**power:,}") for power in range(len(str(run.iterations)))]
    return Axis("Iteration", log=True, ticks=ticks)


def _count_axis(title: str, largest: float) -> Axis:
    """For log(1 + count), which shows 0 as well as thousands."""
    steps = (1, 2, 5) if largest < 300 else (1, 3)
    counts = [0, *(step * 10**power for power in range(6) for step in steps)]
    ticks = [(float(np.log1p(count)), f"{count:,}") for count in counts]
    return Axis(title, limits=(-0.1, float(np.log1p(max(largest, 5))) + 0.2), ticks=ticks)


def _selected(run: Run) -> Chart:
    shown = _thinned(len(run.reported_at))
    layers = _lines(run, run.reported_at[shown], np.log1p(run.selected[:, shown]), np.log1p(run.exact_selected))
    y = _count_axis("Genes selected", max(run.selected.max(), run.exact_selected))
    note = "What each chain would select if stopped there, with its first half discarded."
    return Chart(
        "gibbs_selected",
        "Do the chains reach the exact list?",
        _iteration_axis(run),
        y,
        layers,
        note=note,
        height=_HEIGHT,
    )


def _coefficients(run: Run) -> Chart:
    sizes = np.abs(run.exact.z)
    genes = np.argsort(-sizes)[_thinned(len(sizes))]
    layers: list[Layer] = [
        Points(sizes[genes], values[genes], colour, start.label, size=5)
        for values, colour, start in zip(run.coefficient, _COLOURS, STARTS, strict=True)
    ]
    layers.append(_exact(run, sizes[genes], run.exact.coefficient[genes]))
    x, y = Axis("Observed |z|"), Axis("Shrinkage coefficient", limits=(-0.02, 1.02))
    note = "A chain that is stuck leaves each gene near 0 or 1. The weaker genes are thinned."
    return Chart("gibbs_coefficients", "Each gene's coefficient", x, y, layers, note=note, height=_HEIGHT)


def chain_charts(run: Run) -> list[Chart]:
    shown, x = _thinned(run.iterations), _iteration_axis(run)
    assert run.exact.tau is not None
    tau = _lines(run, shown + 1, run.log_tau[:, shown], run.exact.tau.mean_log)
    exact_total = float(run.exact.coefficient.sum())
    total = _lines(run, shown + 1, np.log1p(run.total_k[:, shown]), np.log1p(exact_total))
    total_axis = _count_axis("Sum of coefficients", max(run.total_k.max(), exact_total))
    note = "The dashed line is the exact posterior mean."
    return [
        _selected(run),
        Chart("gibbs_tau", "Trace of τ", x, Axis("log τ"), tau, note=note, height=_HEIGHT),
        _coefficients(run),
        Chart(
            "gibbs_total", "Trace of the effective number of signals", x, total_axis, total, note=note, height=_HEIGHT
        ),
    ]
