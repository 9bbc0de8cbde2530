"""What a list amounts to, in the same words for the page, the report and the command line."""

import math

import numpy as np

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.lists import BH_RATE, GeneList
from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.analysis.rule import BH
from shrinkdash.common.text import counted, percent, scientific
from shrinkdash.genes.naming import genes_in
from shrinkdash.inputs.reading import NO_COLUMN, STATISTICS
from shrinkdash.inputs.study import Study
from shrinkdash.model.fitting import Fit

_USUAL_Z = 1.959964  # p = 0.05


def p_text(z: float) -> str:
    return scientific(float(log10_p(z)))


def overview(ranking: Ranking) -> str:
    unused = len(ranking.study.z) - ranking.used
    rows = f"{counted(ranking.used, 'row')} used, {unused:,} unused"
    if ranking.is_partial:
        return f"{rows}: a partial table, from {ranking.study.total_tests:,} tests"
    return rows


def columns_taken(study: Study) -> str:
    reading = study.reading
    kind = STATISTICS.get(reading.statistic or "", "statistic")
    roles = {"id": reading.id_column, "symbol": reading.symbol_column, kind: reading.statistic_column}
    roles |= {study.effect.label: reading.effect_column} if study.effect else {}
    taken = [f'"{column}" ({role})' for role, column in roles.items() if column not in (None, NO_COLUMN)]
    return f"Columns taken: {', '.join(taken) or 'the samples only'}."


def headline(gene_list: GeneList) -> str:
    return ("at least " if gene_list.runs_off_table else "") + counted(gene_list.size, gene_list.ranking.unit)


def cut_off_text(cut_off: float) -> str:
    return f"|z| ≥ {cut_off:.2f}, p ≤ {p_text(cut_off)}" if math.isfinite(cut_off) else "none that a gene could reach"


def facts(gene_list: GeneList) -> dict[str, str]:
    ranking, fit = gene_list.ranking, gene_list.fit
    known = {}
    if ranking.unit != "gene" and ranking.study.symbols is not None and gene_list.size:
        known["Distinct genes named"] = f"{len(genes_in(ranking.study, ranking.rows[gene_list.places])[0]):,}"
    if gene_list.up_and_down and gene_list.size:
        known["Direction"] = "{:,} up, {:,} down".format(*map(len, gene_list.up_and_down))
    rate = "none, as the list is empty" if gene_list.fdr is None else percent(gene_list.fdr)
    before = " before the fold-change filter" if gene_list.least_effect and gene_list.size else ""
    known["Estimated false discovery rate"] = rate + before
    known["Cut-off"] = cut_off_text(gene_list.cut_off)
    if fit and fit.null_share is not None and not ranking.is_partial:
        known["Share of genes with no change"] = f"{fit.null_share:.1%}"
    return known


def cautions(gene_list: GeneList) -> list[str]:
    """What must be said beside the count."""
    ranking, fit = gene_list.ranking, gene_list.fit
    said = []
    if not gene_list.size:
        said.append(_why_empty(gene_list))
    if fit and fit.tau and fit.tau.bound:
        meaning = "more signal than this prior expects" if fit.tau.bound == "upper" else "almost no signal"
        said.append(f"The overall scale τ sits on its {fit.tau.bound} bound: the data hold {meaning}.")
    if gene_list.size and abs(last := ranking.z[gene_list.places[-1]]) < _USUAL_Z:
        said.append(f"The list reaches past p = 0.05, to p = {10 ** log10_p(last):.2g}.")
    # The largest q-value runs low when the weakest gene listed is well clear of the cut-off.
    rate, by_chance = gene_list.fdr, gene_list.by_chance
    if rate is not None and not gene_list.runs_off_table and by_chance > max(0.5, (rate + 0.015) * gene_list.passing):
        said.append(f"That rate may be low: chance alone would pass about {by_chance:,.0f} at this cut-off.")
    if gene_list.runs_off_table:
        said.append("The cut-off lies beyond the end of the file, so genes that it leaves out may pass too.")
    if hidden := int(np.count_nonzero(ranking.study.at_least[ranking.rows[gene_list.passing :]])):
        said.append(f"The file cannot show whether {counted(hidden, 'gene')} with only a bound on p would pass.")
    if gene_list.key == BH and not ranking.null and ranking.own_adjusted is not None:
        own = np.count_nonzero(ranking.own_adjusted <= BH_RATE)
        if abs(own - gene_list.passing) > 0.005 * own:  # less is only rounding
            said.append(
                f"Your file's own adjusted p passes {own:,}, as its tool counts or adjusts the tests differently."
            )
    return said


def _why_empty(gene_list: GeneList) -> str:
    if gene_list.passing:
        return f"The fold-change filter removes all that pass the cut-off ({gene_list.passing:,})."
    best = abs(gene_list.ranking.z[0])
    needed = f"|z| above {gene_list.cut_off:.2f}" if math.isfinite(gene_list.cut_off) else "evidence of any signal"
    tied = gene_list.ranking.tied_at_top
    floor = f" The file's p has a floor, shared by {tied:,} tests, which may hide stronger genes." if tied else ""
    return f"No gene passes. It takes {needed}, and the best has {best:.2f}.{floor} The ranking still holds."


def general_notes(analysis: Analysis) -> list[str]:
    """What bears on every list."""
    notes = []
    if analysis.ranking.is_partial:
        notes.append("These results are from a partial table, which can select far fewer genes than the whole one.")
    if null := analysis.ranking.null:
        notes.append(
            f"z, p and the error rates use a null estimated from the data: centre {null.centre:.3f}, "
            f"width {null.width:.3f}."
        )
    if analysis.rule.min_fold_change > 1:
        notes.append(f"Every list also asks for a raw fold change of at least {analysis.rule.min_fold_change:g}.")
    if analysis.rule.rule in ("fdr", "top") and len(analysis.lists) > 1:
        notes.append("The priors rank genes alike, so this rule gives them one list. Their estimates still differ.")
    return notes


def tau_text(fit: Fit) -> str:
    if fit.tau is None:
        return "none"
    low, middle, high = (scientific(x / math.log(10)) for x in fit.tau.quantile(np.array([0.025, 0.5, 0.975])))
    return middle if fit.tau.is_single else f"{middle} (95%: {low} to {high})"


def tier_rows(analysis: Analysis) -> list[dict[str, str]]:
    return [
        {
            "Tier": tier.name,
            f"{analysis.ranking.unit.capitalize()}s": f"{tier.size:,}",
            "Down to p": p_text(tier.cut_off),
            "FDR so far": percent(tier.fdr),
        }
        for tier in analysis.tiers
    ]


def evidence_rows(analysis: Analysis) -> list[dict[str, str]]:
    first = next(iter(analysis.fits.values()))
    return [
        {
            "Prior": fit.prior.label,
            "τ": tau_text(fit),
            "Log evidence": f"{fit.log_evidence:.2f}",
            f"Log Bayes factor against {first.prior.label}": f"{fit.log_evidence - first.log_evidence:+.2f}",
        }
        for fit in analysis.fits.values()
    ]
