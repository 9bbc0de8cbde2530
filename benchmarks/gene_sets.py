"""10,000 gene sets on 20,000 genes, beside limma's camera with each set's own correlation."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import Row, best
from shrinkdash.enrichment.standing import stand
from shrinkdash.exports.gene_sets import enrichment_table
from shrinkdash.inputs import Design
from shrinkdash.workspace import InputFile, Workspace
from shrinkdash.workspace.gene_sets import enrichment

GENES, SETS = 20_000, 10_000

# Prints the seconds to read and match the sets, then the best of three tests, and then its p-values.
CAMERA = """
setwd(commandArgs(TRUE)[1])
seconds <- function(work) system.time(work)[["elapsed"]]
x <- as.matrix(read.csv("matrix.csv", row.names = 1))
design <- cbind(1, seq_len(ncol(x)) <= ncol(x) / 2)
reading <- seconds(index <- limma::ids2indices(lapply(strsplit(readLines("sets.gmt"), "\t"), tail, -2), rownames(x)))
test <- function() limma::camera(x, index, design, inter.gene.cor = NA, sort = FALSE)
cat(reading, min(replicate(3, seconds(test()))), test()$PValue)
"""


def _against_camera(folder: Path, samples: int) -> list[Row]:
    rng = np.random.default_rng(samples)
    genes, names = np.char.add("G", np.arange(GENES).astype(str)), [f"s{number}" for number in range(samples)]
    values = 8 + rng.normal(size=(GENES, samples)) / np.sqrt(rng.chisquare(4, (GENES, 1)))
    pd.DataFrame(values.round(4), pd.Index(genes, name="gene"), names).to_csv(folder / "matrix.csv")
    sizes = rng.lognormal(3.8, 1.1, SETS).clip(5, 2000).astype(int)  # 80 on average, much as in the Gene Ontology
    lines = ("\t".join([f"set{at}", "na", *rng.choice(genes, size, replace=False)]) for at, size in enumerate(sizes))
    (folder / "sets.gmt").write_text("\n".join(lines) + "\n")
    (folder / "camera.R").write_text(CAMERA)
    run = subprocess.run(["Rscript", folder / "camera.R", folder], capture_output=True, text=True, check=True)
    reading, testing, *p = map(float, run.stdout.split())

    workspace, half = Workspace(), samples // 2
    design = Design(case_columns=tuple(names[:half]), control_columns=tuple(names[half:]), matrix_scale="log2")
    workspace.open(folder / "matrix.csv", design=design)
    analysis = workspace.analysis()

    def from_file() -> None:
        workspace.gene_sets = InputFile.at(folder / "sets.gmt")  # a new file, so nothing kept is used
        enrichment_table(workspace)

    whole, standing = best(from_file), enrichment(workspace).standing
    np.testing.assert_allclose(standing.p, p, rtol=1e-4)
    alone = best(lambda: stand(standing.overlap, analysis.ranking, analysis.source.contrast))
    return [
        (f"Testing 10,000 sets, {samples} samples", alone, testing),
        (f"From the GMT file to the whole table, {samples} samples", whole, reading + testing),
    ]


def measure() -> list[Row]:
    if not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        return [row for samples in (12, 120) for row in _against_camera(Path(folder), samples)]
