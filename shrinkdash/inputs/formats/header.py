"""Where a table starts among the first rows of a file, and what its columns are called."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from shrinkdash.inputs.numbers import is_blank, looks_numeric

Row = Sequence[str]
SAMPLE_ROWS = 200
_COLUMNS_TO_JUDGE = 60


@dataclass(frozen=True)
class KnownNames:
    """What the caller can tell from a cell's text. A header is easier to find with it."""

    is_result: Callable[[str], bool]  # the name of a statistic or an effect
    is_measure: Callable[[str], bool]  # the name of any column of numbers
    is_label: Callable[[str], bool]  # the name of a column of ids, symbols or groups


def is_comment(line: str) -> bool:
    return line.lstrip('" ').startswith(("#", "!", "```", "^"))


def extent(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    return next((index + 1 for index in reversed(range(len(row))) if row[index].strip()), 0)


def locate_header(rows: Sequence[Row], known: KnownNames) -> tuple[int | None, int]:
    """The header's index, None if there is no header, and the index at which the data start."""
    filled = [index for index, row in enumerate(rows) if extent(row)]
    body = [index for index in filled if not is_comment(rows[index][0])] or filled
    numeric = _numeric_columns([rows[index] for index in body[len(body) // 2 :]])
    data = [index for index in body if _is_data(rows[index], numeric)]
    if not data:
        header = max(body, key=lambda index: _texts(rows[index]))
        return header, header + 1
    texts = sorted(set(filled[: filled.index(data[-1])]) - set(data))
    start = _first_run(data, body)
    above = [index for index in texts if index < start]
    # R's short header stands one cell to the left. It is then the first row that is so long, unlike a gene's row.
    first_long = next((index for index in body if extent(rows[index]) >= max(numeric)), None)
    named = {i: count for i in texts if (count := _result_names(rows[i], numeric, known, shifted=i == first_long))}
    if named:
        header = max(named, key=lambda index: (index in body, named[index], index < start, min(index, start)))
        return header, header + 1
    # A title, a comment or a line of export details is narrower than the table below it.
    wide = [index for index in above if 2 * _texts(rows[index]) > len(numeric) and extent(rows[index]) >= max(numeric)]
    wide = [index for index in wide if index in body] or [i for i in wide if i == above[-1] and _texts(rows[i]) > 1]
    if wide:
        header = max(wide, key=lambda index: _header_merit(rows[index], index, len(numeric), known))
        if header < data[0] or _texts(rows[header]) >= len(numeric):
            return header, header + 1
    corner = rows[start][0]
    is_numbered = len(numeric) > 1 or (numeric != [0] and rows[start][numeric[0]] in ("0", "1"))
    if is_numbered and (not corner.strip() or known.is_label(corner)):
        return start, start + 1  # samples that are named by numbers, or the one column that pandas calls 0
    return None, data[0]


def _header_merit(row: Row, index: int, numeric: int, known: KnownNames) -> tuple[int, bool, int]:
    """Of two rows alike, the later is a gene whose number is no number; over one column, the earlier is a title."""
    is_narrow = numeric == 1 and _texts(row) <= 2
    return _texts(row), any(map(known.is_label, row[:_COLUMNS_TO_JUDGE])), index if is_narrow else -index


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row):
            if not is_blank(cell):
                votes[column] += 1 if looks_numeric(cell) else -1
    return sorted(column for column, vote in votes.items() if vote >= 0)[:_COLUMNS_TO_JUDGE]


def _is_data(row: Row, numeric: list[int]) -> bool:
    cells = [row[column] for column in numeric if column < len(row) and row[column].strip()]
    return 2 * sum(looks_numeric(cell) or is_blank(cell) for cell in cells) > len(cells)


def _first_run(data: list[int], body: list[int]) -> int:
    """The first of three data rows in a row: a lone one may be a line such as "Samples, 12"."""
    members = set(data)
    return next((body[at] for at in range(len(body)) if members.issuperset(body[at : at + 3])), data[0])


def _texts(row: Row) -> int:
    return sum(not is_blank(cell) and not looks_numeric(cell) for cell in row)


def _result_names(row: Row, numeric: list[int], known: KnownNames, *, shifted: bool) -> int:
    """How many of the cells over numbers name a column of results. Elsewhere, "actin beta" may be a gene's title."""
    if extent(row) < max(numeric) or 2 * _texts(row) <= len(numeric):
        return 0
    over_numbers = {*numeric, *(column - shifted for column in numeric)}
    return sum(known.is_result(cell) for column, cell in enumerate(row) if column in over_numbers)


def aligned(header: Row, body: Sequence[Row], known: KnownNames) -> Row:
    """The header over its own columns. R gives the row names no name, so that the others stand one to the left."""
    rows = [row for row in body if extent(row) > 1]
    if not header or 2 * sum(extent(row) == extent(header) + 1 for row in rows) <= len(rows):
        return header
    if len(header) > extent(header):  # padded by a spreadsheet, unless the last column simply has no name
        is_short = known.is_measure(header[0])
        is_short = is_short and not all(looks_numeric(row[0]) and not row[0].isdecimal() for row in rows[:5])
    else:  # R's, unless the name of an id would come to stand over measurements
        seconds = [row[1].strip() for row in rows]
        is_measured = all(map(looks_numeric, seconds)) and not all(cell.isdecimal() and cell != "0" for cell in seconds)
        is_short = not known.is_label(header[0]) or not is_measured
    return ["", *header[: extent(header)]] if is_short else header


def column_names(header: Row, above: Row, width: int) -> list[str]:
    return numbered(titled_names(header, above, width))


def titled_names(header: Row, above: Row, width: int) -> list[str]:
    """A name for each column, "" for none. Repeated ones take the title that spans them in the row above."""
    names = [" ".join(cell.split()) for cell in header[:width]] + [""] * (width - len(header))
    counts = Counter(names)
    spanning = [cell.strip() for cell in above[:width]] + [""] * (width - len(above))
    titles = accumulate(spanning, _latest)
    titled = [
        f"{title} {name}".strip() if name and counts[name] > 1 else name
        for title, name in zip(titles, names, strict=True)
    ]
    return titled if len(set(titled)) > len(counts) else names


def numbered(names: Sequence[str]) -> list[str]:
    """Unique names: the second "A" becomes "A (2)"."""
    unique: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, name in enumerate(names, 1):
        candidate = stem = name or unnamed(position)
        while candidate in unique:
            seen[stem] += 1
            candidate = f"{stem} ({seen[stem] + 1})"
        unique[candidate] = None
    return list(unique)


def _latest(old: str, new: str) -> str:
    return new or old


def unnamed(position: int) -> str:
    """What a column without a name is called."""
    return f"column {position}"
