import io
import json
import os
import zipfile
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Model, Rule
from shrinkdash.cli import main
from shrinkdash.inputs import Design, Reading
from shrinkdash.joint.settings import Joint
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import About, Comparison, InputFile, Workspace, saved
from shrinkdash.workspace.output import Output

SETTINGS = ("about", "model", "rule", "output", "joint", "position")


def as_bytes(workspace):
    sink = io.BytesIO()
    saved.save(workspace, sink)
    return sink.getvalue()


@pytest.fixture
def workspace(limma_table):
    file = InputFile("../étude 1.csv", limma_table[:300].to_csv(index=False).encode())
    made = Workspace()
    made.add(Comparison(file, Reading(sides=("KO", "WT"), flip=True), name="=first", picks=(9, 2)))
    made.add(Comparison(file, design=Design(groups=("a", "b")), samples=InputFile("s.csv", b"sample,group\nx,a\n")))
    made.position, made.gene_sets = 0, InputFile("sets.gmt", b"one\tabout\tG1\tG2\n")
    made.about, made.joint = About("Título", "two\nlines"), Joint(independent=True)
    made.model = Model(priors=("horseshoe", "student_t"), alpha=1.3, tau=1e-20, horseshoe_tau="truncated")
    made.rule, made.output = Rule(rule="top", top=7, min_fold_change=1.1), Output(label_top=3, tiers=True)
    return made


def rewritten(content, change=lambda manifest: None, method=zipfile.ZIP_DEFLATED, **members):
    sink = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(sink, "w", method) as new:
        manifest = json.loads(old.read("analysis.json"))
        change(manifest)
        parts = {name: old.read(name) for name in old.namelist()} | {"analysis.json": json.dumps(manifest)} | members
        for name, part in parts.items():
            new.writestr(name, part)
    return sink.getvalue()


def test_a_setting_that_json_cannot_hold_is_not_lost_in_silence(workspace):
    workspace.revise(reading=Reading(statistic="t", df=np.inf))
    with pytest.raises(Refusal, match="infinite"):
        as_bytes(workspace)


def test_everything_comes_back(workspace):
    again = saved.reopen(as_bytes(workspace))
    assert [getattr(again, name) for name in SETTINGS] == [getattr(workspace, name) for name in SETTINGS]
    assert [(file.name, file.content) for file in again.files] == [(f.name, f.content) for f in workspace.files]
    plain = {each.name for each in fields(Comparison)} - {"file", "samples", "annotation", "serial", "_work"}
    for old, new in zip(workspace.comparisons, again.comparisons, strict=True):
        assert {name: getattr(new, name) for name in plain} == {name: getattr(old, name) for name in plain}
    assert as_bytes(again) == as_bytes(workspace)


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_the_command_makes_the_same_table_without_its_input(limma_table, save, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(tmp_path)
    flags = ["--alpha", "1.5", "--flip", "--rows", "chosen", "--gene", "G3", "--null", "empirical"]
    assert main(["fit", save(limma_table).name, *flags, "--out", f"1.{kind}", "--save", "a.shrinkdash"]) == 0
    (tmp_path / "study.csv").unlink()
    (tmp_path / "a.shrinkdash").rename("renamed.zip")
    assert main(["fit", "renamed.zip", "--out", f"2.{kind}"]) == 0
    assert (tmp_path / f"1.{kind}").read_bytes() == (tmp_path / f"2.{kind}").read_bytes()


def test_flags_override_a_saved_analysis_and_choose_its_comparison(workspace, tmp_path, capsys):
    workspace.position = 1
    (path := tmp_path / "a.shrinkdash").write_bytes(as_bytes(workspace))
    assert main(["fit", str(path), "--comparison", "third"]) == 2
    assert "'=first', 'a vs b'" in capsys.readouterr().err
    assert main(["fit", str(path), "--comparison", "=first", "--top", "3", "--out", str(tmp_path / "o.csv")]) == 0
    assert pd.read_csv(tmp_path / "o.csv")["horseshoe_selected"].sum() == 3


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda m: m.update(format=2, anything="new"), "newer shrinkdash"),
        (lambda m: m.update(written_by="shrinkdash 10.0.0", model={"beta": 2}), "newer shrinkdash"),
        (lambda m: m.pop("format"), "format"),
        (lambda m: m["model"].update(alpha=0.5), "alpha"),
        (lambda m: m["rule"].update(top="7"), "rule.top"),
        (lambda m: m["rule"].update(unknown=1), "rule.unknown"),
        (lambda m: m["comparisons"][0].update(picks=[300]), "ticked row"),
        (lambda m: m["comparisons"][0].update(file="/etc/passwd"), "missing"),
        (lambda m: m["comparisons"][0].update(null="other"), "null"),
        (lambda m: m.update(comparisons=m["comparisons"] * 7), "comparisons"),
        (lambda m: m.update(current=2), "current"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(workspace, change, said):
    with pytest.raises(Refusal, match=said):
        saved.reopen(rewritten(as_bytes(workspace), change))


def test_a_changed_input_is_refused(workspace):
    with pytest.raises(Refusal, match="not the file that was saved"):
        saved.reopen(rewritten(as_bytes(workspace), **{"inputs/2-s.csv": b"sample,group\nx,b\n"}))


def test_the_limits_hold_both_ways(workspace, monkeypatch):
    content = as_bytes(workspace)
    with pytest.raises(Refusal, match="packed"):
        saved.reopen(rewritten(content, method=zipfile.ZIP_BZIP2))
    monkeypatch.setattr(saved, "MAX_BYTES", 1000)
    for action in (lambda: saved.reopen(content), lambda: as_bytes(workspace)):
        with pytest.raises(Refusal):
            action()


def _places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from _places(value)


def test_any_damage_gives_a_refusal_or_a_workspace_that_works(workspace):
    content, rng = as_bytes(workspace), np.random.default_rng(0)
    odd = [None, -1, 0, 2, 1e308, 10**30, float("nan"), "", "x", "\ud800", True, [], ["a"], ["a", "b", "c"], {}]

    def one_odd_value(manifest):
        places = list(_places(manifest))
        node, key = places[rng.integers(len(places))]
        node[key] = odd[rng.integers(len(odd))]

    opened = 0
    for case in range(int(os.environ.get("SHRINKDASH_FUZZ_CASES", 150))):
        damaged = bytearray(rewritten(content, one_odd_value) if case % 3 else content)
        if not case % 3:
            damaged[rng.choice([rng.integers(60), -rng.integers(1, 300)])] = rng.integers(256)
            damaged = damaged[: rng.integers(len(damaged))] if case % 2 else damaged
        try:
            again = saved.reopen(bytes(damaged))
            assert again.saved_name.endswith(".shrinkdash")
            opened += again.analysis(again.comparisons[0]).ranking.used > 0
        except Refusal:
            continue
    assert opened
