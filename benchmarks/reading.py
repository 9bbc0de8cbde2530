"""Reading and writing files, beside pandas and, where R has it, GEOquery."""

import io
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.inputs import Row, best, make_z, write_table
from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.exports import tables
from shrinkdash.inputs import build_study, guess, read_table
from shrinkdash.inputs.numbers import numbers
from shrinkdash.workspace.output import Output

_GEOQUERY = """
suppressMessages(library(GEOquery))
own <- system.file("extdata", c("GDS507.soft.gz", "GSE781_family.soft.gz"), package = "GEOquery")
for (path in c(commandArgs(TRUE), own)) {
  seconds <- min(replicate(3, system.time(suppressMessages(getGEO(filename = path, getGPL = FALSE)))[["elapsed"]]))
  cat("timed", path, seconds, "\\n", sep = "\\t")
}
"""
_GEO_FILES = {
    "A series matrix of 55,000 × 100": [None],
    "GDS507": [None],
    "GSE781's family file, both platforms": ["GPL96", "GPL97"],
}


def _write_series_matrix(path: Path) -> Path:
    samples = [f"GSM{number}" for number in range(100)]
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 2, (55_000, 100)).round(5), columns=samples)
    cells = "".join(f'\t"{name}"' for name in samples)
    tags = "".join(f"!Sample_{tag}{cells}\n" for tag in ("title", "geo_accession"))
    platform = "!Sample_platform_id" + '\t"GPL570"' * len(samples)
    body = values.rename(index="{}_at".format).to_csv(sep="\t", index_label="ID_REF")
    marked = f"!series_matrix_table_begin\n{body}!series_matrix_table_end\n"
    path.write_text(f'!Series_title\t"Made up"\n!Series_geo_accession\t"GSE1"\n\n{tags}{platform}\n{marked}')
    return path


def _read_values(path: Path, platforms: list[str | None]) -> None:
    for platform in platforms:
        table = read_table(path, path.name, platform)
        for sample in table.samples:
            numbers(table.cells[sample], table.decimal)


def _geo(folder: Path) -> list[Row]:
    if not shutil.which("Rscript"):
        return []
    (folder / "geo.R").write_text(_GEOQUERY)
    series = _write_series_matrix(folder / "GSE1_series_matrix.txt")
    run = subprocess.run(["Rscript", folder / "geo.R", series], capture_output=True, text=True, check=True)
    timed = [line.split("\t") for line in run.stdout.splitlines() if line.startswith("timed")]
    return [
        (f"{name}, against GEOquery's getGEO", best(partial(_read_values, Path(path), platforms)), float(seconds))
        for (name, platforms), (_, path, seconds, _) in zip(_GEO_FILES.items(), timed, strict=True)
    ]


def _workbook(folder: Path) -> Row:
    analysis = analyse(Source.open(write_table(folder / "usual.csv", make_z("sparse", 55_000))))
    frame = results_frame(analysis)
    ours = best(lambda: tables.write_table(io.BytesIO(), analysis, Output(), "xlsx"))
    theirs = best(lambda: frame.to_excel(io.BytesIO(), engine="xlsxwriter", index=False), 1)
    return "Write 55,000 rows of results to Excel, against pandas with XlsxWriter", ours, theirs


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder, "results.csv"), make_z("sparse", 1_000_000))
        theirs = best(partial(pd.read_csv, path), 7)
        table = best(partial(read_table, path, path.name), 7)
        tests = best(lambda: build_study(guess(read_table(path, path.name))), 7)
        return [
            ("Read 10⁶ rows × 8 columns, with their SHA-256, against pandas.read_csv", table, theirs),
            ("The same, and on to checked z-scores", tests, theirs),
            *_geo(Path(folder)),
            _workbook(Path(folder)),
        ]
