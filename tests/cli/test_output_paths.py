"""No spelling of a path lets an output replace an input, or ends in a traceback."""

import os
import sys

import pytest

from shrinkdash.cli import main

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
TABLE = "gene,z\n" + "".join(f"g{row},{(row - 50) / 20}\n" for row in range(100))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "input.csv").write_text(TABLE)
    (tmp_path / "deep" / "er").mkdir(parents=True)
    for name, target in {"link.csv": "input.csv", "down": "deep/er", "loop.csv": "loop.csv", "loop": "loop"}.items():
        (tmp_path / name).symlink_to(target)
    (tmp_path / "roundabout.csv").symlink_to("nowhere/../input.csv")
    os.link(tmp_path / "input.csv", tmp_path / "hard.csv")
    return tmp_path


@pytest.mark.parametrize(
    "out",
    [
        "./input.csv",
        "nowhere/../input.csv",
        "no/where/../../link.csv",
        "down/../../input.csv",
        "input.csv/../input.csv",
        "roundabout.csv",
        "hard.csv",
        "nowhere/../hard.csv",
        "loop/../link.csv",
        "loop.csv",
        "loop/out.csv",
        "input.csv/out.csv",
        "x" * 300 + ".csv",
    ],
    ids=lambda out: out[:30],
)
def test_the_input_stays_and_nothing_is_left(folder, capsys, out):
    before = set(folder.rglob("*"))
    assert main(["fit", "input.csv", "--out", out]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert (folder / "input.csv").read_text() == TABLE
    assert set(folder.rglob("*")) == before


def test_a_loop_as_the_input_is_refused(folder):
    assert main(["fit", "loop.csv", "--out", "out.csv"]) == 2
