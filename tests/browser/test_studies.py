"""A simulation that runs in the background, in Chromium."""

import shlex
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from shrinkdash.cli import simulate


def choose_study(page, title):
    page.get_by_role("combobox", name="Study").click()
    page.get_by_role("option", name=title).click()


def open_long_study(driver, server, page):
    page.goto(server.url + "simulations")
    choose_study(page, "Up to a million tests")
    driver.settle(page, "Run 960 fits")
    page.get_by_text("Change the settings").click()
    page.get_by_role("spinbutton", name="Data sets").fill("25")
    page.keyboard.press("Enter")
    driver.settle(page, "Run 2,400 fits")


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / 100


def test_a_study_outlasts_a_look_at_another_and_its_command_repeats_what_it_ran(driver, server, page, tmp_path):
    open_long_study(driver, server, page)
    for label, typed, runs in (("Tests, n", "2,000", "Run 3,000 fits"), ("Or signal size", "5", "Run 750 fits")):
        page.get_by_role("combobox", name=label).click()
        page.keyboard.type(typed)
        page.get_by_role("option", name=f"Add: {typed}").click()
        page.keyboard.press("Escape")
        driver.settle(page, runs)
    driver.named(page, "Run 750 fits").click()
    expect(page.get_by_text("Running:")).to_be_visible(timeout=30_000)

    choose_study(page, "Quick look")
    expect(page.get_by_text("Run 480 fits").or_(page.get_by_text("Continue"))).to_be_visible(timeout=30_000)
    choose_study(page, "Up to a million tests")
    page.get_by_text("the numbers and the command").click()
    expect(page.locator("code")).to_contain_text("2000", timeout=30_000)
    driver.named(page, "Stop").click()
    driver.settle(page, "Stopped at")

    _, content = driver.download(page, driver.named(page, "Download CSV"))
    simulate.run([*shlex.split(page.locator("code").inner_text())[2:-1], str(tmp_path / "again.csv")])
    assert content == (tmp_path / "again.csv").read_bytes()


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="reads the server's processor time from /proc")
def test_a_study_stops_when_its_tab_has_gone(driver, server, browser):
    page = driver.new_page(browser)
    open_long_study(driver, server, page)
    driver.named(page, "Run 2,400 fits").click()
    expect(page.get_by_text("Running:")).to_be_visible(timeout=30_000)
    page.close()
    for _ in range(8):
        before = cpu_seconds(server.pid)
        time.sleep(1)
        if cpu_seconds(server.pid) - before < 0.03:
            return
    pytest.fail("The server is still working.")
