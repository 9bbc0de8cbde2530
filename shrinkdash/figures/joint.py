"""Several comparisons together: one against another, and a heatmap."""

import numpy as np

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import counted, shortened
from shrinkdash.figures.chart import FAINT, SLATE, Axis, Chart, Guide, Label, Layer, Line, Points
from shrinkdash.figures.named_cells import heatmap_chart
from shrinkdash.figures.placing import place_labels, thin
from shrinkdash.figures.volcano import PRINT, SCREEN, Medium
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.table import VERDICTS
from shrinkdash.joint.verdicts import Verdict
from shrinkdash.wording.joint import directions

COLOURS = {
    Verdict.NOTHING: FAINT,
    Verdict.CANNOT_TELL: "#56B4E9",
    Verdict.SHARED: "#009E73",
    Verdict.DIFFERS: "#D55E00",
}
_HEATMAP_ROWS = 40
_LABELS, _LABEL_LENGTH = 6, 14
_PAIRS_PRINTED = 3


def one_against_another(joint: JointAnalysis, first: int = 0, second: int = 1, medium: Medium = SCREEN) -> Chart:
    result, scale = joint.result, joint.measured.effect_label
    effects = result.effects[:, [first, second]]
    genes, verdicts = np.flatnonzero(np.isfinite(effects).all(axis=1)), result.of_pair(first, second)
    low, high = float(effects[genes].min(initial=-0.5)), float(effects[genes].max(initial=0.5))
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    square = (effects - low) / (high - low)

    layers: list[Layer] = [Guide("x", 0), Guide("y", 0), Line([low, high], [low, high], SLATE, dash="dash", width=1)]
    drawn = []
    for verdict, colour in COLOURS.items():
        own = genes[verdicts[genes] == verdict]
        some = own[thin(square[own, 0], square[own, 1], medium.most_points // len(COLOURS))]
        drawn.append(some)
        if len(own):
            x, y = effects[some].T
            points = zip(joint.labels(some), x.tolist(), y.tolist(), strict=True)
            hover = [f"{shortened(name, 60)}: {a:.2f}, {b:.2f}" for name, a, b in points] if medium.hovers else None
            name = f"{VERDICTS[verdict].capitalize()} ({len(own):,})"
            layers.append(Points(x, y, colour, name, 4 if verdict is Verdict.NOTHING else 6, hover=hover))

    differing = genes[verdicts[genes] == Verdict.DIFFERS]
    widest = differing[np.argsort(-np.abs(np.diff(effects[differing]).ravel()), kind="stable")[: 20 * _LABELS]]
    named = dict(reversed(list(zip(joint.labels(widest), widest.tolist(), strict=True))))  # a gene's widest probe
    chosen = widest[np.isin(widest, list(named.values()))][:_LABELS]
    texts = [shortened(name, _LABEL_LENGTH) for name in joint.labels(chosen)]
    centres = place_labels(square[chosen], list(map(len, texts)), square[np.concatenate(drawn)], medium.letter)
    labels = [
        Label(text, (x, y), (low + centre[0] * (high - low), low + centre[1] * (high - low)))
        for text, (x, y), centre in zip(texts, effects[chosen].tolist(), centres, strict=True)
        if centre
    ]
    x_axis, y_axis = (
        Axis(f"{shortened(joint.names[at], 28)}: shrunken {scale}", limits=(low, high)) for at in (first, second)
    )
    return Chart(
        f"comparison_{first + 1}_against_{second + 1}",
        f"Shrunken {scale}, one against another",
        x_axis,
        y_axis,
        layers,
        labels,
        "On the dashed line a change is the same in both."
        + " The colours and counts are of these two alone." * (len(joint.names) > 2),
        460,
        "Where points overlap, only some are drawn." * (sum(map(len, drawn)) < len(genes)),
        directions(joint, [first, second]),
    )


def heatmap(joint: JointAnalysis, genes: Ints) -> Chart:
    """Of the first of these genes, with like patterns together."""
    result, shown = joint.result, genes[:_HEATMAP_ROWS]
    size = np.nansum(result.effects[shown], axis=1)
    shown = shown[np.lexsort([-size, *result.calls[shown].T[::-1], result.verdicts[shown]])]
    return heatmap_chart(
        "comparisons_heatmap",
        f"Shrunken {joint.measured.effect_label} in each comparison",
        result.effects[shown],
        rows=joint.labels(shown),
        columns=joint.names,
        scale=joint.measured.effect_label,
        omitted=f"The first {len(shown)} of {counted(len(genes), joint.unit)}." * (len(shown) < len(genes)),
        direction=directions(joint),
    )


def joint_charts(joint: JointAnalysis, medium: Medium = PRINT) -> list[Chart]:
    """For a report: the first comparison against each of the next few, and the heatmap."""
    charts = [one_against_another(joint, 0, other, medium) for other in range(1, len(joint.names))[:_PAIRS_PRINTED]]
    return charts + ([heatmap(joint, joint.result.found)] if len(joint.result.found) else [])
