"""A sample sheet, matched to the columns of a matrix."""

import re
from collections import Counter
from collections.abc import Sequence

from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.formats.header import column_names
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_FILE_ENDING = re.compile(r"(\.(cel|gz|bam|txt|idat|gpr|raw))+$")


def match_columns(names: Sequence[str], columns: Sequence[str]) -> list[str | None]:
    """The column that each name means: itself, or else the only one that is spelt nearly the same."""
    exact = set(columns)
    unclaimed = exact.difference(names)
    spellings = Counter(_plain(column) for column in unclaimed)
    near = {_plain(column): column for column in unclaimed if spellings[_plain(column)] == 1}
    return [name if name in exact else near.get(_plain(name)) for name in names]


def sheet_annotations(sheet: Table, samples: Sequence[str]) -> dict[str, dict[str, str]]:
    """Annotation -> sample -> value. A sample that the matrix lacks keeps the sheet's name for it."""
    if sheet.by_position:
        if len(sheet.cells) != len(samples):
            raise Refusal(
                f"The class file labels {len(sheet.cells)} samples, but the matrix has {len(samples)}.",
                flags="Check the file given to --samples.",
            )
        return {name: dict(zip(samples, cells, strict=True)) for name, cells in sheet.cells.items()}
    columns = {name: [" ".join(cell.split()) for cell in cells] for name, cells in sheet.cells.items()}
    key = max(columns, key=lambda name: len(set(match_columns(columns[name], samples)) - {None}))
    if match_columns([key], samples) != [None]:
        # The first sample was read as the header, because there is none or it has a blank cell.
        above = sheet.preamble[-1] if sheet.preamble else ()
        renamed = dict(zip(columns, column_names(above, (), len(columns)), strict=True))
        key, columns = renamed[key], {renamed[name]: [name, *cells] for name, cells in columns.items()}
    names = columns.pop(key)
    matches = match_columns(names, samples)
    if not any(matches):
        raise Refusal(
            f"No column of the sample sheet names the matrix's samples, such as {listed(samples[:3])}. "
            "The matrix needs a row for each gene and a column for each sample.",
            flags="Check the file given to --samples.",
        )
    annotations: dict[str, dict[str, str]] = {}
    for annotation, values in columns.items():
        by_sample = annotations[annotation] = {}
        for name, match, value in zip(names, matches, values, strict=True):
            if name and by_sample.setdefault(match or name, value) != value:
                raise Refusal(
                    f"The sample sheet lists {name!r} twice, with different values of {annotation!r}.",
                    flags="Mend the file given to --samples.",
                )
    return annotations


def _plain(name: str) -> str:
    """Without case, a file ending, or what R's make.names changes: punctuation, and an X before a digit."""
    words = re.sub(r"[\W_]+", " ", _FILE_ENDING.sub("", name.strip().casefold())).strip()
    return re.sub(r"^x ?(?=\d)", "", words)
