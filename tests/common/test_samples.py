import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.analysis import Source
from shrinkdash.common.samples import SAMPLES
from shrinkdash.inputs import Design

TABLES = {sample.path.stem: pd.read_csv(sample.path) for sample in SAMPLES}


def test_every_shipped_table_is_offered_with_its_script_and_credit():
    folder = SAMPLES[0].path.parent
    assert {path.name for path in folder.glob("*.csv")} == {
        name for sample in SAMPLES for name in (sample.file_name, sample.sheet_name) if name
    }
    for sample in SAMPLES:
        assert list(folder.glob(f"make_{sample.path.stem}.*"))
        assert f"]({sample.file_name})" in (folder / "README.md").read_text(encoding="utf-8")


def test_golub_comes_first_and_its_known_markers_point_the_right_way():
    assert SAMPLES[0].file_name == "golub.csv"
    golub = TABLES["golub"].set_index("probe_id")
    assert len(golub) == 3051
    assert golub.t["M27891_at"] > 8  # cystatin C marks AML
    assert golub.t["M92287_at"] < -5  # cyclin D3 marks ALL
    assert (np.sign(golub.effect) == np.sign(golub.t)).all()
    np.testing.assert_allclose(golub.p_value, 2 * stats.t.sf(golub.t.abs(), 36), rtol=2e-4)


def test_the_kidney_matrix_is_paired_and_shows_the_known_markers():
    (kidney,) = (sample for sample in SAMPLES if sample.sheet_path)
    source = Source.open(kidney.path, design=Design(**kidney.design_settings), samples=kidney.sheet_path)
    z = pd.Series(source.study.z).groupby(source.study.symbols.to_numpy())
    assert z.max()["CA9"] > 4  # switched on in clear cell carcinoma
    assert z.min()["UMOD"] < -4  # made by healthy tubules
    assert [covariate.name for covariate in source.experiment.adjustments.kept] == ["patient"]
    assert source.experiment.checks.findings == []


def test_prostate_gives_the_known_benjamini_hochberg_counts():
    z = TABLES["prostate"].z
    q = stats.false_discovery_control(2 * stats.norm.sf(z.abs()))
    assert (len(z), (q <= 0.05).sum(), (q <= 0.1).sum()) == (6033, 21, 59)
    assert z.max() == pytest.approx(5.247, abs=5e-4)


def test_hedenfalk_is_one_column_of_p_values():
    assert TABLES["hedenfalk"].shape == (3170, 1)
    assert TABLES["hedenfalk"].p_value.between(0, 1, inclusive="right").all()


def test_the_simulation_is_its_truth_plus_standard_noise():
    table = TABLES["sparse_simulation"]
    assert (len(table), np.count_nonzero(table.true_mean)) == (5000, 30)
    assert stats.kstest(table.z - table.true_mean, "norm").pvalue > 0.01
