"""Seconds for each feature through each interface, at each size: the slowest of the three shapes of data."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser
from scipy.stats import false_discovery_control

from benchmarks import browser, dashboard, engine
from benchmarks.command import run_python
from benchmarks.dashboard import timed
from benchmarks.inputs import SHAPES, make_z, write_table
from shrinkdash import Horseshoe, fit
from shrinkdash.analysis import Source, analyse
from shrinkdash.genes.search import search
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.model.null import estimate_null
from shrinkdash.model.priors import PRIORS
from shrinkdash.wording.advice import advise

SIZES = (6_000, 55_000, 1_000_000, 10_000_000)
_MOST_EXCEL_ROWS = 55_000

Timings = Iterator[tuple[str, float]]


def _python(path: Path) -> Timings:
    sources: list[Source] = []
    yield "read a table", timed(lambda: sources.append(Source.open(path)) or sources[0].study)
    ranking = analyse(sources[0]).ranking
    z = ranking.study.z[ranking.places >= 0]
    yield "scipy's Benjamini–Hochberg, for scale", timed(partial(false_discovery_control, p_from_z(z)))
    for prior in PRIORS.values():
        yield "fit, slowest prior", timed(partial(engine.summarise, z, prior()))
        yield "fit with intervals", timed(partial(engine.summarise, z, prior(), intervals=True))
    yield "10 joint draws", timed(lambda: fit(z, Horseshoe()).sample(10, rng=0))
    yield "empirical null", timed(partial(estimate_null, z, signed=True))
    yield "rank, fit and select", timed(partial(analyse, sources[0]))
    yield "advice", timed(partial(advise, ranking))
    yield "search", timed(partial(search, ranking.study, "G1 G20 G300"))


def _command(path: Path, size: int) -> Timings:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        outputs = {"--out": "results.csv", "--report": "report.html", "--lists": "lists", "--figures": "figures"}
        runs = [*outputs.items(), *([("--out", "results.xlsx")] if size <= _MOST_EXCEL_ROWS else [])]
        for flag, target in runs:
            yield f"`{flag} {target}`", run_python("-m", "shrinkdash", "fit", path, flag, folder / target)[0]


def _dashboard(path: Path, chromium: Browser) -> Timings:
    with browser.serve() as server:
        page = browser.new_page(chromium)
        page.goto(server.url)
        browser.settle(page, "Or try a sample")
        yield "upload to both priors drawn, fresh server", timed(partial(dashboard.upload_and_compare, page, path))
        for name, text in dashboard.PAGES.items():
            yield "open the slowest page", timed(partial(browser.go_to, page, name, text))
            yield "a new α on the slowest page", dashboard.redraw(page, "Student t's α", 1)
        page.close()


def measure() -> pd.DataFrame:
    records = []
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        for size in SIZES:
            for shape in SHAPES:
                path = write_table(Path(folder, "table.csv"), make_z(shape, size, seed=1))
                ways = {"Python": _python(path), "Command": _command(path, size), "Page": _dashboard(path, chromium)}
                records += [(f"{way}: {work}", size, took) for way, timings in ways.items() for work, took in timings]
    table = pd.DataFrame(records, columns=["work", "size", "seconds"])
    slowest = table.pivot_table("seconds", "work", "size", "max", sort=False).rename(columns="{:,}".format)
    return slowest.map(lambda seconds: f"{float(f'{seconds:.2g}'):g}", na_action="ignore").fillna("")
