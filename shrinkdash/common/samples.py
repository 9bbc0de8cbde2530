"""The tables that ship with the dashboard."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shrinkdash.common.app_files import APP_ROOT


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    credit: str
    file_name: str
    sheet_name: str = ""  # a matrix's sample sheet
    design_settings: dict[str, Any] = field(default_factory=dict, compare=False)
    sides: tuple[str, str] | None = None  # of a table of results

    @property
    def path(self) -> Path:
        return APP_ROOT / "sample_data" / self.file_name

    @property
    def sheet_path(self) -> Path | None:
        return self.path.with_name(self.sheet_name) if self.sheet_name else None


SAMPLES = (
    Sample(
        "Leukaemia",
        "AML against ALL in 3,051 named genes, many of which differ.",
        "Golub et al. (1999), from the R package multtest",
        "golub.csv",
        sides=("AML", "ALL"),
    ),
    Sample(
        "Kidney cancer",
        "An expression matrix: tumours against the normal tissue of the same seven patients, with named genes.",
        "Lenburg et al. (2003), GEO series GSE781, from the R package GEOquery",
        "kidney.csv",
        "kidney_samples.csv",
        {"groups": ("tumour", "normal"), "group_column": "tissue"},
    ),
    Sample(
        "Prostate cancer",
        "Patients against healthy men in 6,033 genes, with only a few weak signals.",
        "Singh et al. (2002), from the R package sda",
        "prostate.csv",
        sides=("cancer", "healthy"),
    ),
    Sample(
        "Breast cancer",
        "BRCA1 against BRCA2 tumours, as 3,170 p-values with no names or directions.",
        "Hedenfalk et al. (2001), from the R package qvalue",
        "hedenfalk.csv",
    ),
    Sample(
        "Sparse simulation",
        "30 strong signals among 5,000 made-up genes, with the truth to check against.",
        "Simulated for shrinkdash",
        "sparse_simulation.csv",
    ),
)
