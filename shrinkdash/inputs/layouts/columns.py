"""A table's columns, by role and by what a sample of their values looks like."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.formats.header import unnamed
from shrinkdash.inputs.layouts.names import LABEL_ROLES, P_ROLES, Name, key
from shrinkdash.inputs.layouts.recognition import recognise
from shrinkdash.inputs.layouts.tools import GALAXY_DESEQ2
from shrinkdash.inputs.layouts.vocabulary import DOWN_WORDS, REFERENCES, UP_WORDS
from shrinkdash.inputs.numbers import arrow, blanks, numbers, spread
from shrinkdash.inputs.table import Table
from shrinkdash.inputs.tails import p_from_z

_SAMPLE = 2000
_UNNAMED = re.compile(r"column ?\d+|unnamed: \d+|\.\.\.\d+|x|[xv]?\d|", re.IGNORECASE)  # ours, pandas's and R's


class TableColumns:
    def __init__(self, table: Table, layout: str | None = None) -> None:
        self.table = table
        self._samples: dict[str, pd.Series] = {}
        self._values: dict[str, Floats] = {}
        header = self._meant_header() if layout in (None, "deseq2") else list(table.cells)
        self.layout, names = recognise(header, layout)
        self.names = {column: replace(name, column=column) for column, name in zip(table.cells, names, strict=True)}
        self.names |= {column: Name(column) for column in table.samples}  # whatever they are called

    def _meant_header(self) -> list[str]:
        """The header, or DESeq2's where there is none and the sixth column is the p-value of the fifth."""
        header, galaxy = list(self.table.cells), GALAXY_DESEQ2.split()
        if len(header) < 7 or header[1:7] != [unnamed(position) for position in range(2, 8)]:
            return header
        statistic, p, adjusted = map(self.sample_numbers, header[4:7])
        tested = ~np.isnan(p)
        if not tested.any() or np.any(adjusted < p) or not np.allclose(p_from_z(statistic[tested]), p[tested], 0, 0.01):
            return header
        return galaxy if len(header) == len(galaxy) else galaxy[:7] + header[7:]

    def sample(self, column: str) -> pd.Series:
        if column not in self._samples:
            self._samples[column] = spread(self.table.cells[column], _SAMPLE).combine_chunks().to_pandas()
        return self._samples[column]

    def sample_numbers(self, column: str) -> Floats:
        """The sample row by row, so that columns can be compared."""
        return numbers(self.sample(column), self.table.decimal)

    def values(self, column: str) -> Floats:
        """The sample's numbers; none if the column is mostly text."""
        if column not in self._values:
            cells = self.sample(column)
            values = numbers(cells.str.lstrip("<>≤= "), self.table.decimal)
            values = values[~np.isnan(values)]
            is_text = 2 * len(values) < len(cells) and 20 * len(values) <= np.count_nonzero(~blanks(cells))
            self._values[column] = values[:0] if is_text else values
        return self._values[column]

    def is_numeric(self, column: str) -> bool:
        return len(self.values(column)) > 0

    def is_whole(self, column: str) -> bool:
        return self.is_numeric(column) and bool(np.all(self.values(column) == np.round(self.values(column))))

    def is_unit(self, column: str) -> bool:
        """Whether the values could be p-values."""
        values = self.values(column)
        return len(values) > 0 and bool(np.all((values >= 0) & (values <= 1)))

    def is_unnamed(self, column: str) -> bool:
        return bool(_UNNAMED.fullmatch(column))

    def is_mostly_numbers(self, column: str) -> bool:
        return bool(2 * len(self.values(column)) > np.count_nonzero(~blanks(self.sample(column))))

    def holds_calls(self, column: str) -> bool:
        """Whether the column says up and down, in words."""
        return {-1, 1} <= set(directions(self.sample(column)))

    def groups_in(self, column: str) -> tuple[str, ...]:
        """The names that a column of group names holds, in alphabetical order but with a control last."""
        cells = pd.Series(self.table.cells[column].unique()).str.strip()
        return tuple(sorted(filter(key, set(cells[~blanks(cells)])), key=lambda name: (key(name) in REFERENCES, name)))

    def called(self, name: str) -> str | None:
        """The column that a layout means by this name."""
        return next((column for column in self.names if key(column) == name), None)

    def p_values(self, name: Name) -> Floats:
        """The sample of a column of p-values or of their logs, row by row, as −log10 p."""
        values = np.abs(self.sample_numbers(name.column))
        if name.role in ("log10p", "signed-log10p") or not self.is_unit(name.column):
            return values
        with np.errstate(divide="ignore"):
            return -np.log10(values)

    def is_varied_text(self, column: str) -> bool:
        sample = self.sample(column)
        return not self.is_numeric(column) and sample[~blanks(sample)].nunique() > min(len(sample) / 2, 100)

    def is_serial(self, column: str) -> bool:
        """Whether the column holds whole numbers that are nearly all different, as numeric ids do."""
        return self.is_whole(column) and len(np.unique(self.values(column))) > 0.95 * len(self.values(column))

    def is_counter(self, column: str) -> bool:
        """Whether the column holds row numbers, in any order."""
        values = self.values(column)
        return self.is_serial(column) and 0 <= values.min() <= values.max() <= len(self.table.cells)

    def having(self, roles: Sequence[str], qualifier: str | None = "") -> list[Name]:
        """The columns of these roles, best first: those of one comparison, or of any if `qualifier` is None."""
        found = [
            name
            for name in self.names.values()
            if name.role in roles and (qualifier is None or key(name.qualifier) == key(qualifier)) and self._fits(name)
        ]
        return sorted(found, key=lambda name: (roles.index(name.role), name.rank))

    def _fits(self, name: Name) -> bool:
        if name.role in LABEL_ROLES:
            return not blanks(self.sample(name.column)).all()
        if name.role == "direction":
            return self.holds_calls(name.column)
        if name.role == "higher":
            return len(self.groups_in(name.column)) == 2
        if name.role in ("p", "adjusted") and (name.term == "ttest" or (name.qualifier and len(name.term) < 4)):
            return self.is_unit(name.column)  # "P_1" may well be a patient
        if name.qualifier and name.term in ("z", "b"):
            return bool(np.any(self.values(name.column) < 0))
        return self.is_numeric(name.column) or self._has_rare_numbers(name.column)

    def _has_rare_numbers(self, column: str) -> bool:
        """A column that is blank throughout the sample may still have values elsewhere."""
        if len(self.table.cells) <= _SAMPLE or not blanks(self.sample(column)).all():
            return False
        values = numbers(self.table.cells[column], self.table.decimal)
        self._values[column] = values[~np.isnan(values)]
        return self.is_numeric(column)

    def measurements(self) -> list[str]:
        """The numeric columns that are neither ids nor row numbers."""
        numeric = [name.column for name in self.names.values() if name.role not in LABEL_ROLES]
        first = next(iter(self.names))
        skipped = first if len(self.names) > 1 and self.is_serial(first) else None
        return [column for column in numeric if column != skipped and self.is_numeric(column)]

    def unreadable_p(self) -> list[str]:
        """Columns that are named as p-values but hold no numbers."""
        named = (name.column for name in self.names.values() if name.role in P_ROLES and not name.qualifier)
        return [column for column in named if not self.is_numeric(column)]

    def repeats(self, column: str) -> pa.Array:
        if column not in self.table.repeats:
            self.table.repeats[column] = repeated_values(self.table.cells[column])
        return self.table.repeats[column]


