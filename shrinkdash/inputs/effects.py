"""Fold changes and other effects, put on a scale that is centred on 0."""

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.study import Effect

# Each scale's label and log base, once centred.
_CENTRED = {
    "ln": ("natural log fold change", float(np.e)),
    "log10": ("log10 fold change", 10.0),
    "odds-ratio": ("log odds ratio", float(np.e)),
    "other": ("effect", None),
}
_LOG2 = ("log2 fold change", 2.0)


def centred(values: Floats, scale: str | None) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):  # a ratio of 0 is −∞, and a negative one is no ratio
        if scale == "ratio":
            return np.log2(values)
        if scale == "odds-ratio":
            return np.log(values)
        if scale == "signed-fold":
            return np.sign(values) * np.log2(np.maximum(np.abs(values), 1))
    return values


def to_effect(values: Floats, errors: Floats | None, scale: str) -> Effect:
    """GWAS tools give an odds ratio's standard error on the log scale; that of another ratio could be on either."""
    label, log_base = _CENTRED.get(scale, _LOG2)
    return Effect(centred(values, scale), None if scale in ("ratio", "signed-fold") else errors, label, log_base)
