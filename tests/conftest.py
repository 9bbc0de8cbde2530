import numpy as np
import pandas as pd
import pytest
from scipy import stats
from streamlit.testing.v1 import AppTest

from shrinkdash.common.app_files import APP_ROOT


@pytest.fixture
def app():
    """The dashboard on its first page, with nothing loaded."""
    return AppTest.from_file(APP_ROOT / "app.py", default_timeout=60).run()


@pytest.fixture(scope="session")
def prostate():
    """z by gene."""
    return pd.read_csv(APP_ROOT / "sample_data" / "prostate.csv", index_col="gene")["z"]


@pytest.fixture
def limma_table():
    """2,000 made-up probes for 1,000 genes, of which 150 probes change. Row 5 has no result."""
    rng = np.random.default_rng(7)
    z = rng.normal(size=2000)
    z[:150] += rng.normal(0, 5, 150)
    p = 2 * stats.norm.sf(np.abs(z))
    table = pd.DataFrame(
        {
            "ID": [f"{row:04d}_at" for row in range(2000)],
            "Gene.symbol": [f"G{row // 2}" for row in range(2000)],
            "logFC": z * rng.uniform(0.1, 0.4, 2000),
            "adj.P.Val": stats.false_discovery_control(p),
            "P.Value": p,
        }
    )
    table.loc[5, ["logFC", "adj.P.Val", "P.Value"]] = np.nan
    return table


@pytest.fixture
def save(tmp_path):
    def write(table, name="study.csv"):
        table.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and a test's name must be the same in every process."""
    return argname if isinstance(val, bytes) else None
