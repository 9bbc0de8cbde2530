"""Fold changes and other effects, put on a scale that is centred on 0."""

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.reading import EFFECT_SCALES
from shrinkdash.inputs.study import Effect

# Each scale's label and log base, once centred.
_CENTRED = {
    "ln": ("natural log fold change", float(np.e)),
    "log10": ("log10 fold change", 10.0),
    "odds-ratio": ("log odds ratio", float(np.e)),
    "log-odds": ("log odds ratio", float(np.e)),
    "other": ("effect", None),
}
_LOG2 = ("log2 fold change", 2.0)


def scale_of(role: str, values: Floats) -> str | None:
    """The scale of a column of effects, from its name's role and a sample of its values. None if it is unsure."""
    has_negatives = bool(np.any(values < 0))
    if role == "fold":
        return _fold_scale(values) if has_negatives else "ratio"
    if role == "odds-ratio" and has_negatives:
        return "other"  # REGENIE's one column holds an odds ratio or a slope, as the trait has it
    if role == "size":
        return "ratio"
    if role in EFFECT_SCALES and role != "other":
        return role
    may_be_ratios = not has_negatives and (role != "other" or (len(values) >= 20 and values.min() < 1 < values.max()))
    return None if may_be_ratios else "other"


def _fold_scale(values: Floats) -> str | None:
    """Unchanged genes crowd round 0 on a log scale, round 1 as ratios, and just beyond ±1 as signed fold changes."""
    sizes = np.abs(values[values != 0])
    within, beyond = np.count_nonzero(sizes < 1), np.count_nonzero((sizes >= 1) & (sizes < 2))
    if 10 * within <= beyond:
        return "signed-fold"
    if np.mean(values < 0) <= 0.01:
        return "ratio"
    return "log2" if within > beyond and abs(np.median(values)) < 0.5 else None


def centred(values: Floats, scale: str | None) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):  # a ratio of 0 is −∞, and a negative one is no ratio
        if scale == "ratio":
            return np.log2(values)
        if scale == "odds-ratio":
            return np.log(values)
        if scale == "signed-fold":
            sizes = np.abs(values)  # none is under 1, unless a mean was negative or the tool writes 0 for no change
            return np.sign(values) * np.log2(np.where(values == 0, 1, np.where(sizes < 1, np.nan, sizes)))
    return values


def to_effect(values: Floats, errors: Floats | None, scale: str) -> Effect:
    """GWAS tools give an odds ratio's standard error on the log scale; that of another ratio could be on either."""
    label, log_base = _CENTRED.get(scale, _LOG2)
    return Effect(centred(values, scale), None if scale in ("ratio", "signed-fold") else errors, label, log_base)
