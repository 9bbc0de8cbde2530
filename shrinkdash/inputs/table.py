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
    repeated_names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # "A" -> the columns "A" and "A (2)"
    sheets: tuple[str, ...] = ()  # the parts to choose from: a workbook's sheets, or a GEO family's platforms
    sheet: str | None = None
    sheet_kind: str = "sheet"  # or "platform"
    remarks: tuple[str, ...] = ()  # on how the file was read
    # What the format itself says, where it has a place for it:
    samples: tuple[str, ...] = ()  # the columns that are samples; results may stand beside them
    sample_annotations: dict[str, dict[str, str]] = field(default_factory=dict)  # annotation -> sample -> value
    by_position: bool = False  # a sample sheet without names, whose rows follow the order of the matrix's samples
    sample_type: str = ""  # GEO's word, such as "RNA" for an array and "SRA" for sequencing
    value_type: str = ""  # a GEO DataSet's word, such as "count" (an unlogged intensity) or "log2 ratio"
    platform: str = ""  # GEO's accession of the array, such as GPL96
    is_platform: bool = False  # it describes an array's probes, and holds no measurements
    platform_table: "Table | None" = None  # the probes' annotation, where the file carries it beside its values
    repeats: dict[str, pa.Array] = field(default_factory=dict, repr=False)  # by column, kept for every later reading
