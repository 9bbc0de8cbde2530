"""Small made-up inputs, with their right answers worked out by scipy.stats."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.inputs import Reading, build_study, guess, read_table
from shrinkdash.refusal import Refusal

DF = 6


def results(n=60, seed=0):
    """One comparison, with every quantity that some tool reports."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=n) * np.where(np.arange(n) % 5, 1, 3)
    p = 2 * stats.norm.sf(np.abs(z))
    se = rng.uniform(0.1, 0.5, n)
    lfc = z * se
    return pd.DataFrame(
        {
            "id": [f"G{row:04}" for row in range(n)],
            "symbol": [f"Sym{row}" for row in range(n)],
            "row": np.arange(1, n + 1),
            "z": z,
            "t": np.sign(z) * stats.t.isf(p / 2, DF),
            "chi2": z**2,
            "p": p,
            "less": stats.norm.cdf(z),
            "greater": stats.norm.sf(z),
            "logp": -np.log10(p),
            "q": stats.false_discovery_control(p),
            "lfc": lfc,
            "se": se,
            "ratio": 2**lfc,
            "fold": np.sign(lfc) * 2 ** np.abs(lfc),
            "odds": np.exp(lfc),
            "mean": rng.uniform(2, 12, n),
            "unit": rng.random(n),
            "noise": rng.normal(size=n),
            "count": rng.integers(1, 20, n),
            "word": "abc",
            "way": np.where(z > 0, "Up", "Down"),
        }
    )


def csv(frame, **columns):
    """The frame as CSV; with `columns`, only those, as {name in the file: column of the frame}."""
    chosen = pd.DataFrame({name: frame[source] for name, source in columns.items()}) if columns else frame
    return chosen.to_csv(index=False)


def table_of(content, name="table.txt", sheet=None):
    return read_table(content.encode() if isinstance(content, str) else content, name, sheet)


def study_of(content, name="table.txt", **settings):
    """The study, which the guessed reading must give again when it is passed back in."""
    table, reading = table_of(content, name), Reading(**settings)
    study = build_study(guess(table, reading))
    again = build_study(guess(table, guess(table, reading).reading))
    np.testing.assert_array_equal(again.z, study.z)
    assert (again.reading, again.remarks, again.total_tests) == (study.reading, study.remarks, study.total_tests)
    return study


def refusal_of(content, name="table.txt", **settings):
    with pytest.raises(Refusal) as caught:
        build_study(guess(table_of(content, name), Reading(**settings)))
    assert " --" not in caught.value.cause
    return caught.value
