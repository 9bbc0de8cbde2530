"""The dashboard in a real browser."""

import html
import io
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash import Horseshoe, fit
from shrinkdash.cli import main
from shrinkdash.common.app_files import APP_ROOT

# Where a gene lies on the screen, from the chart's own axes.
POSITION = """(chart, [x, y]) => {
    const box = chart.getBoundingClientRect(), {xaxis, yaxis} = chart._fullLayout;
    return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
}"""


@pytest.fixture
def loaded(driver, server, page, limma_table, save):
    page.goto(server.url)
    driver.upload(page, save(limma_table))
    return page


def download(page, button):
    with page.expect_download() as waiting:
        button.click()
    return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()


def named(page, name):
    return page.get_by_role("button", name=name).locator("visible=true").first


def test_upload_compare_download_and_the_reports_command(driver, loaded, tmp_path, monkeypatch):
    page = loaded
    named(page, "Compare the priors").click()
    driver.settle(page, "Tiers")
    selection = pd.read_csv(io.BytesIO(download(page, named(page, "Selected genes"))[1]))
    shown = page.get_by_test_id("stMetricValue").all_inner_texts()
    assert shown[:2] == [f"{selection[f'{key}_selected'].sum()} probes" for key in ("student_t", "horseshoe")]

    page.get_by_label("Least raw fold change (2 is twofold)", exact=True).fill("2")
    page.keyboard.press("Enter")
    driver.settle(page, "raw fold change of at least 2")
    driver.go_to(page, "Download", "--min-fold-change 2")
    _, table = download(page, named(page, "All rows"))
    _, report = download(page, named(page, "Report"))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(html.unescape(re.search('id="command">(.*?)</code>', report.decode())[1]))[1:]) == 0
    assert (tmp_path / "results.csv").read_bytes() == table

    (tmp_path / "report.html").write_bytes(report)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("document.images.length > 8 && [...document.images].every(image => image.naturalWidth)")


def test_every_download(driver, loaded):
    page, files = loaded, {}

    def take_all():
        for button in page.get_by_test_id("stDownloadButton").locator("button:visible").all():
            files.update([download(page, button)])

    take_all()
    for name, text, shut, shown in [
        ("Compare priors", "Tiers", "List size against error rate", "A longer list"),
        ("Genes", "Ranked table", "Intervals", "Shrunken estimates"),
        ("Which prior?", "log Bayes", "For the statistician: τ and the log Bayes factor", "Horseshoe: posterior"),
    ]:
        driver.go_to(page, name, text)
        take_all()
        page.get_by_text(shut, exact=True).click()
        driver.settle(page, shown)
        take_all()
    driver.go_to(page, "Download", "To make it again")
    take_all()
    for label, kind in [("TSV", "tsv"), ("Excel", "xlsx")]:
        page.get_by_text(label, exact=True).click()
        files.update([download(page, page.locator(f".st-key-download_results-{kind} button:visible"))])

    starts = {"svg": b"<?xml", "png": b"\x89PNG", "csv": b"id,z,", "tsv": b"id\tz\t", "xlsx": b"PK", "zip": b"PK"}
    starts |= {"html": b"<!doctype", "txt": b"G", "rnk": b"G"}
    assert {name.split(".")[1] for name in files} == set(starts)
    for name, content in files.items():
        assert content.startswith(starts[name.split(".")[1]]), name
    charts = {name for name in files if name.endswith((".svg", ".png"))}
    assert set(zipfile.ZipFile(io.BytesIO(files["figures.zip"])).namelist()) == charts


