"""The tables that ship with the dashboard."""

from dataclasses import dataclass
from pathlib import Path

from shrinkdash.common.app_files import APP_ROOT


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    credit: str
    file_name: str

    @property
    def path(self) -> Path:
        return APP_ROOT / "sample_data" / self.file_name


SAMPLES = (
    Sample(
        "Leukaemia",
        "AML against ALL in 3,051 named genes, many of which differ.",
        "Golub et al. (1999), from the R package multtest",
        "golub.csv",
    ),
    Sample(
        "Prostate cancer",
        "Patients against healthy men in 6,033 genes, with only a few weak signals.",
        "Singh et al. (2002), from the R package sda",
        "prostate.csv",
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
