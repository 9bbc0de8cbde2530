"""From the posterior of z back to the scale of the file's effects."""

import math
from dataclasses import dataclass

import numpy as np

from shrinkdash.analysis.ranking import Ranking
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.common.options import flag
from shrinkdash.inputs.study import Study
from shrinkdash.model.fitting import LARGEST_Z, Fit
from shrinkdash.refusal import Refusal

LEAST_Z_FOR_SCALE = 0.1  # nearer zero, effect/z is mostly the rounding of p
_BATCH = 2048
_ALL_ROWS = slice(None)


@dataclass(frozen=True, eq=False)
class EffectScale:
    whole: Floats  # what a shrinkage coefficient of 1 would keep; never more than the raw effect
    per_z: Floats  # the effect for each unit of z


def standard_errors(study: Study, rows: Ints | slice = _ALL_ROWS) -> Floats:
    """Those that z implies, or NaN. The file's would not match a z that came from a t statistic."""
    z = study.z[rows]
    se = np.full(len(z), np.nan)
    if study.effect:
        if study.effect.se is not None:
            se[:] = study.effect.se[rows]
        effect = _usable(study.effect.values[rows])
        np.divide(effect, z, out=se, where=(np.abs(z) >= LEAST_Z_FOR_SCALE) & ~study.at_least[rows])
    return np.where((se > 0) & (se < LARGEST_Z), se, np.nan)


def _usable(effects: Floats) -> Floats:
    """Without those that are infinite, or so large that their bounds would be."""
    return np.where(np.abs(effects) > LARGEST_Z, np.nan, effects)


def effect_scale(ranking: Ranking, rows: Ints) -> EffectScale | None:
    study, null = ranking.study, ranking.null
    if study.effect is None:
        return None
    z, effect, se = study.z[rows], _usable(study.effect.values[rows]), standard_errors(study, rows)
    if null is None:
        return EffectScale(effect, se)
    # Taking the null's centre off an effect may shrink it, but must not enlarge it or turn it round.
    left = np.divide(z - null.centre, z, out=np.zeros(len(rows)), where=z != 0)
    return EffectScale(effect * np.clip(left, 0, 1), se * null.width)


def shrunken_effects(ranking: Ranking, fit: Fit, rows: Ints) -> Floats:
    """On the scale of the raw effect, or of z where the table has no effects. NaN for an unused row."""
    places, scale = ranking.places[rows], effect_scale(ranking, rows)
    genes = fit.subset(places)
    return np.where(places < 0, np.nan, genes.mean if scale is None else genes.coefficient * scale.whole)


def least_effect(ranking: Ranking, fold_change: float, setting: str) -> float:
    """A fold change on the log scale of the table's effects."""
    if fold_change == 1:
        return 0.0
    effect = ranking.study.effect
    if effect is None or effect.log_base is None:
        raise Refusal(
            "This table has no fold changes to filter on.",
            setting=setting,
            flags=f"Leave out {flag(setting)}, or name them with --effect-column and --effect-scale.",
        )
    return math.log(fold_change, effect.log_base) * (1 - 1e-12)  # exactly twofold passes a least of 2


def chance_of_effect(ranking: Ranking, fit: Fit, rows: Ints, least: float) -> Floats:
    """The posterior chance that each row's true effect is at least `least`, in the direction that it was seen in."""
    chance = np.full(len(rows), np.nan)
    if scale := effect_scale(ranking, rows):
        sizes, needed = np.abs(ranking.z_by_row[rows]), least / scale.per_z
        known = np.flatnonzero(np.isfinite(sizes + needed))
        for start in range(0, len(known), _BATCH):
            some = known[start : start + _BATCH]
            chance[some] = 1 - fit.at(sizes[some]).cdf(needed[some])
    return np.clip(chance, 0, 1)
