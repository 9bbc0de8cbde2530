"""Naming probes and making one row for each gene, beside the usual lines of pandas."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import Row, best, make_z
from shrinkdash.analysis import Source, analyse
from shrinkdash.analysis.by_gene import by_gene
from shrinkdash.genes.annotation import annotate
from shrinkdash.inputs import read_table

SIZES = (55_000, 550_000)
_REPEATS = 3


def _write(folder: Path, size: int) -> tuple[Path, Path]:
    """Two or three probes a gene. One in ten has no symbol, and one in twenty has two."""
    rng = np.random.default_rng(size)
    ids, draw = [f"{number}_at" for number in range(size)], rng.random(size)
    first, second = (pd.Series(rng.integers(size // 2.5, size=size)).map("G{}".format) for _ in range(2))
    symbols = first.where(draw > 0.15, (first + "///" + second).where(draw > 0.1, ""))
    platform = pd.DataFrame({"ID": ids, "Gene title": "the title of a gene " * 3, "Gene symbol": symbols})
    platform.sample(frac=1, random_state=0).to_csv(folder / "platform.tsv", sep="\t", index=False)
    pd.DataFrame({"ID": ids, "z": make_z("dense", size)}).to_csv(folder / "table.csv", index=False)
    return folder / "table.csv", folder / "platform.tsv"


def _collapsed(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(gene=table["symbol"].str.split("///")).explode("gene").query("gene != ''")
    table = table.sort_values("z", key=np.abs, ascending=False)
    return table.groupby("gene", sort=False)["z"].agg(["first", "size", "min", "max"])


def _rows(folder: Path, size: int) -> list[Row]:
    path, platform = _write(folder, size)
    source, table = Source.open(path), pd.read_csv(path)
    study = source.study
    named = Source.open(path, annotation=platform)
    probes = pd.DataFrame({"symbol": named.study.symbols, "z": named.study.z})
    # Each has a study of its own, so that none finds its genes already indexed.
    analyses = [analyse(replace(named)) for _ in range(_REPEATS)]
    return [
        (
            f"Read a platform and name {size:,} probes, against pandas' read_csv and merge",
            best(lambda: annotate(study, source.table, read_table(platform, platform.name)), _REPEATS),
            best(lambda: table.merge(pd.read_csv(platform, sep="\t"), "left", "ID"), _REPEATS),
        ),
        (
            f"One row for each gene from {size:,} probes, against pandas' explode and groupby",
            best(lambda: by_gene(analyses.pop()), _REPEATS),
            best(lambda: _collapsed(probes), _REPEATS),
        ),
    ]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        return [row for size in SIZES for row in _rows(Path(folder), size)]
