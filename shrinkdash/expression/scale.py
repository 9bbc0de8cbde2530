"""Putting expression values on the log scale, where a t-test belongs."""

from collections.abc import Sequence

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.checks import refuse_counts
from shrinkdash.inputs.layouts.columns import Columns

LARGEST_LOG = 50  # even mass spectrometry stays under 2⁴⁰
# Where the lowest 1% of values lie above these, a 0 is far from any measurement and stands for "not measured".
CLEAR_OF_ZERO = 5
CLEAR_OF_ZERO_IN_LOGS = 12
_GLANCE = 200_000  # values; enough for a percentile
_PROBE = r".+_[as]t$|ILMN_\d|A_\d+_P\d"  # Affymetrix, Illumina, Agilent


def refuse_count_matrix(columns: Columns, samples: Sequence[str], id_column: str | None) -> None:
    """Refuse read counts, but not a microarray's intensities that were rounded to whole numbers."""
    is_geo_array = any(row[:2] == ("!Sample_type", "RNA") for row in columns.table.preamble)
    if is_geo_array or (id_column and columns.sample(id_column).str.match(_PROBE).mean() > 0.5):
        return
    values = np.concatenate([columns.values(name) for name in samples])
    positive = values[np.isfinite(values) & (values > 0)]
    # Counts estimated by RSEM or salmon are whole only for genes that share no reads with another.
    if 2 * np.count_nonzero(positive % 1 == 0) > len(positive):
        refuse_counts(np.round(values))


def to_log2(values: Floats) -> tuple[Floats, str]:
    """Log2 values, NaN where missing, and a sentence that says what was done."""
    glance = values[:: 1 + values.size // _GLANCE]
    positive = glance[glance > 0]
    low, high = np.quantile(positive, [0.01, 0.99]) if len(positive) else (0, 0)
    if high <= LARGEST_LOG:
        remark = "The values look logged already, and are taken to be log2."
        if low > CLEAR_OF_ZERO_IN_LOGS and (zeros := values == 0).any():
            return np.where(zeros, np.nan, values), f"{remark} {_taken_as_missing(int(zeros.sum()))}"
        return values, remark

    remark = "The values look unlogged, so they were logged"
    unloggable = int((values <= 0).sum())
    if unloggable and low <= CLEAR_OF_ZERO:
        # These zeros are the weakest expression. Calling them missing would drop the genes that switch on or off.
        return np.log2(np.maximum(values, 0) + 1), f"{remark} as log2(value + 1), counting any negative value as 0."
    logged = np.log2(values, out=np.full_like(values, np.nan), where=values > 0)
    return logged, f"{remark} (log2). {_taken_as_missing(unloggable) if unloggable else ''}".strip()


def _taken_as_missing(count: int) -> str:
    return f"Values of 0 or less lie far below the rest, so they were taken as missing ({count:,} in all)."
