"""One server and many visitors: each gets her own answer, and memory levels off."""

import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import psutil
from playwright.sync_api import Browser, Page

from benchmarks import browser
from benchmarks.dashboard import DOWNLOAD_ROWS, PAGES, RATE, ROWS, redraw
from benchmarks.inputs import make_z, write_table
from shrinkdash import Horseshoe, fit
from shrinkdash.paper.plan import PRESETS

VISITORS, UPLOADS = 10, 100


def _horseshoe_count(path: Path) -> int:
    table = pd.read_csv(path).dropna()
    return int((fit(table["stat"], Horseshoe()).coefficient > 0.5).sum())


def _start_long_simulation(page: Page, url: str) -> None:
    page.goto(url + "simulations")
    page.get_by_role("combobox", name="Study").click()
    page.get_by_role("option", name=PRESETS["paper"].title).click()
    page.get_by_role("button", name="Run 12,800").click()
    page.get_by_role("button", name="Stop").wait_for()


def _large_files(chromium: Browser, folder: Path) -> dict[str, str]:
    path = write_table(folder / "large.csv", make_z("sparse", DOWNLOAD_ROWS))
    found = {}
    with browser.serve() as server:

        def note(work: str, result: str = "") -> None:
            status = Path(f"/proc/{server.pid}/status").read_text()  # on Linux
            now, peak = (int(re.search(rf"{name}:\s+(\d+)", status)[1]) * 1024 / 1e9 for name in ("VmRSS", "VmHWM"))
            found[work] = f"{result}{now:.2f} GB; {peak:.2f} GB at the peak so far"

        def visitor() -> Page:
            page = browser.new_page(chromium)
            page.set_default_timeout(900_000)
            page.goto(server.url)
            browser.upload(page, path)
            browser.go_to(page, "Download", PAGES["Download"])
            return page

        first = visitor()
        note(f"A fresh server with one table of {path.stat().st_size / 1e6:.0f} MB")
        for label in ("Save analysis", "All rows", "All rows", "All rows"):
            browser.download(first, browser.named(first, label))
        note("After saving it, and three CSV downloads")
        pages, started = [first, visitor()], time.perf_counter()
        with ExitStack() as waits:
            for page in pages:
                waits.enter_context(page.expect_download())
                page.get_by_text("Excel", exact=True).click()
                browser.named(page, "All rows").click()
        note("Two visitors' workbooks of it at once", f"both done in {time.perf_counter() - started:.0f} s; ")
    return found


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium, browser.serve() as server:

        def table(seed: int, name: str) -> Path:
            (Path(folder) / str(seed)).mkdir(exist_ok=True)
            return write_table(Path(folder, str(seed), name), make_z("dense", ROWS, seed))

        def megabytes() -> str:
            return f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB"

        paths = [table(seed, "results.csv") for seed in range(VISITORS)]
        pages = [browser.new_page(chromium) for _ in paths]
        for page in pages:
            page.goto(server.url)
            browser.settle(page, "Or try a sample")
        started = time.perf_counter()
        for page, path in zip(pages, paths, strict=True):
            page.locator("input[type=file]").first.set_input_files(path)
        for page in pages:
            page.get_by_role("button", name="Compare the priors").click()
        for page in pages:
            browser.settle(page, PAGES["Compare priors"])
        seconds = time.perf_counter() - started
        shown = [page.get_by_test_id("stMetricValue").nth(1).inner_text() for page in pages]
        right = sum(text == f"{_horseshoe_count(path):,} genes" for text, path in zip(shown, paths, strict=True))
        found = {
            f"{VISITORS} browsers at once, each with its own results.csv": f"{right} right, in {seconds:.0f} s",
            "The server's memory then": megabytes(),
        }
        idle = redraw(pages[0], RATE, 7)
        _start_long_simulation(pages[1], server.url)
        busy = redraw(pages[0], RATE, 7)
        pages[1].get_by_role("button", name="Stop").click()  # which also shows that it was still running
        found["A redraw, alone and during another browser's long simulation"] = f"{idle:.2f} s and {busy:.2f} s"
        for page in pages[1:]:
            page.close()

        for upload in range(1, UPLOADS + 1):
            browser.go_to(pages[0], "Data", "Or try a sample")
            browser.named(pages[0], "Close").click()
            browser.settle(pages[0], "Bring your study")
            browser.upload(pages[0], path := table(100 + upload, f"upload{upload}.csv"))
            browser.go_to(pages[0], "Genes", PAGES["Genes"])
            path.unlink()
            if upload % 25 == 0:
                found[f"After {upload} more uploads in one browser"] = megabytes()
        found |= _large_files(chromium, Path(folder))
    return pd.DataFrame({"Result": found})
