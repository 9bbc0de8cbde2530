"""The results table, for any of the input's rows."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.genes.naming import take
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.model.fitting import LARGEST_Z

Columns = dict[str, np.ndarray | pa.Array | pa.ChunkedArray]

_LEAST_Z_FOR_SCALE = 0.1  # nearer zero, effect/z is mostly the rounding of p

# For each binary exponent of a float, the power of ten that leaves it 8 or 9 digits before the point.
_DIGIT_SCALES = np.array(
    [float(f"1e{min(max(7 - math.floor((e - 1023) * math.log10(2)), 0), 308)}") for e in range(2048)]
)


def _trimmed(values: Floats) -> Floats:
    """Further digits would be beyond the quadrature's accuracy, and would nearly double a file's size."""
    scale = _DIGIT_SCALES.take((values.view(np.int64) >> 52) & 2047)
    return np.rint(values * scale) / scale


def computed_columns(analysis: Analysis, rows: Ints, *, with_bounds: bool = True) -> Columns:
    """Our own columns. Numbers are NaN in an unused row. The bounds take the longest to work out."""
    study, ranking = analysis.study, analysis.ranking
    places = ranking.places[rows]
    blank = np.where(places < 0, np.nan, 0.0)
    effect = study.effect.values[rows] if study.effect else None
    centred, scale = _effect_scale(analysis, rows)

    first: Columns = {"id": pa.array(take(study.ids, rows)), "z": ranking.z_by_row[rows]}
    later: Columns = {}
    for key, whole_fit in analysis.fits.items():
        fit = whole_fit.subset(places)
        bounds = dict(zip(("lower", "upper"), fit.interval(analysis.rule.interval), strict=True)) if with_bounds else {}
        main = {"mean": fit.mean, "coefficient": fit.coefficient, **bounds}
        more = {"sd": fit.sd}
        if fit.local_fdr is None:
            more["wrong_sign"] = fit.wrong_sign
        else:
            more |= {"lfsr": fit.wrong_sign, "lfdr": fit.local_fdr}
        if effect is not None:
            more["effect"] = fit.coefficient * centred
            more |= {f"effect_{name}": bound * scale for name, bound in bounds.items()}
        first |= {f"{key}_{name}": _trimmed(values + blank) for name, values in main.items()}
        first[f"{key}_selected"] = analysis.lists[key].holds(places)
        later |= {f"{key}_{name}": _trimmed(values + blank) for name, values in more.items()}

    shared: Columns = {"z_rank": pa.array(places + 1, mask=places < 0)}
    if study.signed:
        sign = ranking.directions(rows)
        shared["direction"] = _words(["up", "down"], np.select([sign > 0, sign < 0], [0, 1], 2))
    shared["tier"] = _words([tier.name for tier in analysis.tiers], analysis.tier_of(places))
    shared |= {"p_from_z": _trimmed(p_from_z(ranking.z_by_row[rows])), "bh_q": _trimmed(ranking.q[places] + blank)}
    shared["bh_selected"] = analysis.yardstick.holds(places)
    if ranking.null:
        shared["z_before_null"] = study.z[rows]
    if effect is not None:
        shared["raw_effect"] = effect
    if study.expression:
        shared |= {name: values[rows] for name, values in study.expression.statistics.items()}
    return first | shared | later | {"note": _words(list(study.notes.categories), study.notes.codes[rows])}


def _words(words: list[str], codes: np.ndarray) -> pa.Array:
    """The word for each code; a code past the end gives nothing."""
    return pa.array([*words, ""], pa.string()).take(codes)


def _effect_scale(analysis: Analysis, rows: Ints) -> tuple[Floats, Floats]:
    """The effect that is shrunk, and its size for each unit of z.

    The standard error is the one that z implies. The file's would not match a z that came from a t statistic.
    """
    study, null = analysis.study, analysis.ranking.null
    if study.effect is None:
        return np.empty(0), np.empty(0)
    z, effect = study.z[rows], study.effect.values[rows]
    effect[np.abs(effect) > LARGEST_Z] = np.nan  # infinite, or so large that its bounds would be
    se = np.full(len(rows), np.nan) if study.effect.se is None else study.effect.se[rows]
    np.divide(effect, z, out=se, where=(np.abs(z) >= _LEAST_Z_FOR_SCALE) & ~study.at_least[rows])
    se[~((se > 0) & (se < LARGEST_Z))] = np.nan
    return (effect - null.centre * se, se * null.width) if null else (effect, se)


def results(analysis: Analysis, rows: Ints) -> pa.Table:
    """Our columns, then the user's as text. An empty cell is null."""
    columns = {
        name: pa.array(values, from_pandas=True) if isinstance(values, np.ndarray) else values
        for name, values in computed_columns(analysis, rows).items()
    }
    own = analysis.study.rows
    for name, cells in own.items():
        unique = str(name)
        while unique in columns or (unique != name and unique in own):
            unique += "_input"
        columns[unique] = pa.array(take(cells, rows))
    return pa.table(columns)


def results_frame(analysis: Analysis) -> pd.DataFrame:
    """The whole table, with a row for each input row."""
    return results(analysis, np.arange(len(analysis.study.z))).to_pandas()
