"""What is said about each row, and about the file, while its tests are worked out."""

from collections.abc import Iterable
from concurrent.futures import Executor, Future

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats, Mask
from shrinkdash.common.text import counted
from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.numbers import blanks, numbers


class RowNotes:
    def __init__(self, rows: pd.DataFrame, decimal: str, pool: Executor) -> None:
        self.rows = rows
        self.decimal = decimal
        self.remarks: list[str] = []
        self.unused = np.zeros(len(rows), bool)
        self.at_least = np.zeros(len(rows), bool)
        self.withheld = 0  # rows that were tested, but say only "not significant"
        self._notes = {"": 0}
        self._codes = np.zeros(len(rows), np.int8)
        self._pool = pool
        self._ahead: dict[str, Future[Floats]] = {}

    def read_ahead(self, columns: Iterable[str]) -> None:
        self._ahead = {column: self._pool.submit(numbers, self.rows[column], self.decimal) for column in columns}

    def numbers(self, column: str) -> Floats:
        """Shared between callers, so not to be changed."""
        if column in self._ahead:
            return self._ahead[column].result()
        return numbers(self.rows[column], self.decimal)

    def note(self, rows: Mask, text: str) -> None:
        """The reason why a row is unused is never overwritten."""
        if rows.any() and (rows := rows & ~self.unused).any():
            self._codes[rows] = self._notes.setdefault(text, len(self._notes))

    def leave_out(self, rows: Mask, reason: str) -> None:
        self.note(rows, reason)
        self.unused |= rows

    def leave_out_missing(self, rows: Mask, column: str, what: str) -> None:
        stray = self.report_text(rows, column)
        self.leave_out(stray, f"the {what} is not a number")
        self.leave_out(rows, f"no {what}")

    def report_text(self, missing: Mask, column: str) -> Mask:
        """Remark on the cells among `missing` that hold text in place of a number, and return them."""
        stray = missing & ~self.unused
        if stray.any():
            stray[stray] = ~blanks(self.rows[column][stray])
        if stray.any():
            examples = listed([cell[:40] for cell in self.rows[column][stray].unique()[:6]])
            self.remarks.append(f"Column {column!r} has text in place of a number in {count_rows(stray)}: {examples}.")
        return stray

    def by_row(self) -> pd.Categorical:
        return pd.Categorical.from_codes(self._codes, list(self._notes))


def count_rows(rows: Mask) -> str:
    return counted(int(np.count_nonzero(rows)), "row")
