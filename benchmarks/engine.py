"""`fit` beside scipy's Benjamini–Hochberg, and beside ashr."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.stats import false_discovery_control

from benchmarks.inputs import SHAPES, Row, best, make_z
from shrinkdash import AdaptiveMixture, fit
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.arrays import Floats
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS

_ASHR = """
given <- commandArgs(TRUE)
z <- readBin(given[1], "double", as.integer(given[2]))
invisible(ashr::ash(rnorm(100), 1, mixcompdist = "normal"))
cat(min(replicate(as.integer(given[3]), system.time(ashr::ash(z, 1, mixcompdist = "normal"))[["elapsed"]])))
"""


def summarise(z: Floats, prior: Prior, *, intervals: bool = False) -> tuple[object, ...]:
    result = fit(z, prior)
    return result.mean, result.sd, result.coefficient, result.interval(0.95) if intervals else None


def _ashr(z: Floats, repeats: int) -> float | None:
    """Seconds inside R, once its packages are loaded."""
    if not (rscript := shutil.which("Rscript")):
        return None
    with tempfile.TemporaryDirectory() as folder:
        z.tofile(path := Path(folder, "z"))
        run = subprocess.run([rscript, "-e", _ASHR, path, str(len(z)), str(repeats)], capture_output=True, check=False)
    return None if run.returncode else float(run.stdout)


def measure() -> list[Row]:
    rows = []
    for shape in SHAPES:
        z = make_z(shape, 1_000_000)
        adjusting = best(partial(false_discovery_control, p_from_z(z)), 5)
        for intervals, work in ((False, "mean, sd and coefficient"), (True, "with 95% intervals too")):
            slowest = max(best(partial(summarise, z, prior(), intervals=intervals), 5) for prior in PRIORS.values())
            rows.append((f"10⁶ {shape} tests, {work}, slowest prior, against Benjamini–Hochberg", slowest, adjusting))

    z = pd.read_csv(APP_ROOT / "sample_data" / "prostate.csv")["z"].to_numpy()
    if theirs := _ashr(z, 10):
        rows += [
            (f"Prostate data, {prior.label}, against ashr", best(partial(summarise, z, prior()), 100), theirs)
            for prior in PRIORS.values()
        ]
    if theirs := _ashr(z := make_z("sparse", 1_000_000), 1):
        rows.append(("10⁶ sparse tests, mixture, against ashr", best(partial(summarise, z, AdaptiveMixture())), theirs))
    return rows
