"""From a file of a million rows to its tests, beside a bare pandas.read_csv."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from shrinkdash.inputs import read_table, to_study
from shrinkdash.inputs.tails import p_from_z

ROWS = 1_000_000


def write_results(path: Path, rows: int) -> None:
    """Eight columns in DESeq2's layout, with every digit and a few missing values."""
    rng = np.random.default_rng(0)
    z = rng.normal(size=rows) * rng.choice([1, 4], rows, p=[0.98, 0.02])
    se, p = rng.uniform(0.1, 0.6, rows), p_from_z(z)
    serials = pa.array(rng.permutation(rows)).cast(pa.string())
    columns = {
        "gene_id": pc.binary_join_element_wise("ENSG", pc.ascii_lpad(serials, 11, "0"), ""),
        "symbol": pc.binary_join_element_wise("G", serials, ""),
        "baseMean": rng.lognormal(5, 2, rows),
        "log2FoldChange": z * se,
        "lfcSE": se,
        "stat": z,
        "pvalue": pa.array(p, mask=rng.random(rows) < 0.01),
        "padj": np.sqrt(p),
    }
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def measure() -> list[tuple[str, float, float]]:
    """(label, our seconds, pandas's seconds), each the best of three."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results.csv")
        write_results(path, ROWS)
        works = (lambda: to_study(read_table(path, path.name)), partial(pd.read_csv, path))
        ours, theirs = (min(timeit.repeat(work, number=1, repeat=3)) for work in works)
    return [("Read 10⁶ rows × 8 columns into tests", ours, theirs)]
