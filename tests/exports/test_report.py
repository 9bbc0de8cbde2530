"""The report and the figures, read back by other libraries."""

import hashlib
import html
import io
import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from shrinkdash.analysis import Model, Rule
from shrinkdash.cli import main
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.exports import document, gallery, tables
from shrinkdash.exports.report import report
from shrinkdash.figures.printed import to_file
from shrinkdash.figures.screen import to_plotly
from shrinkdash.inputs import Design, Reading
from shrinkdash.wording.advice import advice_text
from shrinkdash.workspace import About, InputFile, Workspace
from shrinkdash.workspace.output import Output

MARKUP = ["<script>alert(1)</script>", "![x](http://example.invalid/x.png)", "$\\nonsense$", "a\x1b[2Jb", "-1+cmd|x"]
CAMERA = APP_ROOT / "tests" / "enrichment" / "camera"


def opened(path, **said):
    workspace = Workspace()
    workspace.open(path, **said)
    return workspace


def sections(workspace):
    page = report(workspace).decode()
    return {name: html.unescape(body) for name, body in re.findall(r"<h2>(.*?)</h2>(.*?)</section>", page, re.DOTALL)}


def cells(section):
    return [re.findall(r"<t[hd][^>]*>(.*?)</t[hd]>", row) for row in re.findall(r"<tr>(.*?)</tr>", section)]


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setattr(document, "to_file", lambda *_, **__: b"")


@pytest.fixture
def hostile(save):
    z = np.append(np.linspace(12, 8, len(MARKUP)), np.linspace(-2, 2, 300))
    table = pd.DataFrame({"gene": [*MARKUP, *(f"g{i}" for i in range(300))], "z": z})
    workspace = opened(save(table, "-<img src=x> $(x)'.csv"), reading=Reading(sides=(MARKUP[0], MARKUP[2])))
    workspace.about = About(MARKUP[0], "<img src=x>")
    workspace.gene_sets = InputFile(MARKUP[0], "\t".join([MARKUP[0], MARKUP[1], *MARKUP]).encode())
    return workspace


@pytest.fixture
def matrix():
    design = Design(groups=("treated", "plain"))
    workspace = opened(CAMERA / "matrix.csv", samples=CAMERA / "samples.csv", design=design, picks=(0, 20))
    workspace.gene_sets = InputFile.at(CAMERA / "sets.gmt")
    return workspace


def test_the_report_reads_from_the_question_to_the_methods(matrix, no_pictures):
    matrix.about = About("My study", "Two\nlines")
    parts, analysis = sections(matrix), matrix.analysis()
    assert list(parts)[:7] == [
        "The question",
        "The samples",
        "The answer",
        "Figures",
        "The genes",
        "Gene sets",
        "Methods",
    ]
    assert "higher in treated than in plain" in parts["The question"]
    assert "Two\nlines" in parts["The question"]
    assert "allowing for batch" in parts["The samples"]
    assert all(sentence in parts["The answer"] for sentence in advice_text(analysis))
    listed = cells(parts["The genes"].split("Genes of interest")[0])
    assert [row[-1] for row in listed[1:]] == analysis.study.ids[analysis.recommended.rows].tolist()
    assert "Wu D, Smyth GK" in parts["Methods"]
    numbers = re.findall(r"Figure (\d+)\.", "".join(parts.values()))
    assert numbers == [str(number + 1) for number in range(len(numbers))]


def test_a_long_list_is_folded_and_a_long_symbol_cut(limma_table, save, no_pictures):
    limma_table.loc[limma_table["P.Value"].idxmin(), "Gene.symbol"] = "///".join(f"LONG{i}" for i in range(40))
    workspace = opened(save(limma_table))
    printed, folded = map(cells, sections(workspace)["The genes"].split("<details>"))
    assert (len(printed) - 1, len(folded) - 1) == (40, workspace.analysis().recommended.size - 40)
    assert printed[1][1].startswith("LONG0")
    assert max(len(cell) for row in printed for cell in row) <= 24