def same_numbers(first: Floats, second: Floats) -> bool:
    """Whether two samples of columns agree but for rounding, in nearly all of the rows that have both."""
    both = np.isfinite(first) & np.isfinite(second) & ((first != 0) | (second != 0))
    return bool(np.count_nonzero(both) > 2 and np.isclose(first[both], second[both], 0.003, 0.003).mean() > 0.95)


def directions(cells: pd.Series) -> Floats:
    """1 where a cell says up, −1 where it says down, else 0."""
    words = cells.str.strip().str.lower()
    return words.isin(UP_WORDS).to_numpy(float) - words.isin(DOWN_WORDS).to_numpy(float)


def repeated_values(cells: pd.Series) -> pa.Array:
    """The values that occur more than once, blanks aside, as a struct of `values` and `counts`."""
    text = arrow(cells)
    # Ids mostly differ in their last 8 bytes, and sorting those as integers is many times faster than hashing text.
    padded = pc.ascii_lpad(text, 8) if pc.any(pc.less(pc.binary_length(text), 8)).as_py() else text
    endings = pc.binary_slice(padded.cast(pa.large_binary()), -8).cast(pa.binary(8)).combine_chunks()
    codes = endings.view(pa.uint64()).to_numpy()
    ordered = np.sort(codes)
    shared = ordered[1:][ordered[1:] == ordered[:-1]]
    counts = pc.value_counts(text.filter(pc.is_in(pa.array(codes), pa.array(shared))) if len(shared) else text[:0])
    counts = counts.filter(pc.greater(counts.field("counts"), 1))
    return counts.filter(~blanks(counts.field("values").to_pandas()))
