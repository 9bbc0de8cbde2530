"""What the lists amount to, in the same words for the page, the report and the command line."""

import math

import numpy as np

from shrinkdash.analysis import Analysis, Source
from shrinkdash.analysis.findings import USUAL_P, distinct_genes, findings
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.common.text import counted, percent, probability, scientific
from shrinkdash.inputs.reading import NO_COLUMN, STATISTICS
from shrinkdash.inputs.study import Study
from shrinkdash.model.fitting import Fit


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


def up_means(study: Study) -> str:
    """Empty where the tests have no direction. The sides' names are the user's text."""
    if not study.signed:
        return ""
    if study.sides:
        return "Up means higher in {} than in {}.".format(*study.sides)
    sign = "negative" if study.reading.flip else "positive"
    return f"Up means a {sign} change in your file, which does not name its two sides."


def p_text(z: float) -> str:
    return probability(float(log10_p(z)))


def headline(gene_list: GeneList) -> str:
    return ("at least " if gene_list.runs_off_table else "") + counted(gene_list.size, gene_list.ranking.unit)


def about(gene_list: GeneList) -> str:
    usual = "The usual correction for many tests, for comparison. It shrinks nothing."
    return gene_list.fit.prior.about if gene_list.fit else usual


def cut_off_text(cut_off: float) -> str:
    return f"p ≤ {p_text(cut_off)} (|z| ≥ {cut_off:.2f})" if math.isfinite(cut_off) else "none that a gene could reach"


def rate_text(gene_list: GeneList) -> str:
    if gene_list.fdr is None:
        return "none, as the list is empty"
    return percent(gene_list.fdr) + (" before the fold-change filter" if gene_list.is_filtered else "")


def direction_text(gene_list: GeneList) -> str:
    """Empty where the list is, or has no direction."""
    both = gene_list.up_and_down
    return "{:,} up, {:,} down".format(*map(len, both)) if both and gene_list.size else ""


def facts(gene_list: GeneList) -> dict[str, str]:
    known = {}
    if gene_list.size and (genes := distinct_genes(gene_list)) is not None:
        known["Distinct genes named"] = f"{genes:,}"
    if direction := direction_text(gene_list):
        known["Direction"] = direction
    return known | {"Estimated false discovery rate": rate_text(gene_list), "Cut-off": cut_off_text(gene_list.cut_off)}


def cautions(gene_list: GeneList) -> list[str]:
    """What must be said beside the count."""
    return ([] if gene_list.size else [why_empty(gene_list)]) + limitations(gene_list)


def limitations(gene_list: GeneList) -> list[str]:
    found, said = findings(gene_list), []
    if not gene_list.passing and (tied := gene_list.ranking.tied_at_top):
        said.append(f"The file's p has a floor, shared by {tied:,} tests, which may hide stronger genes.")
    if found.weakest_p:
        said.append(f"This list is loose: it reaches past p = {USUAL_P}, to {found.weakest_p:.2g}.")
    if gene_list.runs_off_table:
        said.append("The cut-off lies beyond the end of the file, so genes that it leaves out may pass too.")
    if found.only_bounded:
        bounded = counted(found.only_bounded, "gene")
        said.append(f"The file cannot show whether {bounded} with only a bound on p would pass.")
    if found.own_count is not None:
        said.append(f"Your file's own adjusted p passes {found.own_count:,}, as its tool adjusts differently.")
    return said


def why_empty(gene_list: GeneList) -> str:
    ranking = gene_list.ranking
    if gene_list.passing:
        return f"The fold-change filter removes all that pass the cut-off ({gene_list.passing:,})."
    if not math.isfinite(gene_list.cut_off):
        return "No gene passes, as this prior finds no sign of any change."
    needed, best = p_text(gene_list.cut_off), p_text(ranking.z[0])
    return f"No gene passes: it takes p under {needed}, and the best has {best}."


def confounding_notes(source: Source) -> list[str]:
    """What every page of results must say."""
    names = [one.name for one in source.experiment.adjustments.confounded] if source.experiment else []
    return [f"{name} cannot be told from the groups, so any difference here may come from it." for name in names]


def general_notes(analysis: Analysis) -> list[str]:
    """What bears on every list."""
    notes = confounding_notes(analysis.source)
    if analysis.ranking.is_partial:
        notes.append("These results are from a partial table, which can select far fewer genes than the whole one.")
    if null := analysis.ranking.null:
        notes.append(
            f"z, p and the error rates use a null estimated from the data: centre {null.centre:.3f}, "
            f"width {null.width:.3f}."
        )
    if analysis.rule.min_fold_change > 1:
        notes.append(f"Every list also asks for a raw fold change of at least {analysis.rule.min_fold_change:g}.")
    if analysis.rule.true_fold_change > 1:
        notes.append(
            f"The recommended list keeps only genes with at least a {100 * analysis.rule.true_fold_chance:g}% chance "
            f"that the true fold change is {analysis.rule.true_fold_change:g} or more."
        )
    if analysis.rule.rule in ("fdr", "top") and len(analysis.lists) > 1:
        notes.append("The priors rank genes alike, so this rule gives them one list. Their estimates still differ.")
    return notes


def _tau_text(fit: Fit) -> str:
    if fit.tau is None:
        return "none"
    quantiles = fit.tau.quantile(np.array([0.025, 0.5, 0.975])) / math.log(10)
    low, middle, high = (f"{10**power:.3g}" if abs(power) < 3 else scientific(power) for power in quantiles)
    bound = f", on its {fit.tau.bound} bound" if fit.tau.bound else ""
    return (middle if fit.tau.is_single else f"{middle} (95%: {low} to {high})") + bound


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


def criterion_rows(analysis: Analysis) -> list[dict[str, str]]:
    return [
        {"List": one.label, "Selects genes with": one.criterion, "Cut-off": cut_off_text(one.cut_off)}
        for one in (analysis.recommended, *analysis.all_lists)
    ]


def evidence_rows(analysis: Analysis) -> list[dict[str, str]]:
    first, is_partial = next(iter(analysis.fits.values())), analysis.ranking.is_partial
    return [
        {
            "Prior": fit.prior.label,
            "τ": _tau_text(fit),
            "Share with no change": "" if fit.null_share is None or is_partial else f"{fit.null_share:.1%}",
            "Log evidence": f"{fit.log_evidence:.2f}",
            f"Log Bayes factor against {first.prior.label}": f"{fit.log_evidence - first.log_evidence:+.2f}",
        }
        for fit in analysis.fits.values()
    ]
