"""Real expression matrices from Debian's r-bioc-all, r-bioc-bladderbatch and r-bioc-multtest, through Rscript."""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from shrinkdash.analysis import Source
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.inputs import Design, read_table
from shrinkdash.inputs.table import Table

# Each makes `x`, the log expression values with probes in rows, and `samples`, whose `group` is the study's own.
_STUDIES = {
    "chiaretti": """
        data(ALL, package = "ALL"); x <- Biobase::exprs(ALL)
        samples <- with(Biobase::pData(ALL), data.frame(group = paste(substr(BT, 1, 1), mol.biol), sex, age))""",
    "bladder": """
        data(bladderdata, package = "bladderbatch"); x <- Biobase::exprs(bladderEset)
        samples <- with(Biobase::pData(bladderEset), data.frame(group = outcome, batch, cancer))""",
    "golub": """
        data(golub, package = "multtest"); x <- golub
        dimnames(x) <- list(golub.gnames[, 3], paste0("sample", seq_len(ncol(x))))
        samples <- data.frame(group = c("ALL", "AML")[golub.cl + 1])""",
}
_WRITE = """
    setwd(commandArgs(TRUE)[1])
    writeBin(c(t(x)), "values"); writeLines(rownames(x), "probes")
    write.csv(cbind(sample = colnames(x), samples), "samples", row.names = FALSE, na = "")"""

# Groups of like samples, in which any split has nothing to find: the study, and its name for the group.
NULL_GROUPS = {
    "Golub ALL": ("golub", "ALL"),
    "Chiaretti NEG": ("chiaretti", "B NEG"),
    "Chiaretti BCR/ABL": ("chiaretti", "B BCR/ABL"),
    "Bladder sTCC−CIS": ("bladder", "sTCC-CIS"),
}


@dataclass(frozen=True, eq=False)
class RealMatrix:
    values: Floats  # probes × samples
    probes: list[str]
    samples: pd.DataFrame  # a row for each column of `values`

    def columns(self, group: str) -> Ints:
        return np.flatnonzero(self.samples["group"] == group)


@cache
def load(study: str) -> RealMatrix:
    """One of chiaretti, bladder and golub. It raises without R or the package."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "script.R").write_text(_STUDIES[study] + _WRITE)
        subprocess.run(["Rscript", folder / "script.R", folder], check=True)
        probes = (folder / "probes").read_text().splitlines()
        values = np.fromfile(folder / "values").reshape(len(probes), -1)
        return RealMatrix(values, probes, pd.read_csv(folder / "samples"))


def uploaded(study: str) -> Table:
    """The matrix as a CSV file that has been read."""
    matrix = load(study)
    frame = pd.DataFrame(matrix.values, pd.Index(matrix.probes, name="probe")).add_prefix("sample")
    return read_table(frame.to_csv(float_format="%.6f").encode(), "matrix.csv")


def compared(table: Table, case: Ints, control: Ints) -> Source:
    """Two sets of the columns of an `uploaded` matrix."""
    first, second = (tuple(f"sample{column}" for column in side) for side in (case, control))
    return Source(table, design=Design(case_columns=first, control_columns=second, matrix_scale="log2"))


def null_columns(name: str, size: int, count: int) -> Iterator[tuple[Ints, Ints]]:
    """Seeded draws of two sets of `size` samples from one of the `NULL_GROUPS`, as columns of its study."""
    study, group = NULL_GROUPS[name]
    rng = np.random.default_rng([size, list(NULL_GROUPS).index(name)])
    for _ in range(count):
        drawn = rng.choice(load(study).columns(group), 2 * size, replace=False)
        yield drawn[:size], drawn[size:]


def null_splits(name: str, size: int, count: int) -> Iterator[tuple[Floats, Floats]]:
    """The same draws, each set as probes × samples."""
    values = load(NULL_GROUPS[name][0]).values
    for first, second in null_columns(name, size, count):
        yield values[:, first], values[:, second]
