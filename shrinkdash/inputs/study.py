"""One comparison's tests, ready to fit. Every array has an entry for each input row, in input order."""

from dataclasses import dataclass, field

import pandas as pd

from shrinkdash.common.arrays import Floats, Mask
from shrinkdash.inputs.reading import Reading


@dataclass(frozen=True, eq=False)
class Effect:
    values: Floats  # centred on 0: a log scale stays as in the file, a ratio is logged; NaN where missing
    se: Floats | None  # on the scale of `values`, only where the file gives one
    label: str  # ours, never the user's text: "log2 fold change", "log odds ratio", "effect"
    log_base: float | None  # None when the effect is no logged ratio, so that a fold change means nothing


@dataclass(frozen=True, eq=False)
class Study:
    rows: pd.DataFrame  # the user's own columns for this contrast, as in `Table.cells`, with a RangeIndex
    ids: pd.Series  # text; the row's number where the file has no ids
    symbols: pd.Series | None
    z: Floats  # finite, or NaN for an unused row; |z| when not `signed`
    signed: bool
    effect: Effect | None
    notes: pd.Categorical  # why a row is unused, or what was done to a used one; "" for nothing to say
    at_least: Mask  # rows whose |z| is only a lower bound, as from p = 0 or "<0.001"
    total_tests: int  # more than the used rows when the table was cut to its hits
    reading: Reading  # with every guess filled in
    remarks: tuple[str, ...] = ()  # plain sentences on how the file was read; may quote the user's text
    decimal: str = "."
    extra_columns: dict[str, Floats] = field(default_factory=dict)  # for the results table, such as a test's t and df
    adjusted_column: str | None = None  # the file's own adjusted p-values, which are only compared with
    sides: tuple[str, str] | None = None  # "up" means higher in the first than in the second; the user's text
    undirected: Mask | None = None  # in a signed study, used rows whose direction the file leaves out; their z is |z|
