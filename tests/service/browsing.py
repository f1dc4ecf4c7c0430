"""What a vet does on the page, for the tests that drive it."""

from datetime import datetime

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

TRAP = "<img src=x onerror=alert(1)>"
SICK = {"Heart rate": "88", "Mucous membranes": "Pale cyanotic", "Pain": "Severe, intermittent"}
SICK_BY_NAME = {"pulse": 88, "mucous_membrane": "pale_cyanotic", "pain": "severe_pain"}

on_both_screens = pytest.mark.parametrize("screen", ["phone", "desktop"])


def check_access(page):
    violations = Axe().run(page).response["violations"]
    assert [v for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def button(page, name):
    return page.get_by_role("button", name=name)


def field(page, title):
    return page.get_by_role("textbox", name=title)


def level(page, title, choice):
    return page.get_by_role("group", name=title, exact=True).get_by_label(choice, exact=True)


def go_to(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        page.keyboard.press(key)
        if target.and_(page.locator(":focus")).count():
            return
    pytest.fail(f"{key} never reached {target}")


def drop(page, files):
    """Drop files on the page, given as a text or bytes for each name."""
    contents = {name: list(c.encode() if isinstance(c, str) else c) for name, c in files.items()}
    script = """files => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of Object.entries(files)) {
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      }
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, contents)


def downloaded(page, control):
    """Press a control, and return the name and content of the file that it gives."""
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def set_clock(page, time):
    """Set the browser's local time, such as "04 03:20" for that day of January 2027."""
    page.clock.set_fixed_time(datetime.fromisoformat(f"2027-01-{time}+10:00"))


def enter(page, findings, name=None):
    """Type each number and choose each level."""
    if name:
        field(page, "Horse's name").fill(name)
    for title, value in findings.items():
        if value[-1].isdigit():
            field(page, title).fill(value)
            field(page, title).press("Enter")
        else:
            level(page, title, value).check()


def examine_again(page, time, findings):
    button(page, "Examine again").click()
    set_clock(page, time)
    enter(page, findings)


def percent(server, horse):
    """Return the API's own estimate, as the page rounds it."""
    return round(100 * server.client.post("/predict", json=horse).json()["survival_probability"])


def signed(points):
    return f"{points:+}".replace("-", "\u2212") if points else "0"


def expect_estimate(page, server, horse):
    expect(page.locator("#interval strong")).to_have_text(f"{percent(server, horse)}%")


def downloaded_sheet(page):
    go_to(page, "Horses")
    with page.expect_download() as download:
        button(page, "Download the sheet").click()
    return download.value.path()
