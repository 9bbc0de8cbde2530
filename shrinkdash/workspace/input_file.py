"""A file that the user gave, read once however many comparisons use it."""

import io
from pathlib import Path

from shrinkdash.common.text import encodable
from shrinkdash.inputs import Table, read_table
from shrinkdash.inputs.limits import check_size
from shrinkdash.refusal import Refusal

SAVED_ENDING = ".shrinkdash"
MANIFEST = "analysis.json"  # a saved analysis's first member
_ZIP_HEADER_BYTES = 30  # before the first member's name


class InputFile:
    """`name` is the user's text. The content is held in memory, or left where it is on disk."""

    def __init__(self, name: str, content: bytes | Path) -> None:
        self.name, self.content = name, content
        self._tables: dict[str | None, Table | Refusal] = {}

    @classmethod
    def at(cls, path: str | Path) -> "InputFile":
        path = Path(path)
        return cls(encodable(path.name), path if path.is_file() else path.read_bytes())  # a pipe is read only once

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    @property
    def is_saved_analysis(self) -> bool:
        """By its name, or by its start where a mail program has renamed it."""
        with self.content.open("rb") if isinstance(self.content, Path) else io.BytesIO(self.content) as stream:
            start = stream.read(_ZIP_HEADER_BYTES + len(MANIFEST))
        return self.name.lower().endswith(SAVED_ENDING) or (start[:2] == b"PK" and start.endswith(MANIFEST.encode()))

    def read(self) -> bytes:
        check_size(size=self.size)
        return self.content.read_bytes() if isinstance(self.content, Path) else self.content

    def table(self, sheet: str | None = None) -> Table:
        if (table := self._tables.get(sheet)) is None:
            try:
                table = read_table(self.content, self.name, sheet)
                table = self._tables.setdefault(table.sheet, table)
            except Refusal as refusal:
                table = refusal.bare()
            self._tables[sheet] = table
        if isinstance(table, Refusal):
            raise table.bare()
        return table

    def release(self) -> None:
        self._tables = {}
