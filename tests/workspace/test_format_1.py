"""A file of format 1 opens whole in every release. Never write it again: a new format gets a file of its own."""

import zipfile
from pathlib import Path

from shrinkdash.analysis import Model, Rule
from shrinkdash.exports.report import report
from shrinkdash.inputs import Design, Reading
from shrinkdash.joint.settings import Joint
from shrinkdash.workspace import About, saved
from shrinkdash.workspace.output import Output

FILE = Path(__file__).with_name("format-1.shrinkdash")


def test_every_file_pick_and_setting_is_there():
    workspace = saved.reopen(FILE)
    matrix, table = workspace.comparisons
    assert workspace.names == ["knockout vs WT", "Zürich"]
    assert workspace.about == About("Made-up study", "First line.\nSecond line.")
    assert workspace.model == Model(priors=("student_t", "horseshoe", "spike_and_slab"), alpha=1.2, horseshoe_tau=0.05)
    assert workspace.rule == Rule("horseshoe", recommended_fdr=0.02, true_fold_change=1.5, interval=0.9)
    assert workspace.output == Output(row=(8, 3), label_top=4, tiers=True, gene_set="changed")
    assert workspace.joint == Joint(match_by="id", independent=True)
    said = {"rename": ("KO=knockout",), "leave_out": ("s8",), "adjust": ("batch",), "matrix_scale": "log2"}
    assert matrix.design == Design(groups=("KO", "WT"), **said)
    assert table.reading == Reading(sides=("WT", "KO"), flip=True, statistic_column="z")
    assert (table.picks, table.null) == ((0,), "empirical")
    with zipfile.ZipFile(FILE) as archive:
        assert [file.content for file in workspace.files] == list(map(archive.read, archive.namelist()[1:]))


def test_it_finds_the_twelve_genes_that_were_made_to_change():
    workspace = saved.reopen(FILE)
    assert sorted(workspace.analysis().recommended.rows) == list(range(12))
    page = report(workspace).decode()
    assert all(text in page for text in ("Made-up study", "Second line.", "Zürich", "changed", "G11"))
