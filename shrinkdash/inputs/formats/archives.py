"""What is inside a gzip file, or a zip of one file."""

import io
import zipfile
from pathlib import PurePosixPath
from typing import IO

import pyarrow as pa

from shrinkdash.common.panics import is_failure
from shrinkdash.inputs.formats.text import LINES_ABOVE, Opener
from shrinkdash.inputs.limits import check_size
from shrinkdash.refusal import Refusal

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_MOST_LAYERS = 3  # a browser may gzip a .gz again, and a zip may hold one
_OFFICE_MEMBERS = {"[Content_Types].xml", "mimetype"}
_SAVED_ANALYSIS = "analysis.json"


def first_bytes(opener: Opener) -> bytes:
    with opener() as stream:
        return stream.read(8)


def content(opener: Opener, most_bytes: int | None = None) -> bytes:
    """All of it, for a format that is not read from start to end."""
    with opener() as stream:
        return read_all(stream, most_bytes)


def read_all(stream: IO[bytes], most_bytes: int | None = None) -> bytes:
    whole, lines = io.BytesIO(), 0
    while block := stream.read(1 << 22):
        whole.write(block)
        lines += block.count(b"\n")
        check_size(size=whole.tell(), rows=lines - LINES_ABOVE)
        if most_bytes and whole.tell() > most_bytes:
            raise Refusal(f"The file is past the limit of {most_bytes >> 20:,} MB after decompression.")
    return whole.getvalue()


def unpacked(opener: Opener, most_bytes: int | None = None) -> Opener:
    """A workbook is left as it is, although it is a zip."""
    for _ in range(_MOST_LAYERS + 1):
        magic = first_bytes(opener)
        if magic.startswith(_GZIP):
            opener = _gunzipped(opener)
        elif magic.startswith(ZIP) and (member := _only_member(opener, most_bytes)):
            opener = member
        else:
            return opener
    raise Refusal("The file is an archive inside other archives. Unpack it, and give the table itself.")


def _gunzipped(opener: Opener) -> Opener:
    return lambda: pa.CompressedInputStream(opener(), "gzip")


def _only_member(opener: Opener, most_bytes: int | None) -> Opener | None:
    try:
        with zipfile.ZipFile(io.BytesIO(content(opener, most_bytes))) as archive:
            if _OFFICE_MEMBERS.intersection(archive.namelist()):
                return None
            member = _the_one(archive.infolist())
            check_members([member])
            with archive.open(member) as stream:
                buffer = read_all(stream, most_bytes)
    except Exception as error:  # zipfile raises half a dozen kinds on a damaged archive
        if not is_failure(error):
            raise
        raise Refusal("The file is damaged or was cut short. Download or save it again.") from error
    return lambda: pa.BufferReader(buffer)


def check_members(members: list[zipfile.ZipInfo]) -> None:
    """zipfile stops at a member's stated size, but only deflate is unpacked a little at a time."""
    check_size(size=sum(member.file_size for member in members))
    for member in members:
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(
                "The zip file has a password or an unusual compression. Unpack it, and give the table itself."
            )


def _the_one(members: list[zipfile.ZipInfo]) -> zipfile.ZipInfo:
    if members and members[0].filename == _SAVED_ANALYSIS:
        raise Refusal("This is a saved shrinkdash analysis, not a table. Open it by itself, as the main file.")
    files = [member for member in members if not (member.filename.endswith("/") or _is_litter(member.filename))]
    if len(files) != 1:
        names = ", ".join(repr(member.filename[:80]) for member in files[:5]) + (", …" if len(files) > 5 else "")
        held = f"{len(files):,} files ({names})" if files else "no file"
        raise Refusal(f"The zip file holds {held}. Unpack it, and give the one table that you want.")
    return files[0]


def _is_litter(name: str) -> bool:
    """What macOS and Windows add to a folder."""
    path = PurePosixPath(name)
    return "__MACOSX" in path.parts or path.name.startswith(".") or path.name.lower() in ("thumbs.db", "desktop.ini")
