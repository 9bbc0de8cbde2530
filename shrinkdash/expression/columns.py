"""Which columns of a matrix are samples, and their values."""

import re
from collections.abc import Sequence

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.layouts.columns import Columns
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.ledger import Ledger, count
from shrinkdash.inputs.numbers import blanks, numbers
from shrinkdash.inputs.table import Table

# Whole names, as keys, of numbers that describe a gene and not a sample.
_ANNOTATION = re.compile(
    r"(ncbi|entrez)(gene)?(id)?|chr|chrom|chromosome(name)?|strand|(gene|tx)?(start|end|stop)(position)?"
    r"|(gene|effective)?(length|width)|gc(content)?|gweight|(base)?mean|aveexpr|log2?(fc|foldchange)|padj|fdr"
    r"|.*(pval|pvalue|qvalue)\d*"
)


def sample_columns(table: Table) -> tuple[str, ...]:
    """The columns of numbers, less those whose name or values show them to be ids or annotation."""
    return samples_among(Columns(table))


def samples_among(columns: Columns) -> tuple[str, ...]:
    numeric = [name for name in columns.measurements() if not _ANNOTATION.fullmatch(key(name))]
    # Among samples with decimals, a column of whole numbers holds ids, positions or tallies.
    with_decimals = [name for name in numeric if not (columns.is_whole(name) and columns.values(name).any())]
    return tuple(with_decimals if 2 * len(with_decimals) > len(numeric) else numeric)


def read_values(ledger: Ledger, samples: Sequence[str]) -> Floats:
    """Rows × samples, with NaN for a missing value."""
    values = np.empty((len(ledger.rows), len(samples)), order="F")
    stray = np.zeros(len(values), dtype=bool)
    for place, name in enumerate(samples):
        column = numbers(ledger.rows[name], ledger.decimal)
        if (unread := np.isnan(column)).any():
            stray[unread] |= ~blanks(ledger.rows[name][unread])
        column[np.isinf(column)] = np.nan  # the log of 0
        values[:, place] = column
    if stray.any():
        ledger.remarks.append(f"There is text in place of a number in {count(stray)}, which was taken as missing.")
    return values
