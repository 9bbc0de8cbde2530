import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Model, Rule
from shrinkdash.common.samples import SAMPLES
from shrinkdash.inputs import Reading
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import About, Comparison, InputFile, Workspace
from shrinkdash.workspace.keeper import AWAY_SECONDS, Keeper
from shrinkdash.workspace.opening import close_samples, open_contrast, open_file, open_sample, unopened_contrasts


def as_file(table, name="study.csv"):
    return InputFile(name, table.to_csv(index=False).encode())


@pytest.fixture
def stacked(limma_table):
    return as_file(pd.concat([limma_table[start:].assign(contrast=name) for start, name in enumerate("ABC")]))


def holding(*files):
    workspace = Workspace()
    for file in files:
        open_file(workspace, file)
    return workspace


def test_a_files_contrasts_open_side_by_side_and_keep_their_own_picks(stacked):
    workspace = holding(stacked)
    assert workspace.current.refusal.setting == "contrast"
    for row, name in enumerate(unopened_contrasts(workspace)):
        open_contrast(workspace, name)
        workspace.revise(picks=(row,))
    assert (workspace.names, unopened_contrasts(workspace)) == (["A", "B", "C"], [])
    assert [len(workspace.analysis(one).study.z) for one in workspace.comparisons] == [2000, 1999, 1998]
    assert len({id(one.source.table) for one in workspace.comparisons}) == 1
    workspace.switch_to(workspace.comparisons[1].serial)
    assert workspace.output.row == (2,)


def test_picks_go_only_when_the_rows_would_be_other_genes(stacked):
    workspace = holding(stacked)
    workspace.revise(reading=Reading(contrast="A"), picks=(4,))
    analysis = workspace.analysis()
    workspace.revise(name="Mine", picks=(4, 7))
    assert workspace.analysis() is analysis
    workspace.revise(reading=Reading(contrast="A", flip=True))
    assert workspace.current.picks == (4, 7)
    np.testing.assert_array_equal(workspace.analysis().study.z, -analysis.study.z)
    workspace.revise(reading=Reading(contrast="B"))
    assert workspace.current.picks == ()


def test_the_null_belongs_to_one_comparison_and_other_settings_to_all(limma_table):
    workspace = holding(as_file(limma_table))
    workspace.model = Model(alpha=2.0, null="empirical")
    open_file(workspace, as_file(limma_table[1:], "other.csv"))
    models = [workspace.analysis(one).model for one in workspace.comparisons]
    assert models == [Model(alpha=2.0, null="empirical"), Model(alpha=2.0)]


def test_names_are_distinct_and_make_safe_file_names(limma_table):
    workspace = holding(as_file(limma_table, "res.csv.gz"), as_file(limma_table[1:], "res.csv"))
    assert workspace.names == ["res", "res (2)"]
    assert workspace.file_name("volcano.svg") == "res_2_volcano.svg"
    workspace.about = About(title='../Kidney "2026"')
    workspace.revise(name="KO/WT $(x)")
    assert workspace.file_name("all.csv") == "Kidney_2026_KO_WT_x_all.csv"
    assert workspace.saved_name == "Kidney_2026.shrinkdash"


def test_a_new_file_joins_her_work_and_only_samples_and_failed_uploads_give_way(limma_table):
    workspace = Workspace()
    open_sample(workspace, SAMPLES[0])
    with pytest.raises(Refusal):
        open_file(workspace, InputFile("empty.csv", b""))
    open_file(workspace, as_file(limma_table.nsmallest(100, "P.Value"), "top.csv"))
    assert workspace.names == [SAMPLES[0].title, "top"]
    open_file(workspace, as_file(limma_table))
    assert workspace.names == ["study"]
    open_sample(workspace, SAMPLES[1])
    open_file(workspace, as_file(limma_table))  # the same file again
    close_samples(workspace)
    assert workspace.names == ["study"]


def test_a_file_that_waits_for_a_choice_outlasts_the_next_upload(stacked, limma_table):
    matrix = InputFile.at(next(one for one in SAMPLES if one.sheet_path).path)
    assert holding(stacked, matrix, as_file(limma_table, "next.csv")).names == ["study", "kidney", "next"]


def test_the_thirteenth_comparison_is_refused(limma_table):
    workspace, file = Workspace(), as_file(limma_table)
    for _ in range(12):
        workspace.add(Comparison(file))
    with pytest.raises(Refusal, match="12"):
        workspace.add(Comparison(file))
    assert len(workspace.comparisons) == 12


def test_a_copy_goes_its_own_way(limma_table):
    workspace = holding(as_file(limma_table))
    twin = workspace.copy()
    twin.rule = Rule(recommended_fdr=0.0005)
    twin.revise(picks=(1,))
    assert twin.analysis().recommended.size < workspace.analysis().recommended.size
    assert workspace.current.picks == ()


def test_the_keeper_holds_work_for_its_hours_and_within_its_room(limma_table):
    now, size = [0.0], as_file(limma_table).size
    keeper = Keeper(hours=2, most_bytes=2.5 * size, clock=lambda: now[0])
    studies = {}
    for token in "abc":
        now[0] += 1
        studies[token] = keeper.keep(token, holding(as_file(limma_table))).workspace.analysis().study
    keeper.tidy()
    assert keeper.find("a").workspace.analysis().study is studies["a"]  # open tabs are left alone

    now[0] += AWAY_SECONDS + 1
    keeper.tidy()
    assert keeper.find("b") is None  # the one that was seen longest ago
    again = keeper.find("c").workspace.analysis().study
    assert again is not studies["c"]
    np.testing.assert_array_equal(again.z, studies["c"].z)

    now[0] += 2 * 3600 - 1
    assert [keeper.find(token) is not None for token in "ac"] == [False, True]


def test_a_sample_says_what_up_means():
    workspace = Workspace()
    open_sample(workspace, SAMPLES[0])
    study = workspace.analysis().study
    assert study.sides == ("AML", "ALL")
    assert study.z[study.symbols.str.startswith("CD33")].min() > 4  # a myeloid marker
