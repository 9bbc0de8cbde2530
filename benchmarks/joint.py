"""`fit_joint` beside mashr, and at a million genes."""

import os
import shutil
import subprocess
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.inputs import best
from shrinkdash import fit_joint
from shrinkdash.common.arrays import Floats

_MASHR = """
given <- commandArgs(TRUE)
z <- matrix(readBin(given[1], "double", 4 * as.integer(given[2])), ncol = 4, byrow = TRUE)
run <- function(z) {
  data <- mashr::mash_set_data(z, 1 + 0 * z)
  mashr::mash(data, mashr::cov_canonical(data), verbose = FALSE)
}
invisible(run(z[1:100, ]))
cat(min(replicate(3, system.time(run(z))[["elapsed"]])))
"""


def make_z(shape: str, genes: int, comparisons: int = 4) -> Floats:
    rng = np.random.default_rng([genes, comparisons])
    kind, noise = rng.random((genes, 1)), rng.normal(size=(genes, comparisons))
    if shape == "dense":
        return noise + (kind < 0.7) * (rng.standard_t(3, (genes, 1)) + rng.standard_t(3, noise.shape))
    equal_or_first = (kind < 0.1) + (kind > 0.95) * np.eye(comparisons)[0]
    apart = (kind > 0.1) & (kind < 0.15)
    return noise + equal_or_first * rng.normal(0, 3, (genes, 1)) + apart * rng.normal(0, 3, noise.shape)


def _summarise(z: Floats) -> tuple[Floats, Floats]:
    result = fit_joint(z)
    return result.mean, result.wrong_sign


def _mashr(z: Floats) -> float | None:
    """Seconds inside R, once its packages are loaded. MASHR_RSCRIPT names another R than the one on the path."""
    if not (rscript := os.environ.get("MASHR_RSCRIPT") or shutil.which("Rscript")):
        return None
    with tempfile.TemporaryDirectory() as folder:
        z.tofile(path := Path(folder, "z"))
        run = subprocess.run([rscript, "-e", _MASHR, path, str(len(z))], capture_output=True, check=False)
    return None if run.returncode else float(run.stdout)


def measure() -> list[tuple]:
    rows: list[tuple] = []
    for shape in ("sparse", "dense"):
        if theirs := _mashr(z := make_z(shape, 20_000)):
            rows.append((f"20,000 × 4 {shape}, mean and lfsr, against mashr", best(partial(_summarise, z), 7), theirs))
    sizes = ((20_000, 4), (20_000, 12), (100_000, 4), (1_000_000, 4))
    four, twelve, tenth, million = (best(partial(_summarise, make_z("sparse", *size))) for size in sizes)
    tracemalloc.start()
    _summarise(make_z("sparse", 1_000_000))
    peak = tracemalloc.get_traced_memory()[1] / 1e9
    tracemalloc.stop()
    return [
        *rows,
        ("20,000 × 12, against 20,000 × 4", twelve, four),
        ("10⁶ × 4, against ten times 10⁵ × 4", million, 10 * tenth),
        ("10⁶ × 4, peak of allocated memory, against the allowance", peak, 2.0, "GB"),
    ]
