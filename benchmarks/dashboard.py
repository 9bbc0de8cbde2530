"""The dashboard in Chromium with 55,000 rows, beside a bare Streamlit page."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import browser
from benchmarks.inputs import SHAPES, Row, make_z, write_table

ROWS = 55_000
_REPEATS = 15
PAGES = {
    "Compare priors": "How genes are shrunk",
    "Genes": "Find genes",
    "Gene sets": "GMT",
    "Shared or not": "matched",
    "Which prior?": "standard errors",
    "Download": "Report and figures",
}
ALPHA = "Student t's α"

# From Enter in a control until the page has changed, the script has ended and the browser has painted what it sent.
_TIME_NEXT_REDRAW = f"""() => {{
    window.redrawSeconds = null;
    addEventListener('keydown', async () => {{
        const started = performance.now(), frame = () => new Promise(requestAnimationFrame);
        const app = document.querySelector('[data-testid=stMain]');
        const watched = {{subtree: true, childList: true, characterData: true}};
        await new Promise(ran => new MutationObserver(ran).observe(app, watched));
        while (!({browser.SETTLED})()) await frame();
        await frame();
        await frame();
        window.redrawSeconds = (performance.now() - started) / 1000;
    }}, {{capture: true, once: true}});
}}"""
_PRESS_COMPARE = """name => document.body.textContent.includes(name + '\\n')
    && [...document.querySelectorAll('button')].some(one => one.textContent.includes('Compare the') && !one.click())"""


def redraw(page: Page, label: str, repeats: int = _REPEATS) -> float:
    """The median over values that the control has not had, so that no fit is in the cache."""
    control, times = page.get_by_label(label, exact=True), []
    for _ in range(repeats):
        page.wait_for_timeout(400)
        control.fill(f"{float(control.input_value()) + 0.01:.2f}")
        page.evaluate(_TIME_NEXT_REDRAW)
        control.press("Enter")
        times.append(page.wait_for_function("window.redrawSeconds", polling=100).json_value())
    return statistics.median(times)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def upload_and_compare(page: Page, path: Path) -> None:
    """As she would: the button is pressed as soon as it shows."""
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_function(_PRESS_COMPARE, arg=path.name)
    browser.settle(page, PAGES["Compare priors"])


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        with browser.serve(["-m", "streamlit", "run", "benchmarks/bare_page.py"]) as server:
            page = browser.new_page(chromium)
            opening = timed(lambda: (page.goto(server.url), browser.settle(page, "Height 1")))
            bare = redraw(page, "Height", 2 * _REPEATS)
            page.close()
        with browser.serve() as server:
            page, uploads = browser.new_page(chromium), []
            page.goto(server.url)
            for index, shape in enumerate(("sparse", *SHAPES)):
                path = write_table(Path(folder, f"table{index}.csv"), make_z(shape, ROWS, index))
                browser.go_to(page, "Data", "Or try a sample")
                page.wait_for_timeout(1000)
                uploads.append(timed(partial(upload_and_compare, page, path)))
            rows = [
                ("First upload to both priors drawn, against first opening the bare page", uploads[0], opening),
                (
                    "A later upload to both priors drawn, against the bare page's redraw",
                    statistics.median(uploads[1:]),
                    bare,
                ),
            ]
            for name, text in PAGES.items():
                browser.go_to(page, name, text)
                rows.append((f"A new α on the {name} page, against the same", redraw(page, "Student t's α"), bare))
    return rows
