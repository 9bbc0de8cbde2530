"""Seconds for each feature through each interface, at a usual size and ten times that."""

import io
import tempfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

from benchmarks import browser, dashboard, engine
from benchmarks.command import run_python
from benchmarks.dashboard import timed
from benchmarks.inputs import make_z, write_table
from shrinkdash.analysis.by_gene import by_gene
from shrinkdash.exports.gene_sets import enrichment_table
from shrinkdash.genes.search import search
from shrinkdash.inputs import Design
from shrinkdash.model.priors import PRIORS
from shrinkdash.replication.own_samples import check_own_samples
from shrinkdash.workspace import InputFile, Workspace, saved
from shrinkdash.workspace.together import joint_analysis

SIZES = (22_000, 220_000)
_SAMPLES, _SETS = 24, 1000

Timings = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Files:
    tables: list[Path]
    matrix: Path
    sheet: Path
    platform: Path
    sets: Path


def _write(folder: Path, size: int) -> Files:
    rng, names = np.random.default_rng(size), [f"s{number}" for number in range(_SAMPLES)]
    tables = [write_table(folder / f"table{seed}.csv", make_z("heavy-tailed", size, seed)) for seed in (11, 12, 13)]
    files = Files(tables, *(folder / name for name in ("matrix.csv", "sheet.csv", "platform.csv", "sets.gmt")))
    is_case, batch = np.arange(_SAMPLES) % 2, np.arange(_SAMPLES) // 8
    values = rng.normal(8, 1.5, (size, 1)) + rng.normal(0, 0.3, (size, 3))[:, batch]
    values += np.outer(rng.normal(size=size) * (rng.random(size) < 0.1), is_case)
    values += rng.normal(size=values.shape) / np.sqrt(rng.chisquare(8, (size, 1)))
    probes = pd.Index([f"{number}_at" for number in range(size)], name="probe")
    pd.DataFrame(values.round(3), probes, names).to_csv(files.matrix)
    sheet = {"sample": names, "group": np.array(["WT", "KO"])[is_case], "batch": np.array(list("abc"))[batch]}
    pd.DataFrame(sheet).to_csv(files.sheet, index=False)
    genes = np.char.add("G", np.arange(size // 2).astype(str))
    pd.DataFrame({"Gene symbol": rng.choice(genes, size)}, probes).to_csv(files.platform)
    files.sets.write_text("".join("\t".join([f"set{at}", "na", *rng.choice(genes, 80)]) + "\n" for at in range(_SETS)))
    return files


def _python(files: Files) -> Timings:
    tables, matrix, sink = Workspace(), Workspace(), io.BytesIO()
    yield "read a table", timed(lambda: tables.open(files.tables[0]).source.study)
    yield "advice, fits and lists", timed(tables.analysis)
    ranking = tables.analysis().ranking
    for prior in PRIORS.values():
        yield "fit with intervals, slowest prior", timed(partial(engine.summarise, ranking.z, prior(), intervals=True))
    yield "search", timed(partial(search, ranking.study, "G1 G20 G300"))
    for path in files.tables[1:]:
        tables.open(path).source.study  # noqa: B018
    yield "three comparisons together", timed(lambda: joint_analysis(tables).result.verdicts)
    yield "save them", timed(partial(saved.save, tables, sink))
    yield "reopen them", timed(lambda: saved.reopen(sink.getvalue()).analysis())

    design = Design(groups=("KO", "WT"))
    one = matrix.open(files.matrix, samples=files.sheet, annotation=files.platform, design=design)
    yield "a matrix with batches, to named genes", timed(matrix.analysis)
    yield "check its samples", timed(lambda: one.source.experiment.checks.findings)
    yield "one row for each gene", timed(partial(by_gene, matrix.analysis()))
    matrix.gene_sets = InputFile.at(files.sets)
    yield f"test {_SETS:,} gene sets", timed(partial(enrichment_table, matrix))
    yield "200 splits and shuffles", timed(lambda: deque(check_own_samples(matrix.analysis(), one.source.contrast), 1))


def _command(files: Files, out: Path) -> Timings:
    table, csv = ["fit", files.tables[0]], ["--out", out / "results.csv"]
    matrix = ["fit", files.matrix, "--samples", files.sheet, "--groups", "KO", "WT", "--annotation", files.platform]
    outputs = {"--report": "report.html", "--lists": "lists", "--figures": "figures", "--save": "study.shrinkdash"}
    runs = {
        "`--out results.csv`": [*table, *csv],
        "`--out results.xlsx`": [*table, "--out", out / "results.xlsx"],
        **{f"`{flag}`": [*table, flag, out / target] for flag, target in outputs.items()},
        "a saved analysis to CSV": ["fit", out / outputs["--save"], *csv],
        "a matrix to `--rows genes`": [*matrix, "--rows", "genes", *csv],
        "a matrix to `--enrichment`": [*matrix, "--gene-sets", files.sets, "--enrichment", out / "sets.csv"],
        "a matrix to `--report`": [*matrix, "--report", out / "report.html"],
        "`compare` three tables": ["compare", *files.tables, *csv],
    }
    for work, arguments in runs.items():
        yield work, run_python("-m", "shrinkdash", *arguments)[0]


def _saved_matrix(files: Files, path: Path) -> Path:
    workspace = Workspace()
    workspace.open(files.matrix, samples=files.sheet, annotation=files.platform, design=Design(groups=("KO", "WT")))
    workspace.gene_sets = InputFile.at(files.sets)
    with path.open("wb") as sink:
        saved.save(workspace, sink)
    return path


def _dashboard(files: Files, out: Path, chromium: Browser) -> Timings:
    with browser.serve() as server:
        page = browser.new_page(chromium)
        page.goto(server.url)
        browser.settle(page, "Or try a sample")
        yield "first upload to the priors drawn", timed(partial(dashboard.upload_and_compare, page, files.tables[0]))
        browser.go_to(page, "Data", "Or try a sample")
        for path in files.tables[1:]:
            browser.upload(page, path)
        for name, text in dashboard.PAGES.items():
            yield "open the slowest page, with three tables", timed(partial(browser.go_to, page, name, text))
        yield "save them", timed(partial(browser.download, page, browser.named(page, "Save analysis")))
        yield "reload the tab", timed(lambda: (page.reload(), browser.settle(page, dashboard.PAGES["Download"])))

        browser.go_to(page, "Data", "Or try a sample")
        drop = partial(
            page.locator("input[type=file]").first.set_input_files, _saved_matrix(files, out / "m.shrinkdash")
        )
        yield "reopen a saved matrix", timed(lambda: (drop(), browser.settle(page, "Check the samples")))
        yield "open Samples", timed(partial(browser.go_to, page, "Samples", "How alike the samples are"))
        yield "open Gene sets", timed(partial(browser.go_to, page, "Gene sets", "Remove these sets"))
        page.close()


def measure() -> pd.DataFrame:
    records = []
    with tempfile.TemporaryDirectory() as name, browser.chromium() as chromium:
        folder = Path(name)
        deque(_python(_write(folder, 2000)), 0)  # so that no time below includes an import
        for size in SIZES:
            files = _write(folder, size)
            ways = {"Python": _python(files), "Command": _command(files, folder)}
            ways["Page"] = _dashboard(files, folder, chromium)
            records += [(f"{way}: {work}", size, took) for way, timings in ways.items() for work, took in timings]
    table = pd.DataFrame(records, columns=["work", "size", "seconds"])
    slowest = table.pivot_table("seconds", "work", "size", "max", sort=False).rename(columns="{:,}".format)
    return slowest.map(lambda seconds: f"{float(f'{seconds:.2g}'):g}")
