"""Small matrices with their sample sheets."""

import numpy as np
import pandas as pd

from shrinkdash.analysis import Source
from shrinkdash.inputs import Design, read_table


def logs(samples=8, rows=300, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(9, 1.5, (rows, 1)) + rng.normal(size=(rows, samples)) * rng.uniform(0.1, 0.6, (rows, 1))


def matrix_frame(values):
    frame = pd.DataFrame(values, columns=[f"s{place + 1}" for place in range(values.shape[1])])
    frame.insert(0, "gene", [f"g{row}" for row in range(len(values))])
    return frame


def sheet_frame(samples, **annotations):
    """The first half are KO and the rest WT, unless `group` says otherwise."""
    columns = {"sample": [f"s{place + 1}" for place in range(samples)], "group": np.repeat(["KO", "WT"], samples // 2)}
    return pd.DataFrame(columns | {name: list(cells) for name, cells in annotations.items()})


def as_table(frame):
    return read_table(frame.to_csv(index=False).encode(), "file.csv")


def source(values, annotations=None, **design):
    sheet = sheet_frame(values.shape[1], **annotations or {})
    design = Design(**{"groups": ("KO", "WT")} | design)
    return Source(as_table(matrix_frame(values)), design=design, sample_sheet=as_table(sheet))
