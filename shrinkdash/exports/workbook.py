"""Tables as an Excel workbook, in which text stays text."""

import io
import re
import shutil
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import pyarrow as pa

from shrinkdash.common.panics import is_failure
from shrinkdash.common.text import shortened
from shrinkdash.refusal import Refusal

MOST_ROWS = 1_048_575  # under the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

_RESULTS = "Results"
_INSTEAD = "Give --out a .csv or .tsv name."
_SCRATCH_BYTES_A_CELL = 50
_SHARE_FOR_ROWS = 0.4  # of the time; the rest goes on compression
_SECONDS_BETWEEN_REPORTS = 0.2
_DATES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")

Progress = Callable[[float], None]
Records = Iterable[dict[str, Any]]


def refuse_oversize(rows: int, columns: int, longest_text: int) -> None:
    """Excel would drop the excess without a word."""
    if rows > MOST_ROWS:
        excess = f"{MOST_ROWS:,} rows, and this table has {rows:,}"
    elif columns > MOST_COLUMNS:
        excess = f"{MOST_COLUMNS:,} columns, and this table has {columns:,}"
    elif longest_text > MOST_CHARACTERS:
        excess = f"{MOST_CHARACTERS:,} characters in a cell, and this table has a longer one"
    else:
        return
    raise Refusal(f"Excel holds at most {excess}. CSV and TSV hold it all.", flags=_INSTEAD)


def cell_values(column: pa.ChunkedArray) -> list[Any]:
    """None or NaN makes an empty cell."""
    is_quick = pa.types.is_floating(column.type) or not column.null_count
    return column.to_numpy().tolist() if is_quick else column.to_pylist()


@dataclass
class _Feed:
    """Hands rows to the writer's thread, and tells the caller's thread how far it is."""

    names: list[str]
    rows: int
    chunks: Iterable[list[list[Any]]]
    fed: int = 0
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None
    abandoned: threading.Event = field(default_factory=threading.Event)

    def records(self) -> Iterator[dict[str, Any]]:
        if not self.rows:
            yield dict.fromkeys(self.names)  # the writer takes the header from the first record
        for columns in self.chunks:
            if self.abandoned.is_set():
                raise InterruptedError
            yield from (dict(zip(self.names, row, strict=False)) for row in zip(*columns, strict=True))
            self.fed += len(columns[0])
        self.ended = time.monotonic()

    def share_done(self) -> float:
        if self.ended is None:
            return _SHARE_FOR_ROWS * self.fed / max(self.rows, 1)
        # Compression reports nothing, so its share is an estimate from the time that the rows took.
        half_life = 0.5 * (self.ended - self.started) + 0.01
        return 1 - (1 - _SHARE_FOR_ROWS) * 0.5 ** ((time.monotonic() - self.ended) / half_life)


def write_workbook(
    sink: BinaryIO,
    names: list[str],
    rows: int,
    chunks: Iterable[list[list[Any]]],
    notes: Mapping[str, Mapping[str, str]],
    progress: Progress,
) -> None:
    """Each chunk is a list of columns. Each of `notes` gets a sheet of names and their text."""
    _check_scratch_space(rows * len(names))
    feed = _Feed(names, rows, chunks)
    sheets: dict[str, Records] = {_RESULTS: feed.records()}
    for title, pairs in notes.items():
        if pairs:
            sheets[title] = [{title: name, "": shortened(text, MOST_CHARACTERS)} for name, text in pairs.items()]
    with ThreadPoolExecutor(1) as pool:
        made = pool.submit(_made, sheets)
        try:
            while not made.done():
                progress(feed.share_done())
                wait([made], _SECONDS_BETWEEN_REPORTS)
        finally:
            feed.abandoned.set()
    sink.write(made.result().getbuffer())


def _check_scratch_space(cells: int) -> None:
    """The writer keeps the rows in a temporary file that has no name, so that even a killed process leaves nothing."""
    needed = cells * _SCRATCH_BYTES_A_CELL
    try:
        with tempfile.TemporaryFile() as trial:
            trial.truncate(needed)  # fails past a limit on the size of files
        has_room = shutil.disk_usage(tempfile.gettempdir()).free >= needed
    except OSError:
        has_room = False
    if not has_room:
        raise Refusal(
            f"The workbook needs {needed / 1e6:,.1f} MB in the temporary folder while it is made, and there is too "
            "little room. CSV and TSV need none.",
            flags=_INSTEAD,
        )


def _made(sheets: dict[str, Records]) -> io.BytesIO:
    from rustpy_xlsxwriter import write_worksheets  # only a workbook needs it

    content = io.BytesIO()
    try:
        # Not with `dedupe_strings`: that takes text like "<r>…</r>" for markup, and holds every cell in memory.
        write_worksheets(
            list(sheets.items()),
            content,
            freeze_panes={_RESULTS: {"row": 1, "col": 1}},
            bold_headers=True,
            column_width={_RESULTS: 20},
            column_widths={title: [26, 110] for title in sheets if title != _RESULTS},
            autofilter={_RESULTS: True},
            inf_value="inf",
        )
    except BaseException as error:
        if not is_failure(error):
            raise
        raise Refusal(
            "The workbook could not be made: the disk is full, or the table is too large. CSV and TSV hold it all.",
            flags=_INSTEAD,
        ) from error
    _remove_dates(content)
    return content


def _remove_dates(content: io.BytesIO) -> None:
    """So that one analysis always gives the same bytes. The dates stand near the end, and only that is rewritten."""
    with zipfile.ZipFile(content, "a") as archive:
        start = archive.filelist.index(archive.getinfo("docProps/core.xml"))
        tail = [(member, archive.read(member)) for member in archive.filelist[start:]]
        archive.start_dir = tail[0][0].header_offset
        del archive.filelist[start:]
        for member, xml in tail:
            del archive.NameToInfo[member.filename]
            archive.writestr(member, _DATES.sub(b"", xml))
