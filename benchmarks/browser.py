"""A dashboard served on loopback, and Chromium to drive it. The browser tests use this too."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
LAPTOP = {"width": 1280, "height": 720}

# Finished, with nothing stale, no placeholder left, and every chart drawn.
SETTLED = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
    && !document.querySelector('[data-testid="stPlotlyChart"]:not(:has(.trace, .hm))')"""


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"


@contextmanager
def serve(command: Sequence[str] = ("-m", "shrinkdash"), folder: Path = ROOT, port: int = 0) -> Iterator[Server]:
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    flags = ["--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen([sys.executable, *command, *flags], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield Server(port, process.pid)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def new_page(browser: Browser) -> Page:
    page = browser.new_context(viewport=LAPTOP).new_page()
    page.set_default_timeout(90_000)
    return page


def settle(page: Page, text: str) -> None:
    """Wait until the page shows this text and has finished drawing."""
    page.wait_for_function("text => document.body.textContent.includes(text)", arg=text)
    page.wait_for_function(SETTLED)


def upload(page: Page, path: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(path)
    settle(page, path.name + "\n")


def named(page: Page, name: str) -> Locator:
    """The first button in view whose label holds this text."""
    return page.get_by_role("button").filter(has_text=name).locator("visible=true").first


def download(page: Page, button: Locator) -> tuple[str, bytes]:
    """The name and the content of the file that a click on this button gives."""
    with page.expect_download() as waiting:
        button.click()
    return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()


def go_to(page: Page, name: str, text: str) -> None:
    page.get_by_role("link", name=name, exact=True).locator("visible=true").first.click()
    settle(page, text)
