import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.cli import main, progress
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.exports import tables

PROSTATE = APP_ROOT / "sample_data" / "prostate.csv"


def fit(*arguments):
    return main(["fit", *map(str, arguments)])


def test_prostate(tmp_path, capsys):
    assert fit(PROSTATE, "--out", tmp_path / "out.tsv") == 0
    table = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    assert table[["student_t_selected", "horseshoe_selected", "bh_selected"]].sum().tolist() == [0, 48, 21]
    assert "Horseshoe: 48 genes" in capsys.readouterr().out


def test_every_output_at_once(limma_table, save, tmp_path):
    flags = {"--out": "r.xlsx", "--report": "r.html", "--lists": "lists", "--figures": "figures"}
    paths = [part for flag, name in flags.items() for part in (flag, tmp_path / name)]
    assert fit(save(limma_table), *paths, "--priors", "adaptive_mixture", "--gene", "0003_at") == 0
    made = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")}
    assert {
        "r.xlsx",
        "r.html",
        "lists/adaptive_mixture_up.txt",
        "figures/volcano.svg",
        "figures/statistician/gene_G1_row_4.png",
    } <= made
    assert not any(".part" in name for name in made)


def test_typed_text_that_is_not_utf8_is_written_and_saved(limma_table, save, tmp_path):
    flags = "--title", "caf\udce9", "--sides", "trait\udce9", "control", "--save", tmp_path / "a.shrinkdash"
    assert fit(save(limma_table), *flags, "--out", tmp_path / "o.csv") == 0
    assert set(pd.read_csv(tmp_path / "o.csv")["higher_in"].dropna()) == {"trait\ufffd", "control"}


def test_matrix_with_a_sample_sheet(save, tmp_path):
    values = np.random.default_rng(0).normal(8, 0.5, (300, 6))
    samples = [f"s{i}" for i in range(6)]
    matrix = save(pd.DataFrame(values, [f"g{i}" for i in range(300)], samples).reset_index(names="gene"))
    sheet = save(pd.DataFrame({"sample": samples, "group": ["KO"] * 3 + ["WT"] * 3}), "sheet.csv")
    assert fit(matrix, "--samples", sheet, "--groups", "KO", "WT", "--test", "pooled", "--out", tmp_path / "o.csv") == 0
    expected = stats.ttest_ind(values[:, :3], values[:, 3:], axis=1)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "o.csv")[["t", "p_from_z"]].T, expected[:2], rtol=1e-6)


@pytest.mark.parametrize(
    ("content", "flags", "said"),
    [
        (b"", [], "empty"),
        (bytes(range(256)) * 4, [], "binary"),
        (b"gene,p\na,0.5\nb,1.7\nc,0.2\n", [], "1.7"),
        (b"z\n1\n-1\n", ["--alpha", "1"], "alpha"),
        (b"z\n1\n-1\n", ["--fdr", "5"], "--fdr"),
        (b"z\n1\n-1\n", ["--signals", "5"], "signals"),
        (b"z\n1\n-1\n", ["--gene", "TP53"], "TP53"),
        (b"z\n1\n-1\n", ["--null", "empirical"], "--null"),
        (b"z\n1\n-1\n", ["--tau", "abc"], "empirical-bayes"),
        (b"z\n1\n-1\n", ["--inclusion", "0.9"], "spike_and_slab"),
        (b"z\n1\n-1\n", ["--priors", "horseshoe", "--alpha", "2"], "--alpha"),
        (b"z\n1\n-1\n", ["--rule", "top", "--fdr", "0.1"], "--rule fdr"),
        (b"z\n1\n-1\n", ["--rows", "chosen"], "--gene"),
        (b"z\n1\n-1\n", ["--row", "3"], "--row"),
        (b"z\n1\n-1\n", ["--sheet", "a"], "--sheet"),
        (b"gene,a,b,c\nx,7.1,7.2,8.5\ny,6.1,6.3,6.6\n", ["--total-tests", "9"], "--total-tests"),
        (None, [], "in.csv"),
    ],
)
def test_refusals_are_one_plain_line_and_write_nothing(tmp_path, capsys, content, flags, said):
    if content is not None:
        (tmp_path / "in.csv").write_bytes(content)
    assert fit(tmp_path / "in.csv", "--out", tmp_path / "out.csv", *flags) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert said in message
    assert not (tmp_path / "out.csv").exists()


def test_the_input_is_never_overwritten(limma_table, save, tmp_path):
    path = save(limma_table, "background.txt")
    before = path.read_bytes()
    (tmp_path / "link.csv").symlink_to(path)
    for flags in (["--report", path], ["--out", tmp_path / "link.csv"], ["--lists", tmp_path]):
        assert fit(path, *flags) == 2
    assert path.read_bytes() == before


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left on device"), 2)])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, fault, status):
    def fail(*_):
        raise fault

    out = tmp_path / "out.csv"
    out.write_text("earlier results")
    monkeypatch.setattr(tables, "row_lines", fail)
    assert fit(PROSTATE, "--out", out) == status
    assert list(tmp_path.iterdir()) == [out]
    assert out.read_text() == "earlier results"


def test_a_request_to_stop_is_an_interruption(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "header_line", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert fit(PROSTATE, "--out", tmp_path / "out.csv") == 130
    assert not list(tmp_path.iterdir())


def test_one_name_for_a_file_and_a_folder_writes_nothing(tmp_path):
    assert fit(PROSTATE, "--out", tmp_path / "o.csv", "--lists", tmp_path / "q", "--report", tmp_path / "q") == 2
    assert not list(tmp_path.iterdir())


def test_a_rules_own_flag_chooses_it_and_older_lists_are_named(tmp_path, capsys):
    (tmp_path / "spike_and_slab_up.txt").touch()
    assert fit(PROSTATE, "--fdr", "0.1", "--lists", tmp_path) == 0
    said = capsys.readouterr().out
    assert "Horseshoe: 59 genes" in said
    assert "not from this run: spike_and_slab_up.txt" in said


def test_a_large_input_shows_progress(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "LARGE_BYTES", 1000)
    monkeypatch.setattr(tables, "_CHUNK_CELLS", 10_000)
    assert fit(PROSTATE, "--out", tmp_path / "out.csv") == 0
    assert capsys.readouterr().err.splitlines()[-1] == "Writing, 90%..."


def test_fit_imports_nothing_heavy(tmp_path):
    script = "import sys; from shrinkdash.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "fit", PROSTATE, "--out", tmp_path / "out.csv"]
    modules = set(subprocess.run(command, cwd=APP_ROOT, capture_output=True, text=True, check=True).stdout.split())
    assert "shrinkdash.exports.tables" in modules
    assert not modules & {"streamlit", "plotly", "matplotlib", "scipy.stats", "scipy.optimize"}
