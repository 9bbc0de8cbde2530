"""The dashboard in Chromium with 55,000 rows, beside a bare Streamlit page."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks import browser
from benchmarks.command import run_python
from benchmarks.inputs import SHAPES, Row, make_z, write_table

ROWS = 55_000
_REPEATS = 15
PAGES = {
    "Compare priors": "How genes are shrunk",
    "Genes": "Find genes",
    "Gene sets": "GMT",
    "Shared or not": "Matched by",
    "Which prior?": "standard errors",
    "Download": "Report and figures",
}
RATE, ALPHA = "False discovery rate, at most (%)", "Tail order α"
DOWNLOAD_ROWS = 850_000

# From Enter in a control until the script has started, the script has ended and the browser has painted what it sent.
_TIME_NEXT_REDRAW = f"""() => {{
    window.redrawSeconds = null;
    addEventListener('keydown', async () => {{
        const started = performance.now(), frame = () => new Promise(requestAnimationFrame);
        const main = document.querySelector('[data-testid=stMain]');
        await new Promise(ran => {{
            const observer = new MutationObserver(ran);
            observer.observe(main, {{subtree: true, childList: true, characterData: true}});
            observer.observe(document.querySelector('[data-test-script-state]'), {{attributes: true}});
        }});
        while (!({browser.SETTLED})()) await frame();
        await frame();
        await frame();
        window.redrawSeconds = (performance.now() - started) / 1000;
    }}, {{capture: true, once: true}});
}}"""
_PRESS_COMPARE = """name => document.body.textContent.includes(name + '\\n')
    && [...document.querySelectorAll('button')].some(one => one.textContent.includes('Compare the') && !one.click())"""


def _timed_press(page: Page, control: Locator) -> float:
    page.evaluate(_TIME_NEXT_REDRAW)
    control.press("Enter")
    seconds = page.wait_for_function("window.redrawSeconds", polling=100).json_value()
    page.wait_for_timeout(400)
    return seconds


def redraw(page: Page, label: str, repeats: int = _REPEATS, step: float = -0.01) -> float:
    """The median over values that the control has not had, so that no result is in a cache."""
    control, times = page.get_by_label(label, exact=True), []
    for _ in range(repeats):
        control.fill(f"{float(control.input_value()) + step:.2f}")
        times.append(_timed_press(page, control))
    return statistics.median(times)


def _filter_patterns(page: Page) -> float:
    buttons = page.get_by_test_id("stButtonGroup").locator("button")
    return statistics.median(_timed_press(page, buttons.nth(turn % 4)) for turn in range(1, _REPEATS + 1))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def upload_and_compare(page: Page, path: Path) -> None:
    """As she would: the button is pressed as soon as it shows."""
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_function(_PRESS_COMPARE, arg=path.name)
    browser.settle(page, PAGES["Compare priors"])


def _redraws(page: Page, bare: float) -> Iterator[Row]:
    page.get_by_label(RATE, exact=True).fill("0.8")  # low enough that each step changes the list
    for name, text in PAGES.items():
        browser.go_to(page, name, text)
        if name == "Shared or not":
            yield f"Another pattern on {name}", _filter_patterns(page), bare
        elif name != "Gene sets":  # with no sets it is nearly bare; `features` times it
            yield f"A new false discovery rate on {name}", redraw(page, RATE), bare
    browser.go_to(page, "Compare priors", PAGES["Compare priors"])
    page.get_by_test_id("stSidebar").get_by_text("For the statistician").click()
    browser.settle(page, ALPHA)
    yield "A new α on Compare priors, with the statistician's controls open", redraw(page, ALPHA, step=0.01), bare


def _download(page: Page, folder: Path) -> Row:
    path = write_table(folder / "large.csv", make_z("sparse", DOWNLOAD_ROWS))
    browser.go_to(page, "Data", "Or try a sample")
    browser.upload(page, path)
    browser.go_to(page, "Download", PAGES["Download"])

    def click() -> None:
        with page.expect_download() as waiting:
            browser.named(page, "All rows").click()
        waiting.value.path()  # waits for the last byte

    command = min(run_python("-m", "shrinkdash", "fit", path, "--out", folder / f"{run}.csv")[0] for run in range(2))
    return f"A CSV download of {DOWNLOAD_ROWS:,} rows, against the command", timed(click), command


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        with browser.serve(["-m", "streamlit", "run", "benchmarks/bare_page.py"]) as server:
            page = browser.new_page(chromium)
            opening = timed(lambda: (page.goto(server.url), browser.settle(page, "Height 1")))
            bare = redraw(page, "Height", 2 * _REPEATS, step=0.01)
            page.close()
        with browser.serve() as server:
            page, uploads = browser.new_page(chromium), []
            page.goto(server.url)
            for index, shape in enumerate(SHAPES * 2):
                path = write_table(Path(folder, f"table{index}.csv"), make_z(shape, ROWS, index))
                browser.go_to(page, "Data", "Or try a sample")
                if 0 < index <= len(SHAPES):  # so that three are open at the end
                    browser.named(page, "Close").click()
                page.wait_for_timeout(1000)
                uploads.append(timed(partial(upload_and_compare, page, path)))
            return [
                ("First upload to the priors drawn, against first opening the bare page", uploads[0], opening),
                ("A later upload to the priors drawn", statistics.median(uploads[1:]), bare),
                *_redraws(page, bare),
                _download(page, Path(folder)),
            ]
