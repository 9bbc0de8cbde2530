"""The results table, for any of the input's rows."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa

from shrinkdash.analysis.analysis import Analysis
from shrinkdash.analysis.effects import chance_of_effect, effect_scale, least_effect
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.genes.naming import take
from shrinkdash.inputs.numbers import arrow
from shrinkdash.inputs.tails import p_from_z

Columns = dict[str, np.ndarray | pa.Array | pa.ChunkedArray]

# For each binary exponent of a float, the power of ten that leaves it 8 or 9 digits before the point.
_DIGIT_SCALES = np.array(
    [float(f"1e{min(max(7 - math.floor((e - 1023) * math.log10(2)), 0), 308)}") for e in range(2048)]
)


def trimmed(values: Floats) -> Floats:
    """Further digits would be beyond the quadrature's accuracy, and would nearly double a file's size."""
    scale = _DIGIT_SCALES.take((values.view(np.int64) >> 52) & 2047)
    digits = values * scale
    return np.divide(np.rint(digits, out=digits), scale, out=digits)


def computed_columns(analysis: Analysis, rows: Ints, *, with_bounds: bool = True) -> Columns:
    """Our own columns. Numbers are NaN in an unused row. The bounds take the longest to work out."""
    study, ranking = analysis.study, analysis.ranking
    places = ranking.places[rows]
    blank = np.where(places < 0, np.nan, 0.0)
    scale = effect_scale(ranking, rows)

    first: Columns = {"id": _cells(study.ids, rows), "z": ranking.z_by_row[rows]}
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
        if scale:
            more["effect"] = fit.coefficient * scale.whole
            more |= {f"effect_{name}": bound * scale.per_z for name, bound in bounds.items()}
        first |= {f"{key}_{name}": trimmed(values + blank) for name, values in main.items()}
        first[f"{key}_selected"] = analysis.lists[key].holds(places)
        later |= {f"{key}_{name}": trimmed(values + blank) for name, values in more.items()}

    leading = analysis.recommended_prior
    shared: Columns = {}
    if study.symbols is not None and not ranking.has_own_symbols:
        shared["symbol"] = _cells(study.symbols, rows)
    shared["recommended"] = analysis.recommended.holds(places)
    shared["recommended_effect"] = later[f"{leading}_effect"] if scale else first[f"{leading}_mean"]
    if least := least_effect(ranking, analysis.rule.true_fold_change, "true_fold_change"):
        shared["true_fold_chance"] = trimmed(chance_of_effect(ranking, analysis.fits[leading], rows, least))
    shared["z_rank"] = pa.array(places + 1, mask=places < 0)
    if study.signed:
        sign = ranking.directions(rows)
        side = np.select([sign > 0, sign < 0], [0, 1], 2)
        shared["direction"] = _words(["up", "down"], side)
        if study.sides:
            shared["higher_in"] = _words(list(study.sides), side)
    shared["tier"] = _words([tier.name for tier in analysis.tiers], analysis.tier_of(places))
    shared |= {"p_from_z": trimmed(p_from_z(ranking.z_by_row[rows])), "bh_q": trimmed(ranking.q[places] + blank)}
    shared["bh_selected"] = analysis.bh.holds(places)
    if ranking.null:
        shared["z_before_null"] = study.z[rows]
    if study.effect:
        shared["raw_effect"] = study.effect.values[rows]
    shared |= {name: values[rows] for name, values in study.extra_columns.items()}
    return first | shared | later | {"note": _words(list(study.notes.categories), study.notes.codes[rows])}


def _cells(column: pd.Series, rows: Ints) -> pa.Array | pa.ChunkedArray:
    """A run of rows is sliced in Arrow, as pandas would hold the interpreter's lock for much longer."""
    is_run = len(rows) and (np.diff(rows) == 1).all()
    return arrow(column)[rows[0] : rows[-1] + 1] if is_run else pa.array(take(column, rows))


def _words(words: list[str], codes: np.ndarray) -> pa.Array:
    """The word for each code; a code past the end gives nothing."""
    return pa.array([*words, ""], pa.string()).take(codes)


def results(analysis: Analysis, rows: Ints) -> pa.Table:
    """Our columns, then the user's as text. An empty cell is null, or NaN among floats."""
    columns = computed_columns(analysis, rows)
    own = analysis.study.rows
    for name, cells in own.items():
        unique = str(name)
        while unique in columns or (unique != name and unique in own):
            unique += "_input"
        columns[unique] = _cells(cells, rows)
    return pa.table(columns)


def results_frame(analysis: Analysis) -> pd.DataFrame:
    """The whole table, with a row for each input row."""
    return results(analysis, np.arange(len(analysis.study.z))).to_pandas()