def test_plot_and_table_are_linked_both_ways(driver, loaded, limma_table):
    page = loaded
    driver.go_to(page, "Genes", "Ranked table")
    x, y = limma_table["logFC"], -np.log10(limma_table["P.Value"])

    assert page.get_by_text("−log10 p (square-root scale)").is_visible()

    def at(across, up):
        return page.locator(".st-key-chart_volcano .js-plotly-plot").evaluate(POSITION, [across, up**0.5])

    def pick_by(tool, mode):
        page.get_by_text(tool, exact=True).click()
        page.wait_for_function(f"document.querySelector('.js-plotly-plot')?._fullLayout?.dragmode == '{mode}'")
        driver.settle(page, "Ranked table")

    pick_by("Lasso", "lasso")
    corners = [(0.05, 8), (x.abs().max() * 1.1, 8), (x.abs().max() * 1.1, y.max() * 1.05), (0.05, y.max() * 1.05)]
    page.mouse.move(*at(*corners[0]))
    page.mouse.down()
    for corner in corners[1:]:
        page.mouse.move(*at(*corner), steps=8)
    page.mouse.up()
    driver.settle(page, "rows picked in the plot")
    picked = int(re.search(r"(\d+) rows picked", page.inner_text("body"))[1])
    assert ((x > 0) & (y > 8.3)).sum() <= picked <= ((x > 0) & (y > 7.7)).sum()

    pick_by("Click", "zoom")
    best = y.idxmax()
    page.mouse.click(*at(x[best], y[best]), delay=100)
    driver.settle(page, "1 row picked")
    assert page.get_by_role("heading", name=f"About {limma_table['Gene.symbol'][best]}").is_visible()

    named(page, "Show all").click()
    driver.settle(page, "Click or lasso")
    page.get_by_label("Label the top").fill("0")
    page.keyboard.press("Enter")
    page.locator(".annotation-text").first.wait_for(state="detached")
    third = limma_table["Gene.symbol"][y.nlargest(3).index[2]]
    page.locator(".dvn-scroller").click(position={"x": 16, "y": 35 * 3.5})
    driver.settle(page, f"About {third}")
    assert page.locator(".annotation-text").all_text_contents() == [third]
    driver.go_to(page, "Download", "--row")
    assert pd.read_csv(io.BytesIO(download(page, named(page, "Genes you ticked"))[1]))["z_rank"].tolist() == [3]


def test_users_text_stays_text(driver, server, page, save):
    target = f"{server.url}planted"
    names = [f"![x]({target}.png)", f"<img src='{target}.png'>", f"<a href='{target}'>x</a>", f"{target} $x$ **b**"]
    z = np.append([9, 8, 7, 6], np.linspace(-2, 2, 300))
    table = pd.DataFrame({names[0]: [*names, *(f"g{row}" for row in range(300))], "z": z.astype(object)})
    table.loc[10, "z"] = names[0]
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.url)
    driver.upload(page, save(table, "![x](planted.png).csv"))
    assert not page.locator("[href*=planted], [src*=planted]").count()
    driver.go_to(page, "Genes", "Ranked table")
    for name in names:
        page.get_by_label("Find genes").fill(name)
        page.keyboard.press("Enter")
        driver.settle(page, name[:39])
        assert not page.locator("[*|href*=planted], [src*=planted]").count()
    assert not [url for url in asked if "planted" in url]


@pytest.mark.parametrize(("path", "text"), [("genes", "No data is loaded"), ("data", "Or try a sample")])
def test_a_deep_link_to_a_fresh_server(driver, page, path, text):
    with driver.serve(["-m", "streamlit", "run", "app.py"]) as server:
        page.goto(server.url + path)
        driver.settle(page, text)
        assert page.get_by_role("link", name="Which prior?").first.is_visible()
        assert not page.get_by_test_id("stSidebarNav").count()
        assert not page.get_by_text("Page not found").count()


def test_a_wheel_serves_its_pages_and_samples_from_any_folder(driver, page, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=APP_ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shipped = {path.name for path in (tmp_path / "site" / "shrinkdash" / "_app" / "pages").iterdir()}
    assert shipped == {path.name for path in (APP_ROOT / "pages").glob("*.py")}
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    with driver.serve(folder=tmp_path) as server:
        page.goto(server.url)
        named(page, "Prostate cancer").click()
        driver.settle(page, "6,033 rows used")
        driver.go_to(page, "Compare priors", "48 genes")
        assert not page.get_by_role("button", name="Deploy").count()  # so the wheel's own settings were read


def test_visitors_at_once_get_their_own_answers(driver, browser, server, save):
    visitors = []
    for seed in range(3):
        z = np.random.default_rng(seed).normal(size=3000)
        z[: 50 * (seed + 1)] += 6
        page = driver.new_page(browser)
        page.goto(server.url)
        page.locator("input[type=file]").set_input_files(save(pd.DataFrame({"z": z}), "same_name.csv"))
        driver.settle(page, "3,000 rows used")
        visitors.append((page, (fit(z, Horseshoe()).coefficient > 0.5).sum()))
    for page, expected in visitors:
        driver.go_to(page, "Compare priors", "Tiers")
        assert page.get_by_test_id("stMetricValue").nth(1).inner_text() == f"{expected} genes"
        page.close()
