"""How large an input may be."""

from shrinkdash.refusal import Refusal

MAX_BYTES = 2 * 1024**3  # after decompression
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 400_000_000  # even an empty cell takes 8 bytes of memory
MAX_SHEET_CELLS = 50_000_000  # a sheet is unpacked as a full rectangle of Python objects


def check_size(*, size: int = 0, rows: int = 0, columns: int = 0, most_cells: int = MAX_CELLS) -> None:
    """Refuse an input that is known to have at least this many bytes, rows and columns, if that is too many."""
    for amount, most, limit in (
        (size, MAX_BYTES, f"{MAX_BYTES / 1024**3:g} GB after decompression"),
        (rows, MAX_ROWS, f"{MAX_ROWS:,} rows"),
        (columns, MAX_COLUMNS, f"{MAX_COLUMNS:,} columns"),
        (rows * columns, most_cells, f"{most_cells:,} cells"),
    ):
        if amount > most:
            raise Refusal(
                f"The file is past the limit of {limit}. Save one comparison, with only the columns that you need."
            )
