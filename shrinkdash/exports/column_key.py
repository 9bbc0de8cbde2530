"""What the results' columns hold, for the reader of a workbook."""

COLUMN_KEY = {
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
    "…_lfsr, …_lfdr": "The mixture's local false sign rate and local false discovery rate.",
    "After note": "Your own columns.",
}
