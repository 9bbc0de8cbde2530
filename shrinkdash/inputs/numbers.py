"""Cells of text to numbers, by Arrow kernels."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Floats, Mask

_MISSING_WORDS = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "<NA>", "-", "---", ".")
_PLAIN = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_LOOKS_NUMERIC = re.compile(r"(p\s*[=<]|[<>≤])?\s*[-+−]?((\d[\d.,]*|[.,]\d+)(e[-+−]?\d+)?|inf)[%*]*", re.IGNORECASE)
_FRACTIONS = {
    ".": re.compile(r"[-+−]?\d*\.\d+(e[-+]?\d+)?", re.IGNORECASE),
    ",": re.compile(r"[-+−]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE),
}
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_NEGATIVE_WITH_COMMA = r"^[-−](0,\d+|\d+,(\d\d?|\d{4,}))$"
_MISSING_AS_TYPED = pa.array(_MISSING_WORDS, pa.large_string())
_LONGEST_MISSING = pa.scalar(max(map(len, _MISSING_WORDS)))
_MISSING = frozenset(word.lower() for word in _MISSING_WORDS)

# How people and spreadsheets write numbers, as (pattern, replacement), applied in order.
_RESPELLINGS = (
    (r"[−–‐]", "-"),
    (r"^[\s']+|[\s*\x00]+$", ""),
    (r"^[pP]\s*=\s*", ""),
    (r"^([-+\d.,]+)\s*%$", r"\1e-2"),
    (r"(\d)[ '](\d{3})\b", r"\1\2"),
    (r"\s*[x×*]\s*10\^?([-+]?\d+)$", r"e\1"),
    (r"^\(([\d.,]+([eE][-+]?\d+)?)\)$", r"-\1"),
    (r"^([\d.,]+([eE][-+]?\d+)?)-$", r"-\1"),
    (r"^([-+]?0),", r"\1."),
)
_GROUPED = {".": r"^[-+]?\d{1,3}(,\d{3})+(\.\d*)?$", ",": r"^[-+]?\d{1,3}((\.\d{3})+,\d*|(\.\d{3}){2,})$"}


def arrow(column: pd.Series) -> pa.ChunkedArray:
    """The column's text, without a copy."""
    return pa.chunked_array(pa.array(column, pa.large_string()))


def as_mask(flags: pa.ChunkedArray) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def spread(column: pd.Series, number: int) -> pa.ChunkedArray:
    """About so many cells, in runs from all over the column, since a sorted table's top is not typical."""
    cells = arrow(column)
    if len(cells) <= number:
        return cells
    run = number // 20
    starts = np.linspace(0, len(cells) - run, 20, dtype=int)
    return pa.chunked_array([part for start in starts for part in cells.slice(start, run).chunks])


def matches(text: pa.ChunkedArray, pattern: str, suspects: pa.ChunkedArray) -> Mask:
    """Where the pattern is found. It is tried only on the `suspects`, which a cheaper test has picked."""
    found = as_mask(suspects).copy()
    if found.any():
        found[found] = as_mask(pc.match_substring_regex(text.filter(suspects), pattern))
    return found


def numbers(column: pd.Series, decimal: str) -> Floats:
    """The column's values, NaN where a cell is not a number. The array is the caller's to change."""
    return np.concatenate([np.empty(0), *(_chunk_numbers(chunk, decimal) for chunk in arrow(column).chunks)])


def _chunk_numbers(typed: pa.Array, decimal: str) -> Floats:
    text = typed if decimal == "." else pc.replace_substring(typed, decimal, ".")
    present = pc.greater(pc.binary_length(text), _LONGEST_MISSING)
    if present.false_count:
        present = pc.invert(pc.is_in(text, _MISSING_AS_TYPED))
    try:
        return _floats(text, present)
    except pa.ArrowInvalid:
        values = _floats(text, pc.match_substring_regex(text, _PLAIN)).copy()
    if decimal == "." and _has_own_commas(typed):
        return _chunk_numbers(typed, ",")
    odd = np.isnan(values) & as_mask(present)
    text = respelled(typed.filter(odd), decimal)
    values[odd] = _floats(text, pc.match_substring_regex(text, _PLAIN))
    return values


def _has_own_commas(typed: pa.Array) -> bool:
    """A column pasted from another locale. "79,82" may be two counts, but "-1,25" is a number."""
    if not pc.any(pc.match_substring(typed, ",")).as_py() or pc.any(pc.match_substring(typed, ".")).as_py():
        return False
    return bool(pc.any(pc.match_substring_regex(typed, _NEGATIVE_WITH_COMMA)).as_py())


def _floats(text: pa.Array, wanted: pa.BooleanArray) -> Floats:
    if wanted.false_count:
        text = pc.if_else(wanted, text, None)
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False)


def respelled(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """Numbers as a program would print them: no spaces, stars or digit groups, and a decimal point."""
    text = pc.utf8_normalize(text, "NFKC")
    for pattern, replacement in _RESPELLINGS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    ungrouped = pc.replace_substring(text, "," if decimal == "." else ".", "")
    text = pc.if_else(pc.match_substring_regex(text, _GROUPED[decimal]), ungrouped, text)
    return pc.replace_substring(text, decimal, ".")


def blanks(column: pd.Series) -> Mask:
    """Cells that are empty or hold a word for "no value"."""
    return column.str.strip().str.lower().isin(_MISSING).to_numpy()


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def looks_numeric(cell: str) -> bool:
    """A loose test for one cell of a sample, before the decimal mark is known."""
    return bool(_LOOKS_NUMERIC.fullmatch(cell.strip()))


def fractions(cells: Iterable[str]) -> dict[str, int]:
    """How many of a sample's cells are written with each decimal mark. "1,234" counts for neither."""
    telling = [cell for cell in map(str.strip, cells) if not _THOUSANDS.fullmatch(cell)]
    return {mark: sum(map(bool, map(pattern.fullmatch, telling))) for mark, pattern in _FRACTIONS.items()}
