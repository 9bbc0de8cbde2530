"""Made-up inputs, and a stopwatch."""

import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.tails import p_from_z

SHAPES = ("sparse", "dense", "heavy-tailed")

Row = tuple[str, float, float]  # what was timed, our seconds, and the yardstick's


def make_z(shape: str, n: int, seed: int = 0) -> Floats:
    rng = np.random.default_rng([seed, n])
    if shape == "heavy-tailed":
        return rng.normal(size=n) + (rng.random(n) < 0.2) * rng.standard_cauchy(n)
    share, spread = (0.01, 5) if shape == "sparse" else (0.4, 3)
    return rng.normal(size=n) + (rng.random(n) < share) * rng.normal(0, spread, n)


def write_table(path: Path, z: Floats) -> Path:
    """Eight columns in DESeq2's layout, with every digit as R writes them, and a few missing values."""
    rng, rows = np.random.default_rng(0), len(z)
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
    return path


def best(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))
