"""What the gene sets show, for the page, the report and the command. The sets' names are the user's text."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import counted, probability, shortened
from shrinkdash.enrichment.description import Enrichment
from shrinkdash.enrichment.gmt import GeneSets
from shrinkdash.enrichment.standing import FEWEST_GENES, SET_FDR
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.gene_sets import enrichment

INTRODUCTION = (
    "A gene set is a named group of genes, such as a pathway. Add a GMT file to see which sets move together in your "
    "data. MSigDB's Hallmark collection for your species is a good first choice. Nothing leaves this machine."
)
_CAMERA = (
    "Wu D, Smyth GK (2012). Camera: a competitive gene set test accounting for inter-gene correlation. Nucleic Acids "
    "Research 40(17), e133."
)
_RATE = f"a false discovery rate of {SET_FDR:.0%}"
_NAMED = 5


def short_names(sets: GeneSets, which: Iterable[int]) -> list[str]:
    """Without the collection's name, where every set begins with it."""
    collection = sets.names[0].split("_")[0] + "_"
    start = len(collection) * (len(sets.names) > 1 and all(name.startswith(collection) for name in sets.names))
    return [(sets.names[one][start:] or sets.names[one]).replace("_", " ") for one in which]


def answer(result: Enrichment) -> tuple[str, str]:
    """A heading, and the sentences under it."""
    standing, ranked = result.standing, len(result.standing.order)
    if standing.passing is None:
        way = "move, as a group, up or down" if result.signed else "change"
        return f"{counted(ranked, 'gene set')}, ranked but not tested", (
            f"Sets are in order of how far their genes {way}, against your other genes. Read the top ones as leads: "
            "genes in a set rise and fall together even by chance, and only an expression matrix shows by how much."
        )
    if not standing.passing:
        return "No gene set stands out from chance", (
            f"None of the {counted(ranked, 'set')} passes {_RATE}. The test is strict, and with few samples a real "
            "change can miss it. The ranking shows which sets come closest."
        )
    up = int((result.directions(standing.order[: standing.passing]) > 0).sum())
    return f"{standing.passing:,} of {counted(ranked, 'gene set')} stand{'s' * (standing.passing == 1)} out", (
        f"{up:,} up and {standing.passing - up:,} down against your other genes, at {_RATE}. The test allows for "
        "genes that rise and fall together in your samples."
    )


def matching(result: Enrichment) -> str:
    standing, sets = result.standing, result.sets
    said = (
        f"{standing.matched:,} of the {counted(len(sets.genes), 'gene')} in the sets are among the "
        f"{len(standing.genes.z):,} that you measured, by {'symbol' if standing.overlap.index.by_symbol else 'id'}."
    )
    if left_out := len(sets.names) - len(standing.order):
        said += f" Not ranked, with under {FEWEST_GENES} of your genes or all of them: {counted(left_out, 'set')}."
    return said


def one_value(result: Enrichment) -> str:
    """Empty where every gene has one row."""
    index, unit = result.standing.overlap.index, result.analysis.ranking.unit.replace("gene", "row")
    if len(index.genes) == len(index):
        return ""
    if result.standing.p is None:
        return f"A gene with several {unit}s counts once, by their mean."
    return f"A gene with several {unit}s counts once, by the one with the highest mean expression."


def _rate(value: float) -> str:
    return probability(math.log10(max(value, 1e-300)))


def set_table(result: Enrichment, which: Ints, *, drivers: int = 5) -> pd.DataFrame:
    """A row for each of these sets, short enough for a page."""
    standing, recommended = result.standing, result.held[0]
    columns: dict[str, object] = {"Gene set": short_names(result.sets, which), "Genes": standing.sizes[which]}
    if result.signed:
        columns["Moves"] = np.where(result.directions(which) > 0, "Up", "Down")
    columns["Mean change"] = result.mean_effect[which].round(2) + 0.0
    if standing.fdr is not None:
        columns["FDR"] = standing.fdr[which]
    columns |= {"Recommended": recommended.count[which], "By chance": recommended.expected[which].round(1)}
    return pd.DataFrame(columns | {"Driven by": result.drivers(which, drivers).to_pylist()})


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """A `set_table` for print."""
    formats = {"Mean change": "{:.2f}".format, "By chance": "{:.1f}".format, "FDR": _rate}
    return table.assign(**{name: table[name].map(how, "ignore") for name, how in formats.items() if name in table})


def table_key(result: Enrichment) -> str:
    return (
        "Moves is against your other genes. "
        * result.signed
        + f"Mean change is the mean shrunken {result.effect_label} of the set's genes. Recommended counts its genes in "
        "your recommended list, and By chance is how many a random set of as many of your genes would hold."
    )


def list_rows(result: Enrichment, which: int) -> list[dict[str, str]]:
    """One set against every list."""
    return [
        {
            "List": held.gene_list.label,
            "Genes of this set": f"{held.count[which]:,}",
            "By chance": f"{held.expected[which]:,.1f}",
        }
        for held in result.held
    ]


def without_result(results: Mapping[str, Enrichment | Refusal]) -> list[str]:
    return [f"{name}: {result.cause}" for name, result in results.items() if isinstance(result, Refusal)]


def methods(result: Enrichment, file_name: str) -> tuple[str, list[str]]:
    """A paragraph, and its references."""
    sets = f"The gene sets of {file_name} with at least {FEWEST_GENES} measured genes"
    if result.standing.p is None:
        said = (
            f"{sets} were ordered by the difference between their genes' mean {'z' if result.signed else '|z|'} and "
            "that of all other genes, allowing for their size. They were not tested, as the correlation between genes "
            "was unknown."
        )
        return f"{said} {one_value(result)}".strip(), []
    said = (
        f"{sets} were tested against all other genes under the same design, with each set's inter-gene correlation "
        "estimated from the residuals (Wu and Smyth 2012), and p-values were adjusted by Benjamini and Hochberg's "
        "procedure."
    )
    return f"{said} {one_value(result)}".strip(), [_CAMERA]


def summary_lines(workspace: Workspace) -> list[str]:
    """For the command, of the current comparison."""
    try:
        result = enrichment(workspace)
    except Refusal as refusal:
        return ["Gene sets: no result", f"  {refusal}"]
    heading, detail = answer(result)
    top = result.standing.order[: min(result.standing.passing or _NAMED, _NAMED)]
    ways = [(" (up)" if way > 0 else " (down)") * result.signed for way in result.directions(top)]
    names = ", ".join(shortened(name, 60) + way for name, way in zip(short_names(result.sets, top), ways, strict=True))
    return [heading, f"  {detail}", f"  Top of the ranking: {names}", f"  {matching(result)}"]
