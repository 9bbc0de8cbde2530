"""Her work through a reload, a sleep, a restart and a saved file, and apart from everybody else's."""

import io
from pathlib import Path

import pandas as pd
import pytest

from shrinkdash.cli import main

RATE = "False discovery rate, at most (%)"
NOTE_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this); } };"""
WATCH_FOR_NO_DATA = """new MutationObserver(() => {
    window.sawNoData ||= document.body?.innerText.includes('No data');
}).observe(document, {subtree: true, childList: true});"""


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


@pytest.fixture
def working(driver, server, page, limma_table, save):
    """On the Download page, with a table, a changed setting and a title."""
    page.add_init_script(NOTE_SOCKETS)
    page.goto(server.url)
    driver.upload(page, save(limma_table))
    driver.go_to(page, "Download", "Report and figures")
    type_in(page, RATE, "0.1")
    type_in(page, "Name of this analysis", "Kidney")
    driver.settle(page, "Kidney.shrinkdash")
    driver.settle(page, "--recommended-fdr 0.001")
    return page


def recommended(driver, page):
    return driver.download(page, driver.named(page, "Recommended list ("))


def test_a_reload_and_a_sleep_keep_her_work(driver, working):
    page = working
    before = recommended(driver, page)
    assert before[0] == "Kidney_study_recommended.csv"
    page.add_init_script(WATCH_FOR_NO_DATA)
    page.reload()
    driver.settle(page, "Kidney.shrinkdash")
    assert not page.evaluate("window.sawNoData")
    assert page.get_by_label(RATE, exact=True).input_value() == "0.1"
    assert recommended(driver, page) == before

    page.context.set_offline(True)
    page.evaluate("sockets.forEach(socket => socket.close())")
    page.wait_for_timeout(2000)  # longer than this server keeps a session
    page.context.set_offline(False)
    page.wait_for_function("sockets.length > 1 && sockets.at(-1).readyState == 1")
    page.wait_for_timeout(500)
    driver.settle(page, "Kidney.shrinkdash")
    assert recommended(driver, page) == before


def test_tabs_and_browsers_stay_apart_and_one_button_forgets(driver, browser, working):
    page, stranger = working, driver.new_page(browser)
    for other in (stranger, page.context.new_page()):
        other.goto(page.url)
        driver.settle(other, "No data is loaded")
        assert "study.csv" not in other.content()
        other.close()

    with page.expect_popup() as opening:  # like a duplicated tab, this inherits the first one's storage
        page.evaluate("void window.open(location.href)")
    twin = opening.value
    driver.settle(twin, "Kidney.shrinkdash")
    driver.go_to(twin, "Data", "Forget everything")
    driver.named(twin, "Forget everything").click()
    driver.settle(twin, "Bring your study")
    twin.reload()
    driver.settle(twin, "Bring your study")
    assert "study.csv" not in twin.content()
    assert "is gone" not in twin.content()
    page.reload()
    driver.settle(page, "Kidney.shrinkdash")


def test_after_a_restart_the_page_says_so_and_the_saved_file_brings_it_back(driver, page, limma_table, save, tmp_path):
    with driver.serve() as server:
        page.goto(server.url)
        driver.upload(page, save(limma_table))
        driver.go_to(page, "Download", "Report and figures")
        page.get_by_label(RATE, exact=True).fill("0.1")  # not yet entered: the click that saves also commits it
        name, content = driver.download(page, driver.named(page, "Save analysis"))
        table = driver.download(page, driver.named(page, "All rows"))[1]
    (path := Path(tmp_path, name)).write_bytes(content)
    assert main(["fit", str(path), "--out", str(tmp_path / "again.csv")]) == 0
    assert (tmp_path / "again.csv").read_bytes() == table

    with driver.serve(port=server.port):
        driver.settle(page, "Your work in this tab is gone")
        assert "Recommended list" not in page.inner_text("body")
        driver.go_to(page, "Data", "Or try a sample")
        page.locator("input[type=file]").set_input_files(path)
        driver.settle(page, "1,999 rows used")
        driver.go_to(page, "Download", "--recommended-fdr 0.001")
        assert "is gone" not in page.inner_text("body")
        assert driver.download(page, driver.named(page, "All rows"))[1] == table


def test_a_number_typed_just_before_a_download_is_in_the_file(driver, working):
    sizes = []
    for rate in ("0.01", "0.2", "0.05", "0.5"):
        working.get_by_label(RATE, exact=True).fill(rate)
        with working.expect_download() as waiting:
            driver.named(working, "Recommended list (").click(delay=120)
        sizes.append(len(pd.read_csv(io.BytesIO(Path(waiting.value.path()).read_bytes()))))
        driver.settle(working, f"Recommended list ({sizes[-1]})")
    assert sizes[0] < sizes[2] < sizes[1] < sizes[3]
