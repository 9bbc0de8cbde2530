import pandas as pd
import pytest

from shrinkdash.cli import main
from shrinkdash.exports.gallery import figure_files
from shrinkdash.workspace import Workspace
from tests.joint.made_up import FIRST_ONLY, tables
from tests.joint.test_matrix import FOLDER, LIMMA


@pytest.fixture
def compare(tmp_path, capsys):
    def run(*arguments, out="joint.csv"):
        status, said = main(["compare", *map(str, arguments), "--out", str(tmp_path / out)]), capsys.readouterr()
        assert (tmp_path / out).exists() == (status == 0)
        return (pd.read_csv(tmp_path / out), said.out) if status == 0 else (status, said.err)

    return run


def test_separate_files_are_flipped_saved_and_run_again(compare, save, tmp_path):
    first, second = tables()
    files = save(first, "cold.csv"), save(second.assign(logFC=-second["logFC"]), "warm.csv")
    assert "run opposite ways" in compare(*files)[1]
    table, said = compare(*files, "--flip", "warm", "--independent", "--save", tmp_path / "both.shrinkdash")
    assert list(table)[:2] == ["id", "differs"]
    assert table["differs"][FIRST_ONLY].mean() > 0.9 > 0.1 > table["differs"].mean()
    assert "opposite" not in said
    assert f"{table['differs'].sum()} genes differ" in said
    compare(tmp_path / "both.shrinkdash", out="again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "joint.csv").read_bytes()


def test_a_file_gives_all_its_contrasts_or_the_chosen_ones(compare, save):
    stacked = save(pd.concat(one.assign(contrast=name) for one, name in zip(tables((0.2,) * 3), "ABC", strict=True)))
    assert list(compare(stacked)[0].filter(like="call_")) == ["call_A", "call_B", "call_C"]
    table, _ = compare(stacked, "--contrast", "C", "--contrast", "B")
    assert list(table.filter(like="call_")) == ["call_C", "call_B"]
    assert table["differs"].sum() <= 1


def test_pairs_of_a_matrixs_groups_reach_the_table_and_the_report(compare, tmp_path):
    groups = ("--samples", FOLDER / "samples.csv", "--groups", "a", "b", "--groups", "c", "d")
    table, _ = compare(FOLDER / "matrix.csv", *groups, "--report", tmp_path / "report.html")
    assert table["differs"].tolist() == (LIMMA["adj.P.Val"] <= 0.05).tolist()
    assert f"{table['differs'].sum()} genes differ" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_crossed_groups_are_compared_in_each_condition(compare, save):
    sheet = pd.read_csv(FOLDER / "samples.csv")
    group = sheet["group"]
    sheet["group"] = group.map(dict(zip("abcd", ["KO", "WT"] * 2, strict=True)))
    sheet["room"] = group.map(dict(zip("abcd", ["cold", "cold", "warm", "warm"], strict=True)))
    table, said = compare(FOLDER / "matrix.csv", "--samples", save(sheet), "--groups", "ko", "WT", "--cross", "room")
    assert "KO, warm vs WT, warm" in said
    assert table["difference_q"].tolist() == pytest.approx(LIMMA["adj.P.Val"].tolist(), rel=1e-5)


def test_the_figures_hold_the_joint_charts(save):
    workspace = Workspace()
    for name, table in zip("ab", tables(), strict=True):
        workspace.open(save(table, f"{name}.csv"))
    assert {"comparison_1_against_2.svg", "comparisons_heatmap.svg"} <= set(figure_files(workspace))


def test_names_stay_text_in_a_spreadsheet(compare, save):
    first, second = (one.replace("G0", "=1+1") for one in tables())
    table, _ = compare(save(first, "=a.csv"), save(second, "b.csv"))
    assert (table["id"][0], table["difference_of"][0]) == ("'=1+1", "'=a − b")


@pytest.mark.parametrize(
    ("second", "flags", "words"),
    [
        (None, (), "At least two"),
        (lambda table: table.nsmallest(250, "P.Value"), (), "In 'b'"),
        (lambda table: table[["ID", "P.Value"]], (), "which genes go up"),
        (lambda table: table.assign(ID="x" + table["ID"]), (), "No gene of 'a'"),
        (lambda table: table, ("--flip", "3"), "No comparison is called '3'"),
        (lambda table: table, ("--contrast", "A"), "Leave out --contrast"),
        (lambda table: table, ("--groups", "A", "B"), "is an expression matrix"),
    ],
)
def test_what_cannot_be_compared_is_refused_by_name(compare, save, second, flags, words):
    first, other = tables()
    status, said = compare(save(first, "a.csv"), *([save(second(other), "b.csv")] if second else []), *flags)
    assert status == 2
    assert words in said
