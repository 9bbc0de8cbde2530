"""A file's text as UTF-8, measured and held to the limits before anything is parsed."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from shrinkdash.inputs.formats.grid import EMPTY
from shrinkdash.inputs.limits import check_size
from shrinkdash.refusal import Refusal

Opener = Callable[[], pa.NativeFile]
LINES_ABOVE = 1000  # allowed for titles and comments, before the rows are known
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\ufffd]")
_BLOCK = 1 << 20
_HEAD = 1 << 16


class NotTextError(Refusal):
    def __init__(self, kind: str = "a binary file") -> None:
        super().__init__(f"This is {kind}, not a table. Save the table itself as CSV, TSV, Excel or Parquet.")


@dataclass(frozen=True)
class FileText:
    open: Opener
    lines: int  # counted on the bytes, so that a parser's rows can be checked against it
    is_ascii: bool
    has_quotes: bool

    def decoded(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.open(), "utf-8-sig", errors="replace")

    def head(self) -> str:
        """Enough of the start to tell the format by."""
        with self.decoded() as stream:
            return stream.read(_HEAD)

    def whole(self) -> bytes:
        """Valid UTF-8, with LF for every line end."""
        return _as_utf8(self.decoded())


def read_text(opener: Opener) -> FileText:
    text, telling = _survey(opener)
    if not text.lines:
        raise Refusal(EMPTY)
    if telling and not (encoding := _encoding(telling)).startswith("utf-8"):
        text = text_of(_as_utf8(io.TextIOWrapper(opener(), encoding, errors="replace")))
    start = text.head()[:2000]
    if len(_CONTROL.findall(start)) > 8 + len(start) // 20:
        raise NotTextError
    return text


def text_of(utf8: bytes | memoryview) -> FileText:
    buffer = pa.py_buffer(utf8)
    return _survey(lambda: pa.BufferReader(buffer))[0]


def _survey(opener: Opener) -> tuple[FileText, bytes]:
    """One pass that holds nothing: it applies the limits, and finds a part of the file that shows its encoding."""
    size = breaks = 0
    telling: list[bytes] = []
    has_quotes, last = False, b""
    with opener() as stream:
        while block := stream.read(_BLOCK):
            # The first block that is not plain ASCII, and the next, in case a character lies across the two.
            if len(telling) < 2 and (telling or not block.isascii() or b"\0" in block[:2]):
                telling.append(block)
            size += len(block)
            has_quotes = has_quotes or b'"' in block
            breaks += _line_breaks(block) - (last + block[:1] == b"\r\n")
            check_size(size=size, rows=breaks - LINES_ABOVE)
            last = block[-1:]
    return FileText(opener, breaks + (last not in b"\r\n"), not telling, has_quotes), b"".join(telling)


def _line_breaks(block: bytes) -> int:
    """LF, CR and CRLF count once each."""
    codes = np.frombuffer(block, np.uint8)
    feeds = codes == ord("\n")
    if b"\r" not in block:
        return int(np.count_nonzero(feeds))
    returns = codes == ord("\r")
    return int(np.count_nonzero(feeds | returns) - np.count_nonzero(returns[:-1] & feeds[1:]))


def _encoding(sample: bytes) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample))["encoding"]
    if encoding is None:
        raise NotTextError
    return encoding.lower()


def _as_utf8(stream: io.TextIOWrapper) -> bytes:
    with stream, io.BytesIO() as utf8:
        while block := stream.read(_BLOCK):
            utf8.write(block.encode())
            check_size(size=utf8.tell())
        return utf8.getvalue()
