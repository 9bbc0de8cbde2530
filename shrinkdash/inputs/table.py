"""A file as cells of text, before any column has a meaning."""

from dataclasses import dataclass, field

import pandas as pd
import pyarrow as pa


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    sha256: str  # of the bytes as given
    cells: pd.DataFrame  # Arrow-backed text exactly as typed, "" where empty; unique column names; a RangeIndex
    preamble: tuple[tuple[str, ...], ...] = ()  # title, comment and annotation rows above the header, split into cells
    decimal: str = "."
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    # What the format itself says, where it has a place for it:
    samples: tuple[str, ...] = ()  # the columns that are samples
    sample_annotations: dict[str, dict[str, str]] = field(default_factory=dict)  # annotation -> sample -> value
    platform: str = ""  # GEO's accession of the array, such as GPL96
    platform_table: "Table | None" = None  # the probes' annotation, where the file carries it beside its values
    repeats: dict[str, pa.Array] = field(default_factory=dict, repr=False)  # by column, kept for every later reading
