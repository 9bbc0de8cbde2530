"""Bytes to tests: reading, column roles, conversion to z, and checks."""

from shrinkdash.inputs.assembly import build_study
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.files import read_table
from shrinkdash.inputs.layouts.guessing import Guess, guess
from shrinkdash.inputs.reading import NO_COLUMN, Reading
from shrinkdash.inputs.study import Study
from shrinkdash.inputs.table import Table

__all__ = [
    "NO_COLUMN",
    "Design",
    "Guess",
    "Reading",
    "Study",
    "Table",
    "build_study",
    "guess",
    "read_table",
]
