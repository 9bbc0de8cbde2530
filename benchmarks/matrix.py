"""The moderated t on 55,000 probes × 200 samples in ten batches, beside limma."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.inputs import Row, best
from shrinkdash.analysis import Source
from shrinkdash.common.arrays import Floats
from shrinkdash.expression import LinearModel
from shrinkdash.inputs import Design

PROBES, SAMPLES, BATCHES = 55_000, 200, 10
MISSING = {"no missing values": 0.0, "5% missing": 0.05}

# Prints the seconds to read the file once and for the best of three fits. colClasses makes R's reader its fastest.
LIMMA = f"""
setwd(commandArgs(TRUE)[1])
seconds <- function(work) system.time(work)[["elapsed"]]
classes <- c("character", rep("numeric", {SAMPLES}))
reading <- seconds(x <- as.matrix(read.csv("matrix.csv", row.names = 1, colClasses = classes)))
design <- model.matrix(~ I(group == "case") + factor(batch), read.csv("sheet.csv"))
fitting <- Inf
for (round in 1:3) fitting <- min(fitting, seconds(fit <- limma::eBayes(limma::lmFit(x, design))))
writeBin(unname(fit$t[, 2]), "t"); cat(reading, fitting)
"""


def measure() -> list[Row]:
    """(label, our seconds, limma's seconds); empty where limma is not installed."""
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", "library(limma)"], capture_output=True, check=False).returncode:
        return []
    with tempfile.TemporaryDirectory() as folder:
        return [row for about in MISSING for row in _rows(Path(folder), about)]


def _rows(folder: Path, about: str) -> list[Row]:
    _write_study(folder, MISSING[about])
    run = subprocess.run(["Rscript", "-e", LIMMA, folder], capture_output=True, text=True, check=True)
    reading, fitting = map(float, run.stdout.split())

    def opened() -> Source:
        return Source.open(folder / "matrix.csv", design=Design(("case", "control")), samples=folder / "sheet.csv")

    contrast = opened().contrast
    np.testing.assert_allclose(contrast.tests.t, np.fromfile(folder / "t"), rtol=0, atol=1e-6)

    def in_memory() -> Floats:
        return LinearModel(contrast.model.values, contrast.model.terms).tests(contrast.weights).z

    return [
        (f"Moderated t, {BATCHES} batches, {about}, from numbers in memory", best(in_memory), fitting),
        (f"Moderated t, {BATCHES} batches, {about}, from a CSV file", best(lambda: opened().study), reading + fitting),
    ]


def _write_study(folder: Path, missing: float) -> None:
    rng = np.random.default_rng(0)
    names, batch = [f"sample{number}" for number in range(SAMPLES)], rng.integers(BATCHES, size=SAMPLES)
    noise = rng.normal(size=(SAMPLES, PROBES)) / np.sqrt(rng.chisquare(4, PROBES))
    values = (rng.normal(8, 1.5, PROBES) + rng.normal(0, 0.3, (BATCHES, PROBES))[batch] + noise).round(4)
    columns = {name: pa.array(x, mask=rng.random(PROBES) < missing) for name, x in zip(names, values, strict=True)}
    probes = {"probe": [f"probe{row}" for row in range(PROBES)]}
    pyarrow.csv.write_csv(pa.table(probes | columns), folder / "matrix.csv")
    groups = np.repeat(["case", "control"], SAMPLES // 2)
    pd.DataFrame({"sample": names, "group": groups, "batch": batch}).to_csv(folder / "sheet.csv", index=False)
