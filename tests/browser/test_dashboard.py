"""The dashboard in a real browser."""

import html
import io
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from shrinkdash import Horseshoe, fit
from shrinkdash.cli import main
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.samples import SAMPLES


@pytest.fixture
def loaded(driver, server, page, limma_table, save):
    page.goto(server.url)
    driver.upload(page, save(limma_table))
    return page


def test_upload_compare_download_and_the_reports_command(driver, loaded, tmp_path, monkeypatch):
    page = loaded
    driver.named(page, "Compare the priors").click()
    driver.settle(page, "How genes are shrunk")
    page.get_by_label("True fold change, at least", exact=True).fill("1.5")
    page.keyboard.press("Enter")
    driver.go_to(page, "Download", "--true-fold-change 1.5")
    listed = pd.read_csv(io.BytesIO(driver.download(page, driver.named(page, "Recommended list ("))[1]))
    _, table = driver.download(page, driver.named(page, "All rows"))
    assert set(listed["id"]) == set(pd.read_csv(io.BytesIO(table)).query("recommended")["id"]) != set()
    _, report = driver.download(page, driver.named(page, "Report"))
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(html.unescape(re.search('id="command">(.*?)</code>', report.decode())[1]))[1:]) == 0
    assert (tmp_path / "results.csv").read_bytes() == table

    (tmp_path / "report.html").write_bytes(report)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("document.images.length > 3 && [...document.images].every(image => image.naturalWidth)")


def test_every_kind_of_download(driver, loaded):
    page, files = loaded, {}

    def take(*labels):
        files.update(driver.download(page, driver.named(page, label)) for label in labels)

    driver.go_to(page, "Compare priors", "How genes are shrunk")
    take("SVG", "PNG")
    driver.go_to(page, "Download", "Report and figures")
    take("All rows", "Figures", "Save analysis")
    for label in ("TSV", "Excel"):
        page.get_by_text(label, exact=True).click()
        take("All rows")
    page.get_by_text("Plain gene lists").click()
    take("Background", "Ranked")

    starts = {"svg": b"<?xml", "png": b"\x89PNG", "csv": b"id,z,", "tsv": b"id\tz\t", "txt": b"G", "rnk": b"G"}
    starts |= dict.fromkeys(("xlsx", "zip", "shrinkdash"), b"PK")
    assert {name.split(".")[1] for name in files} == set(starts)
    for name, content in files.items():
        assert name.startswith("study") and content.startswith(starts[name.split(".")[1]]), name
    assert "volcano.png" in zipfile.ZipFile(io.BytesIO(files["study_figures.zip"])).namelist()


def test_large_tables_that_differ_in_one_letter_are_not_taken_for_each_other(driver, browser, server, save):
    table = pd.DataFrame({"gene": [f"g{row}" for row in range(20_000)], "z": np.linspace(-3, 3, 20_000)})
    pages = []
    for name in ("A5000", "B5000"):
        table.loc[5000, "gene"] = name
        pages.append(page := driver.new_page(browser))
        page.goto(server.url)
        driver.upload(page, save(table))
        driver.go_to(page, "Download", "Report and figures")
        content = driver.download(page, driver.named(page, "All rows"))[1]
        assert pd.read_csv(io.BytesIO(content))["id"].tolist() == table["gene"].tolist()
    for page in pages:
        page.close()


def test_a_prior_ticked_on_another_page_after_unticking_all_is_kept(driver, loaded):
    page = loaded
    driver.go_to(page, "Download", "Report and figures")
    for label, said in (("Student t", "--priors horseshoe"), ("Horseshoe", "at least one prior")):
        page.get_by_test_id("stSidebar").get_by_text(label, exact=True).click()
        driver.settle(page, said)
    driver.go_to(page, "Which prior?", "standard errors")
    page.get_by_test_id("stSidebar").get_by_text("Student t", exact=True).click()
    driver.go_to(page, "Download", "study.csv --out results.csv")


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
    driver.go_to(page, "Genes", "Find genes")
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
    copy = tmp_path / "checkout"
    shutil.copytree(APP_ROOT, copy, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "__pycache__", "tests"))
    (copy / "sample_data" / "unpublished.csv").write_text("gene,z")
    (copy / "pages" / "new.py").touch()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=copy, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert "Requires-Dist: pytest>=8.0\n" not in next(tmp_path.glob("site/*/METADATA")).read_text()
    shipped = {path.name for path in (tmp_path / "site" / "shrinkdash" / "_app").glob("*/*")}
    samples = {path.name for one in SAMPLES for path in (one.path, one.sheet_path) if path}
    assert shipped >= {path.name for path in (copy / "pages").glob("*.py")} | samples
    assert "unpublished.csv" not in shipped
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    with driver.serve(folder=tmp_path) as server:
        page.goto(server.url)
        driver.named(page, "Prostate cancer").click()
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
        driver.go_to(page, "Compare priors", "How genes are shrunk")
        assert page.get_by_test_id("stMetricValue").nth(1).inner_text() == f"{expected} genes"
        page.close()
