"""The leading gene sets, in one comparison or in several."""

from collections.abc import Mapping

import numpy as np

from shrinkdash.common.text import shortened
from shrinkdash.enrichment.description import Enrichment
from shrinkdash.enrichment.standing import SET_FDR
from shrinkdash.figures.chart import DOWN, SLATE, UP, Axis, Chart, Guide, Layer, Points
from shrinkdash.figures.named_cells import heatmap_chart
from shrinkdash.wording.gene_sets import short_names
from shrinkdash.wording.summary import up_means

TOP_SETS = 15
_MOST_COMPARED = 30
_NAME_LENGTH = 40


def leading_sets(result: Enrichment) -> Chart:
    standing = result.standing
    top = standing.order[:TOP_SETS]
    places, names = np.arange(len(top)), short_names(result.sets, top)
    held, ways, drivers = result.held[0], result.directions(top), result.drivers(top, 5).to_pylist()
    hover = np.array(
        [
            f"{shortened(name, 80)}\n{standing.sizes[one]:,} genes, {held.count[one]:,} of them recommended\n{genes}"
            for name, one, genes in zip(names, top, drivers, strict=True)
        ]
    )
    fails = places >= (len(top) if standing.passing is None else standing.passing)
    looks = [("Up", UP, ways > 0), ("Down", DOWN, ways <= 0)] if result.signed else [("", UP, ways > 0)]
    layers: list[Layer] = [Guide("x", 0)]
    for name, colour, which in [*((n, c, w & ~fails) for n, c, w in looks), (f"Fails {SET_FDR:.0%} FDR", SLATE, fails)]:
        if which.any():
            effects = result.mean_effect[top[which]]
            stems = np.minimum(effects, 0), np.maximum(effects, 0)
            layers.append(Points(effects, places[which], colour, name, 10, hover=list(hover[which]), x_span=stems))
    ticks = [(place, shortened(name, _NAME_LENGTH)) for place, name in enumerate(names)]
    return Chart(
        "gene_sets",
        "The leading gene sets",
        Axis(f"Mean shrunken {result.effect_label}"),
        Axis("", limits=(len(top) - 0.4, -0.6), ticks=ticks),
        layers,
        note="The clearest set is at the top.",
        height=140 + 22 * len(top),
        omitted="These sets are ranked, not tested." if standing.p is None else "",
        direction=up_means(result.analysis.study),
    )


def sets_by_comparison(results: Mapping[str, Enrichment]) -> Chart | None:
    """Each comparison's leading sets, in all that have a direction. None unless there are two of those."""
    results = {name: result for name, result in results.items() if result.signed}
    if len(results) < 2:
        return None
    first = next(iter(results.values()))
    each = min(_MOST_COMPARED // len(results), TOP_SETS)
    top = np.array(list(dict.fromkeys(np.concatenate([one.standing.order[:each] for one in results.values()]))))
    if len({one.effect_label for one in results.values()}) == 1:
        scale, columns = first.effect_label, [one.mean_effect for one in results.values()]
    else:
        scale, columns = "z", [one.mean_z for one in results.values()]
    values = np.column_stack(columns)[top]
    order = np.argsort(-np.nansum(values, axis=1), kind="stable")
    meanings = {name: up_means(one.analysis.study) for name, one in results.items()}
    alike = len(set(meanings.values())) == 1
    return heatmap_chart(
        "gene_sets_by_comparison",
        "Gene sets by comparison",
        values[order],
        rows=short_names(first.sets, top[order]),
        columns=list(results),
        scale=f"Mean shrunken {scale}",
        note=f"The top {each} sets of each comparison. A difference in colour is not a test of a difference.",
        direction=up_means(first.analysis.study) if alike else " ".join(f"{n}: {m}" for n, m in meanings.items()),
    )
