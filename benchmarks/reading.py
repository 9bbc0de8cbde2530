"""From a file of a million rows to its tests, beside a bare pandas.read_csv."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.inputs import Row, best, make_z, write_table
from shrinkdash.inputs import read_table, to_study


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder, "results.csv"), make_z("sparse", 1_000_000))
        theirs = best(partial(pd.read_csv, path), 7)
        table = best(partial(read_table, path, path.name), 7)
        tests = best(lambda: to_study(read_table(path, path.name)), 7)
    return [
        ("Read 10⁶ rows × 8 columns, with their SHA-256, against pandas.read_csv", table, theirs),
        ("The same, and on to checked z-scores", tests, theirs),
    ]
