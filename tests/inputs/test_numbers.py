"""Cells of text to numbers."""

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs.numbers import numbers


@pytest.mark.parametrize(
    ("decimal", "cells"),
    [
        (
            ".",
            {"1e-5": 1e-5, " 2 ": 2, "−1.5": -1.5, "(1.5)": -1.5, "1,234.5": 1234.5, "3×10^-4": 3e-4, "0.01**": 0.01},
        ),
        (".", {"-Inf": -np.inf, "NA": np.nan, "": np.nan, "about 3": np.nan, "12,15": np.nan, "#DIV/0!": np.nan}),
        (",", {"5,7e-11": 5.7e-11, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "-0,25": -0.25, "1.5e-9": 1.5e-9}),
    ],
)
def test_numbers_as_people_write_them(decimal, cells):
    np.testing.assert_array_equal(numbers(pd.Series(list(cells)), decimal), list(cells.values()))
