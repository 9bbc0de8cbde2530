"""What the results' columns hold, for the reader of a workbook."""

from shrinkdash.analysis import Analysis
from shrinkdash.wording.advice import named
from shrinkdash.wording.summary import up_means

_EVERY_TABLE = {
    "z": "The gene's evidence on a common scale: 2 is about p = 0.05. Empty if the row was not used; see note.",
    "…_selected": "Whether that prior, or Benjamini–Hochberg (bh) at 5%, selects the gene.",
    "…_mean": "The shrunken z. It is not a fold change.",
    "…_coefficient": "The share of z that the prior keeps.",
    "…_lower, …_upper": "The credible interval of the true z.",
    "raw_effect": "Your file's fold change or effect, on a log scale.",
    "…_effect": "The shrunken fold change or effect, on the scale of raw_effect.",
    "…_effect_lower, …_upper": "Its credible interval.",
    "tier": "Which lists hold the gene.",
    "p_from_z, bh_q": "The p-value, and the false discovery rate of a list that stops at this gene.",
    "…_sd": "The posterior standard deviation of the true z.",
    "…_wrong_sign": "The chance that the true z has the other sign. It is near 0.5 for a gene with no change.",
    "…_lfsr, …_lfdr": "The chance that the gene is unchanged or changed the other way (lfsr), or unchanged (lfdr).",
    "gene, probes": "With one row for each gene: the gene, and how many probes were tested for it.",
    "probes_recommended": "How many of those probes are in the recommended list.",
    "probes_agree": "yes: all go one way. partly: some go the other way, within noise. no: one does, with p < 0.05.",
    "After note": "Your own columns.",
}


def column_key(analysis: Analysis) -> dict[str, str]:
    """What "up" means holds the user's text."""
    study, rule = analysis.study, analysis.rule
    shrunken = study.effect.label if study.effect else "z, as the table has no effects,"
    first = {
        "recommended": f"The list to act on: those with {analysis.recommended.criterion}.",
        "recommended_effect": f"The shrunken {shrunken} under {named(analysis.recommended_prior)}.",
    }
    if rule.true_fold_change > 1:
        first["true_fold_chance"] = f"The chance that the true fold change is at least {rule.true_fold_change:g}."
    if study.signed:
        first["direction"] = f"{up_means(study)} So does a positive z or effect."
    if study.signed and study.sides:
        first["higher_in"] = "The side that the gene is higher in."
    if study.symbols is not None and not analysis.ranking.has_own_symbols:
        first["symbol"] = "The gene's symbol, from the annotation."
    return first | _EVERY_TABLE
