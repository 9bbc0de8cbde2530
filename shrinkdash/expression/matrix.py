"""Which columns of a table are samples, and their values. A table is parsed once, however its design changes."""

import re
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats, Mask
from shrinkdash.common.identifiers import ARRAY_PROBE
from shrinkdash.common.options import to_flags
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.guessing import guess
from shrinkdash.inputs.layouts.labels import read_labels
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.numbers import blanks, numbers
from shrinkdash.inputs.reading import Reading, column_or_none
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

Shared = TypeVar("Shared")

# Whole names, as keys, of numbers that describe a gene and not a sample.
_ANNOTATION = re.compile(
    r"(ncbi|entrez)(gene)?(id)?|chr|chrom|chromosome(name)?|strand|(gene|tx)?(start|end|stop)(position)?"
    r"|(gene|effective)?(length|width)|gc(content)?|gweight|(base)?mean|aveexpr|log2?(fc|foldchange)|padj|fdr"
    r"|(grand|row)?(total|sum|average)|.*(pval|pvalue|qvalue)\d*"
)
_SUMMARY = (
    r"\W*(grand|column|col|overall)?[ ._]?(totals?|sums?|means?|average|median|st(d|andard)?[ ._]*dev(iation)?)"
    r"([ ._]?of)?([ ._]?(all|signal|intensity))?\W*"
)
_GEO_SCALES = {"log2 ratio": "log2", "log10 ratio": "log10", "log e ratio": "ln"}
_MANY_READS = 100_000  # whole numbers that are typically larger are a mass spectrometer's intensities
_FEW_ROWS = 10  # of which one may be the others' sum by chance


@dataclass(frozen=True, eq=False)
class Matrix:
    cells: pd.DataFrame
    decimal: str
    samples: tuple[str, ...]
    ids: pd.Series
    symbols: pd.Series | None
    reading: Reading  # with the id and symbol columns filled in
    remarks: tuple[str, ...]
    totals: Mask  # rows that sum up the others
    stated_scale: str | None  # where the file's format has a place for it
    _parsed: dict[str, tuple[Floats, Mask | None]] = field(default_factory=dict, repr=False)
    _shared: WeakValueDictionary[Hashable, Any] = field(default_factory=WeakValueDictionary, repr=False)

    def values(self, samples: Sequence[str]) -> tuple[Floats, Mask]:
        """Rows × samples as typed, with NaN for a missing value; and the rows that have text in place of a number."""
        unread = [name for name in samples if name not in self._parsed]
        with ThreadPoolExecutor(2) as pool:  # Arrow's kernels run outside the interpreter's lock
            self._parsed.update(zip(unread, pool.map(self._parse, unread), strict=True))
        columns, stray = zip(*(self._parsed[name] for name in samples), strict=True)
        has_text = np.logical_or.reduce([np.zeros(len(self.ids), bool), *(rows for rows in stray if rows is not None)])
        return np.array(columns).T, has_text

    def _parse(self, sample: str) -> tuple[Floats, Mask | None]:
        column = numbers(self.cells[sample], self.decimal)
        stray = np.isnan(column)
        if stray.any():
            stray[stray] = ~blanks(self.cells[sample][stray])
        column[np.isinf(column) | self.totals] = np.nan  # the log of 0 is infinite
        return column, stray if stray.any() else None

    def shared(self, recipe: Hashable, make: Callable[[], Shared]) -> Shared:
        """One result for every comparison that asks for it, kept for as long as any of them holds it."""
        made = self._shared.get(recipe)
        if made is None:
            made = self._shared[recipe] = make()
        return made


_MATRICES: WeakKeyDictionary[Table, tuple[Reading, Matrix]] = WeakKeyDictionary()


def read_matrix(table: Table, reading: Reading) -> Matrix:
    """Of `reading`, only the id and symbol columns apply."""
    if idle := to_flags(reading, without=("sheet", "id_column", "symbol_column")):
        raise Refusal("A matrix is tested whole, from its samples.", flags=f"Leave out {idle[0]}.")
    labels = Reading(id_column=reading.id_column, symbol_column=reading.symbol_column)
    known = _MATRICES.get(table)
    if known is None or known[0] != labels:
        known = _MATRICES[table] = labels, _read(table, labels)
    return known[1]


def _read(table: Table, labels: Reading) -> Matrix:
    guessed = guess(table, labels)
    if guessed.obstacle is not None and guessed.obstacle.setting in ("id_column", "symbol_column"):
        raise guessed.obstacle
    columns = guessed.columns
    reading = Reading(
        sheet=table.sheet, id_column=guessed.reading.id_column, symbol_column=guessed.reading.symbol_column
    )
    samples = table.samples or _sample_columns(columns)
    samples = tuple(name for name in samples if name not in (reading.id_column, reading.symbol_column))
    if len(samples) < 2:
        raise Refusal("This is no expression matrix, which has a row for each gene and a column for each sample.")
    _refuse_counts(columns, samples, column_or_none(reading.id_column))
    ids, symbols, remarks = read_labels(columns, table.cells, reading)
    totals = _total_rows(table, ids, samples)
    scale = _GEO_SCALES.get(table.value_type)
    return Matrix(table.cells, table.decimal, samples, ids, symbols, reading, (*table.remarks, *remarks), totals, scale)


def _sample_columns(columns: TableColumns) -> tuple[str, ...]:
    """The columns of numbers, less those whose name or values show them to be ids or annotation."""
    numeric = [name for name in columns.measurements() if not _ANNOTATION.fullmatch(key(name))]
    # Among samples with decimals, a column of whole numbers holds ids, positions or tallies.
    with_decimals = [name for name in numeric if not (columns.is_whole(name) and columns.values(name).any())]
    return tuple(with_decimals if 2 * len(with_decimals) > len(numeric) else numeric)


def _are_probes(ids: pd.Series) -> bool:
    return bool(ids.str.contains(ARRAY_PROBE).mean() > 0.5)


def _refuse_counts(columns: TableColumns, samples: Sequence[str], id_column: str | None) -> None:
    """Refuse read counts, but not a microarray's intensities that were rounded to whole numbers."""
    if columns.table.sample_type == "RNA" or (id_column and _are_probes(columns.sample(id_column))):
        return
    values = np.concatenate([columns.values(name) for name in samples])
    positive = values[np.isfinite(values) & (values > 0)]
    # Counts estimated by RSEM or salmon are whole only for genes that share no reads with another.
    if len(positive) and np.mean(positive % 1 == 0) > 0.5 and values.min() > -0.5 and np.median(positive) < _MANY_READS:
        raise Refusal(
            "This is a matrix of raw counts, on which a t-test would mislead. Run DESeq2 or edgeR on it, and bring "
            "their full table of results."
        )


def _total_rows(table: Table, ids: pd.Series, samples: Sequence[str]) -> Mask:
    """Rows that are labelled as a summary or, under any label, are the sum of all the others."""
    labels = (ids, table.cells.iloc[:, 0])
    totals = np.logical_or(*(column.str.fullmatch(_SUMMARY, case=False).to_numpy(bool) for column in labels))
    if len(ids) > _FEW_ROWS:
        values = np.nan_to_num([numbers(table.cells[name], table.decimal) for name in samples[:3]], posinf=0, neginf=0)
        others = values[:, ~totals].sum(axis=1, keepdims=True) - values
        totals |= ((others != 0) & np.isclose(values, others, rtol=1e-4, atol=0)).all(axis=0)
    return totals
