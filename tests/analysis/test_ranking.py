"""The order of a study's tests."""

import numpy as np
import pandas as pd

from shrinkdash.analysis import Source
from shrinkdash.analysis.ranking import Ranking


def test_ties_keep_the_input_order_and_unused_rows_have_no_place(save):
    z = np.random.default_rng(0).normal(size=5000).round(1)
    z[::50] = np.nan
    ranking = Ranking(Source.open(save(pd.DataFrame({"gene": [f"g{i}" for i in range(5000)], "z": z}))).study)
    assert ranking.rows.tolist() == sorted(np.flatnonzero(~np.isnan(z)), key=lambda row: -abs(z[row]))
