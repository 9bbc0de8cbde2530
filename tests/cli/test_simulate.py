import pandas as pd
import pytest

from shrinkdash.cli import main
from shrinkdash.paper.plan import Plan
from shrinkdash.paper.simulation import simulate

SMALL = ["--priors", "t1.1", "adaptive_mixture", "--n", "40", "--size", "6", "--s", "3", "--replications", "3"]


def test_a_study_writes_its_table_and_charts(tmp_path, capsys):
    files = ["--out", str(tmp_path / "a.tsv"), "--figures", str(tmp_path / "charts")]
    assert main(["simulate", *SMALL, "--scores", "l2", *files]) == 0
    expected = simulate(Plan(("t1.1", "adaptive_mixture"), (40,), 3, size=(6,), replications=3))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.tsv", sep="\t"), expected, check_dtype=False, rtol=1e-5)
    assert f"{expected['l2'][0]:.3f} ± {expected['l2_se'][0]:.3f}" in capsys.readouterr().out
    assert {path.stem for path in (tmp_path / "charts").iterdir()} == {"known_s_l2_size_6", "adaptive_l2_size_6"}


def test_a_flag_changes_one_setting_of_a_named_study(tmp_path):
    assert main(["simulate", "large", "--n", "30", "--t", "2", "--out", str(tmp_path / "a.csv")]) == 0
    table = pd.read_csv(tmp_path / "a.csv")
    assert (set(table["n"]), set(table["replications"]), "outside_ball" in table) == ({30}, {10}, False)


def test_priors_prints_figures_3_and_4(capsys):
    assert main(["simulate", "priors"]) == 0
    assert capsys.readouterr().out.count("1e12") == 2


def test_gibbs_runs_on_the_prostate_data_and_says_it_has_not_converged(capsys):
    assert main(["simulate", "gibbs", "--iterations", "100"]) == 0
    out = capsys.readouterr().out
    assert out.count("Not converged after 100 iterations") == 2
    assert "has 0 genes" in out
    assert "has 48 genes" in out


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--n", "1000000"], "the limit is 20,000,000,000"),
        (["--out", "a.xlsx"], ".csv or .tsv"),
        (["large", "--scores", "outside_ball"], "--draws"),
        (["priors", "--alpha", "1"], "from 1.01"),
        (["gibbs", "--priors", "adaptive_mixture"], "horseshoe only"),
        (["gibbs", "missing.csv"], "no such file"),
    ],
)
def test_refusals(flags, cause, capsys):
    assert main(["simulate", *flags]) == 2
    assert cause in capsys.readouterr().err
