"""Which genes each row stands for, and which rows each gene has."""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints
from shrinkdash.genes.naming import blank_symbols, split_symbols
from shrinkdash.inputs.numbers import arrow
from shrinkdash.inputs.study import Study


class GeneIndex:
    """A "gene" here is a position in `names`: symbols where the table has any, or else ids.

    A row of "A /// B" stands for both genes, and a row with a blank symbol for none. Letter case tells genes apart,
    as it does in the fly.
    """

    def __init__(self, ids: pd.Series, symbols: pd.Series | None) -> None:
        self.by_symbol, self._row_count = symbols is not None, len(ids)
        column = ids if symbols is None else symbols
        parts, rows = (arrow(ids), np.arange(len(ids))) if symbols is None else split_symbols(symbols)
        encoded = pc.dictionary_encode(parts.combine_chunks())
        is_named = ~blank_symbols(encoded.dictionary.to_pandas(), column)
        self.names: pa.Array = encoded.dictionary.filter(is_named)
        codes = encoded.indices.to_numpy()
        kept = is_named[codes]
        if len(parts) > len(ids):  # a cell may name one gene twice, once for each transcript
            shared = np.flatnonzero(np.bincount(rows)[rows] > 1)
            kept[shared] &= ~pd.Series(rows[shared] * len(is_named) + codes[shared]).duplicated().to_numpy()
        # Each pair of a row and one of its genes, in the order of the rows.
        self.rows: Ints = rows[kept].astype(np.intp)
        self.genes: Ints = (np.cumsum(is_named) - 1)[codes[kept]]

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def _starts(self) -> Ints:
        return np.append(0, np.bincount(self.rows, minlength=self._row_count).cumsum())

    def pairs(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every gene of these rows with its row, in the order given."""
        starts = self._starts[rows]
        counts = self._starts[rows + 1] - starts
        at = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return self.genes[at], self.rows[at]

    def first(self, rows: Ints) -> tuple[Ints, Ints]:
        """Each gene of these rows once, with the first row that stands for it, in the order given."""
        genes, rows = self.pairs(rows)
        earliest = np.full(len(self), len(genes))
        np.minimum.at(earliest, genes, np.arange(len(genes)))
        at = np.flatnonzero(earliest[genes] == np.arange(len(genes)))
        return genes[at], rows[at]

    def without_repeats(self, rows: Ints) -> Ints:
        """These rows, less any whose genes have all come before. A row that names no gene stays."""
        return rows[np.isin(rows, self.first(rows)[1]) | (self._starts[rows] == self._starts[rows + 1])]

    def rows_of(self, genes: Ints) -> Ints:
        """All the rows of these genes, in the input's order."""
        return np.unique(self.rows[np.isin(self.genes, genes)])

    def find(self, names: Sequence[str] | pa.Array | pa.ChunkedArray) -> Ints:
        """The gene with each name, or −1. The same letter case is preferred, but any will do."""
        wanted = pa.array(names, pa.large_string()) if isinstance(names, Sequence) else names.cast(pa.large_string())
        found = pc.index_in(wanted, self.names)
        if found.null_count:
            found = pc.coalesce(found, pc.index_in(pc.utf8_lower(wanted), pc.utf8_lower(self.names)))
        return np.asarray(found.fill_null(-1), np.intp)


_INDEXES: WeakKeyDictionary[Study, GeneIndex] = WeakKeyDictionary()


def gene_index(study: Study) -> GeneIndex:
    """Made once for a study, and dropped with it."""
    if study not in _INDEXES:
        _INDEXES[study] = GeneIndex(study.ids, study.symbols)
    return _INDEXES[study]
