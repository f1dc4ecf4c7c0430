"""A real browser, for the tests of the page."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import harness
from tests.service.browsing import set_clock

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := harness.tool("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def screen():
    return "phone"


@pytest.fixture
def open_page(browser, screen):
    """Open the page. Afterwards no script may have failed, and only one host have been asked."""
    width, scheme = {"phone": (360, "dark"), "desktop": (1280, "light")}[screen]
    context = browser.new_context(
        viewport={"width": width, "height": 800},
        color_scheme=scheme,
        locale="en-GB",
        timezone_id="Australia/Brisbane",
    )
    faults, hosts = [], set()
    context.on("weberror", lambda failure: faults.append(failure.error))
    context.on("dialog", lambda dialog: faults.append(dialog))
    context.on(
        "console",
        lambda message: "Content Security" in message.text and faults.append(message.text),
    )
    context.on(
        "request",
        lambda request: request.url.startswith("http") and hosts.add(request.url.split("/")[2]),
    )

    def visit(server, path="/"):
        page = context.new_page()
        page.goto(server.url + path)
        return page

    visit.context = context
    yield visit
    context.close()
    assert (faults, len(hosts)) == ([], 1)


@pytest.fixture
def at_night(open_page):
    """Stop the browser's clock at 22:00. Its timers still run."""
    set_clock(open_page.context, "03 22:00")
