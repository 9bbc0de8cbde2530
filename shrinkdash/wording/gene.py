"""One gene in words: why it is in a list or not, and its estimates."""

import math

import numpy as np

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import by_gene
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.one_gene import Obstacle, Ranks, obstacles
from shrinkdash.analysis.results import computed_columns
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import counted, shortened
from shrinkdash.genes.index import gene_index
from shrinkdash.genes.platforms import why_no_symbols
from shrinkdash.genes.search import Found
from shrinkdash.wording.summary import p_text

_MISSING_SHOWN = 2000  # characters


def _reason(gene_list: GeneList, row: int, obstacle: Obstacle) -> str:
    study = gene_list.ranking.study
    match obstacle:
        case Obstacle.UNUSED:
            return f"not tested ({study.notes[row]})"
        case Obstacle.NO_SIGNAL:
            return "no gene stands out enough"
        case Obstacle.P_TOO_LARGE:
            return f"p is above {p_text(gene_list.cut_off)}"
        case Obstacle.P_IS_A_BOUND:
            return f"the file does not show if p is under {p_text(gene_list.cut_off)}"
        case Obstacle.NO_EFFECT:
            return "it has no fold change"
        case Obstacle.RAW_TOO_SMALL:
            base = study.effect.log_base if study.effect else None
            return f"raw change under {(base or math.e) ** gene_list.least_effect:.3g}-fold"
        case Obstacle.TRUE_MAY_BE_SMALL:
            return "true change may be too small"


def reasons(gene_list: GeneList, row: int) -> str:
    """Every reason that this row is not in the list; "" if it is."""
    return "; ".join(_reason(gene_list, row, obstacle) for obstacle in obstacles(gene_list, row))


def verdict(gene_list: GeneList, row: int) -> str:
    yes, no = ("Selected", "Not selected") if gene_list.key != "recommended" else ("Recommended", "Not recommended")
    why_not = reasons(gene_list, row)
    return f"{no}: {why_not}." if why_not else f"{yes}: p is within the cut-off of {p_text(gene_list.cut_off)}."


def standing(analysis: Analysis, rows: Ints) -> str:
    listed = np.count_nonzero(analysis.recommended.holds(analysis.ranking.places[rows]))
    return f"{counted(len(rows), analysis.ranking.unit)}, {listed:,} of them recommended"


def search_result(analysis: Analysis, found: Found) -> str:
    said = []
    if len(found.rows):
        said.append(f"Found{'' if found.is_exact else ' within names'}: {standing(analysis, found.rows)}.")
    if found.missing or not said:
        names = shortened(", ".join(found.missing), _MISSING_SHOWN)
        said.append(f"Not in your table ({len(found.missing):,}): {names}." if names else "Nothing was found.")
        said.append(why_no_symbols(analysis.study, analysis.source.table.platform))
    return " ".join(filter(None, said))


def description(analysis: Analysis, row: int) -> str:
    study, ranking = analysis.study, analysis.ranking
    place = int(ranking.places[row])
    if place < 0:
        return shortened(study.ids.iloc[row], 60)
    parts = [shortened(study.ids.iloc[row], 60)] if study.symbols is not None else []
    parts += [f"Rank {place + 1:,} of {study.total_tests:,}", f"p = {p_text(ranking.z[place])}"]
    if study.effect and not np.isnan(study.effect.values[row]):
        parts.append(f"raw {study.effect.label} {study.effect.values[row]:.2f}")
    else:
        parts.append(f"{'z' if study.signed else '|z|'} = {ranking.z[place]:.2f}")
    return " · ".join(filter(None, [*parts, study.notes[row]]))


def estimates(analysis: Analysis, row: int) -> dict[str, list[str]]:
    """By prior, the gene's shrunken effect (or else its shrunken z), and then the statistician's figures."""
    values = {name: np.asarray(column)[0] for name, column in computed_columns(analysis, np.array([row])).items()}
    level = f"{100 * analysis.rule.interval:g}%"

    def estimate(what: str, *columns: str) -> str:
        mean, lower, upper = (round(values[column], 2) + 0.0 for column in columns)
        if lower == upper == 0:
            return f"Shrunken {what}: {mean:.2f}\n(at least {level} sure to be about 0)"
        interval = "" if np.isnan(lower) else f"\n({level} interval: {lower:.2f} to {upper:.2f})"
        return f"Shrunken {what}: {mean:.2f}{interval}"

    by_prior = {}
    for key in analysis.leading_first:
        lines = [estimate("z", f"{key}_mean", f"{key}_lower", f"{key}_upper")]
        if analysis.study.effect and not np.isnan(values[f"{key}_effect"]):
            columns = (f"{key}_effect{end}" for end in ("", "_lower", "_upper"))
            lines.insert(0, estimate(analysis.study.effect.label, *columns))
        lines.append(f"Shrinkage coefficient: {values[f'{key}_coefficient']:.3f}")
        if f"{key}_lfsr" in values:
            lines.append(f"Local false sign rate: {values[f'{key}_lfsr']:.2g}; local FDR: {values[f'{key}_lfdr']:.2g}")
        by_prior[key] = lines
    return by_prior


def rank_text(ranks: Ranks, level: float, top: int) -> str:
    low, high = ranks.interval(level)
    chance = f"a {ranks.chance_in_top(top):.0%} chance of the top {top:,}"
    return f"true rank {low:,} to {high:,} ({100 * level:g}% interval), and {chance}."


def probes_heading(analysis: Analysis, count: int) -> str:
    return f"Its {counted(count, _unit_of_genes(analysis))}, strongest first"


def by_gene_note(analysis: Analysis) -> str:
    """What must be said beside a table with one row for each gene."""
    genes, unit = by_gene(analysis), _unit_of_genes(analysis)
    said = [f"Each gene is shown by its strongest {unit}."]
    if size := analysis.recommended.size:
        listed = counted(int(np.count_nonzero(genes.recommended)), "gene")
        said.append(
            f"The recommended list's {counted(size, unit)} name {listed}. Its error rate counts {unit}s, and may be "
            "higher among genes."
        )
    if genes.nameless:
        said.append(f"Left out, as they name no gene: {counted(genes.nameless, unit)}.")
    return " ".join(said)


def why_not_by_gene(analysis: Analysis) -> str:
    """Why one row for each gene would change nothing; "" if it would."""
    index = gene_index(analysis.study)
    if len(index) < len(index.rows) or len(index.rows) > len(analysis.study.z):
        return ""
    return why_no_symbols(analysis.study, analysis.source.table.platform) or "Each gene has one row already."


def _unit_of_genes(analysis: Analysis) -> str:
    return "row" if analysis.ranking.unit == "gene" else analysis.ranking.unit
