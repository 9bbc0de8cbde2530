import os
from urllib.parse import urlsplit

import pytest


@pytest.fixture(scope="session")
def driver():
    """The module that drives Chromium."""
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    try:
        from benchmarks import browser
    except ImportError:
        give_up("Playwright is not installed: pip install playwright")
    if browser.CHROMIUM is None:
        give_up("No Chromium or Chrome on the PATH")
    return browser


@pytest.fixture(scope="session")
def browser(driver):
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(driver):
    with driver.serve(["-m", "shrinkdash", "--server.disconnectedSessionTTL", "1"]) as server:
        yield server


@pytest.fixture
def page(driver, browser):
    """A page on which any request beyond loopback is stopped, and fails the test."""
    page, outside = driver.new_page(browser), []
    page.set_default_timeout(60_000)

    def is_outside(url):
        return urlsplit(url).hostname not in (None, "127.0.0.1")

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    page.route(is_outside, stop)
    page.on("websocket", lambda socket: outside.append(socket.url) if is_outside(socket.url) else None)
    yield page
    exceptions = page.get_by_test_id("stException").count()
    page.context.close()
    assert (outside, exceptions) == ([], 0)
