"""Cells of text to numbers, by Arrow kernels."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.arrays import Floats, Mask

MISSING_WORDS = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "<NA>", "-", ".")
_PLAIN = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)$"
_LOOKS_NUMERIC = re.compile(r"[<>≤]?\s*[-+−]?((\d[\d.,]*|[.,]\d+)(e[-+−]?\d+)?|inf)", re.IGNORECASE)
_FRACTIONS = {
    ".": re.compile(r"[-+−]?\d*\.\d+(e[-+]?\d+)?", re.IGNORECASE),
    ",": re.compile(r"[-+−]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE),
}
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_MISSING = frozenset(word.lower() for word in MISSING_WORDS)

# How people and spreadsheets write numbers, as (pattern, replacement), applied in order.
_RESPELLINGS = (
    (r"[−–‐]", "-"),
    (r"^[\s']+|[\s*\x00]+$", ""),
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
    return np.asarray(flags.to_numpy(), dtype=bool)


def numbers(column: pd.Series, decimal: str) -> Floats:
    """The column's values, NaN where a cell is not a number. The array is the caller's to change."""
    typed = arrow(column)
    text = typed if decimal == "." else pc.replace_substring(typed, decimal, ".")
    absent = pc.is_in(text, pa.array(MISSING_WORDS, text.type))
    try:
        return _floats(pc.if_else(absent, None, text) if pc.any(absent).as_py() else text)
    except pa.ArrowInvalid:
        values = _plain_floats(text)
    odd = np.isnan(values) & ~as_mask(absent)
    values[odd] = _plain_floats(respelled(typed.filter(odd), decimal))
    return values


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


def _plain_floats(text: pa.ChunkedArray) -> Floats:
    return _floats(pc.if_else(pc.match_substring_regex(text, _PLAIN), text, None))


def _floats(text: pa.ChunkedArray) -> Floats:
    return np.require(pc.cast(text, pa.float64()).to_numpy(), requirements="W")
