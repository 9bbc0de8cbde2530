"""How large an input may be."""

from shrinkdash.refusal import Refusal

MAX_BYTES = 2 * 1024**3  # after decompression
MAX_ROWS = 20_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 400_000_000  # even an empty cell takes 8 bytes of memory
MAX_LINES = 2_000_000  # of a file that is read as a list of lines, such as gene sets
MAX_SHEET_CELLS = 50_000_000  # in all of a workbook; each sheet is unpacked as a full rectangle of Python objects


def check_size(*, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    """Refuse an input that is known to have at least this many bytes, rows and columns, if that is too many."""
    _check(size, MAX_BYTES, f"{MAX_BYTES / 1024**3:g} GB after decompression")
    _check(rows, MAX_ROWS, f"{MAX_ROWS:,} rows")
    _check(columns, MAX_COLUMNS, f"{MAX_COLUMNS:,} columns")
    _check(rows * columns, MAX_CELLS, f"{MAX_CELLS:,} cells")


def check_sheet_cells(cells: int) -> None:
    _check(cells, MAX_SHEET_CELLS, f"{MAX_SHEET_CELLS:,} cells in a workbook")


def _check(amount: int, most: int, limit: str) -> None:
    if amount > most:
        raise Refusal(
            f"The file is past the limit of {limit}. Save one comparison, with only the columns that you need."
        )