def test_with_nothing_to_recommend_it_says_so_and_shows_the_ranking(save, no_pictures):
    workspace = opened(save(pd.DataFrame({"p": np.linspace(0.01, 1, 99)})))
    workspace.gene_sets = InputFile.at(CAMERA / "sets.gmt")
    parts = sections(workspace)
    assert "Nothing stands out from chance" in parts["The answer"]
    assert "no direction" in parts["The question"]
    assert "no gene symbols" in parts["Gene sets"]
    assert (len(cells(parts["The genes"])), "The samples" in parts) == (21, False)


@pytest.mark.parametrize("count", [2, 6])
def test_several_comparisons_have_a_section_and_figures(limma_table, save, no_pictures, count):
    workspace, rng = Workspace(), np.random.default_rng(0)
    for number in range(count):
        z = rng.normal(size=2000) + np.where(np.arange(2000) < 40 + 20 * (number == 0), 7, 0)
        workspace.open(save(pd.DataFrame({"gene": limma_table["ID"], "z": z}), f"study{number}.csv"))
    parts = sections(workspace)
    assert f"This is study{count - 1}, one of {count}" in parts["The question"]
    rows = cells(parts["Several comparisons"])
    assert [row[0] for row in rows[1 : count + 1]] == workspace.names
    assert max(map(len, rows)) <= 8
    assert any(row[0] == "Differs" for row in rows)
    assert hashlib.sha256(workspace.comparisons[0].file.read()).hexdigest() in parts["To make it again"]
    assert len(gallery.paper_charts(workspace)) > len(gallery.result_charts(workspace))


def test_the_report_is_inert_and_its_command_makes_the_same_table(hostile, tmp_path, monkeypatch):
    hostile.model = Model(("horseshoe", "adaptive_mixture"), tau="empirical-bayes", null="empirical")
    hostile.rule, hostile.output = Rule(rule="interval", interval=0.9), Output(gene_set=MARKUP[0])
    page = report(hostile).decode()
    assert "<script" not in page
    assert "<img src=x" not in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}
    assert hashlib.sha256(hostile.current.file.read()).hexdigest() in page
    assert "Efron" in page

    monkeypatch.chdir(tmp_path)
    _, *arguments = shlex.split(html.unescape(re.search(r'id="command">(.*?)</code>', page)[1]))
    assert main(arguments) == 0
    tables.write_table(table := io.BytesIO(), hostile.analysis(), Output(), "csv")
    assert (tmp_path / "results.csv").read_bytes() == table.getvalue()


def test_figures_are_vector_with_inert_text(hostile):
    charts = {chart.name: chart for chart in gallery.paper_charts(hostile)}
    for chart in map(charts.get, ("volcano", "intervals", "gene_sets")):
        svg = ElementTree.fromstring(to_file(chart, "svg"))
        assert not {element.tag.split("}")[1] for element in svg.iter()} & {"image", "script", "a"}
        assert "$\\nonsense$" in "".join(svg.itertext())
        shown = str(go.Figure(to_plotly(chart).to_dict()).to_dict())
        assert ("&lt;script&gt;" in shown, "<script" in shown) == (True, False)


def test_the_papers_figures_stand_apart_and_say_what_up_means(matrix):
    names = [name.removesuffix(".svg") for name in gallery.figure_files(matrix) if name.endswith(".svg")]
    directed = {"volcano", "heatmap", "heatmap_ticked", "intervals", "gene_sets"}
    assert len(names) == len(set(names))
    assert directed | {"samples_pca", "statistician/qq", "statistician/tau_horseshoe"} <= set(names)
    for chart in [*gallery.paper_charts(matrix), *gallery.statisticians_charts(matrix)]:
        assert go.Figure(to_plotly(chart).to_dict()).data
        assert chart.name not in directed or "higher in treated than in plain" in chart.direction
