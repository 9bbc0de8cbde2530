"""The moderated t on 55,000 probes × 200 samples, beside limma."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.inputs import best
from shrinkdash.common.arrays import Floats
from shrinkdash.expression import LinearModel, Terms
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.files import read_table
from shrinkdash.inputs.reading import Reading
from shrinkdash.inputs.tails import z_from_t

PROBES, SAMPLES = 55_000, 200
CASES = SAMPLES // 2
NAMES = tuple(f"sample{number}" for number in range(SAMPLES))

# Prints the seconds to read the file once, then the best of three fits. colClasses makes R's reader its fastest.
LIMMA = f"""
seconds <- function(work) system.time(work)[["elapsed"]]
classes <- c("character", rep("numeric", {SAMPLES}))
reading <- seconds(x <- as.matrix(read.csv(commandArgs(TRUE)[1], row.names = 1, colClasses = classes)))
design <- cbind(1, seq_len(ncol(x)) <= {CASES})
cat(reading, min(replicate(3, seconds(limma::eBayes(limma::lmFit(x, design))))))
"""


def measure() -> list[tuple[str, float, float]]:
    """(label, our seconds, limma's seconds); empty where limma is not installed."""
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", "library(limma)"], capture_output=True, check=False).returncode:
        return []
    rng = np.random.default_rng(0)
    values = (8 + rng.normal(size=(PROBES, SAMPLES)) / np.sqrt(rng.chisquare(4, (PROBES, 1)))).round(4)
    columns = {"probe": [f"probe{row}" for row in range(PROBES)], **dict(zip(NAMES, values.T, strict=True))}
    design = Design(case_columns=NAMES[:CASES], control_columns=NAMES[CASES:])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "matrix.csv")
        pyarrow.csv.write_csv(pa.table(columns), path)
        run = subprocess.run([rscript, "-e", LIMMA, path], capture_output=True, text=True, check=True)
        from_file = best(lambda: compare_groups(read_table(path.read_bytes(), path.name), Reading(), design, None))
    reading, fitting = map(float, run.stdout.split())
    return [
        ("Moderated t from numbers in memory", best(lambda: _moderated_z(values)), fitting),
        ("Moderated t from a CSV file", from_file, reading + fitting),
    ]


def _moderated_z(values: Floats) -> Floats:
    tests = ttests.moderated(ttests.summarise(values[:, :CASES]), ttests.summarise(values[:, CASES:]))
    return z_from_t(tests.difference / tests.se, tests.df)
