"""The page in a real browser, at the widths of a phone and a desktop."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests import harness
from tests.horses import as_csv, clinic, named_cases

pytestmark = pytest.mark.xdist_group("browser")
expect.set_options(timeout=30_000)

TRAP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := harness.tool("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=[(360, "dark"), (1280, "light")], ids=["phone", "desktop"])
def open_page(browser, request):
    width, scheme = request.param
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    faults, hosts = [], set()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "console",
        lambda message: "Content Security" in message.text and faults.append(message.text),
    )
    page.on(
        "request",
        lambda request: request.url.startswith("http") and hosts.add(request.url.split("/")[2]),
    )

    def visit(server, path="/"):
        page.goto(server.url + path)
        return page

    yield visit
    page.close()
    assert (faults, len(hosts)) == ([], 1)


def check_access(page):
    violations = Axe().run(page).response["violations"]
    assert [v for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def choose(page, form, content):
    page.set_input_files(
        f"{form} [type=file]", {"name": "cases.csv", "mimeType": "text/csv", "buffer": content}
    )


def test_fill_in_correct_and_clear(open_page, shared_server):
    page = open_page(shared_server)
    headline, pulse = page.locator("#headline"), page.get_by_role("textbox", name="Heart rate")
    page.get_by_label("Horse's name").fill(TRAP)
    pulse.fill("88")
    page.get_by_label("Pale cyanotic").check()
    page.get_by_label("Severe, intermittent").check()
    expect(headline).to_have_text("About 3 in 10 such horses survived")
    expect(page.locator(".bar.worse")).to_have_count(3)
    expect(page.locator("#estimate")).to_contain_text([TRAP])
    expect(page.locator("#limits")).to_contain_text("366 cases")
    assert not {"died", "lived"} & set(page.locator("#estimate").inner_text().split())
    check_access(page)

    page.reload()
    expect(page.get_by_label("Pale cyanotic")).to_be_checked()
    expect(headline).to_have_text("About 3 in 10 such horses survived")

    pulse.fill("660")
    expect(page.locator("#problem-pulse")).to_contain_text("660 is outside 15-250")
    expect(headline).to_have_text("Check the heart rate.")
    check_access(page)

    page.get_by_role("button", name="Clear").click()
    expect(headline).to_have_text("Enter what you have found.")
    expect(page.locator(".choice:not(.unexamined) :checked, [aria-invalid]")).to_have_count(0)


def test_a_slow_answer_never_replaces_a_newer_one(open_page, shared_server):
    page, held = open_page(shared_server), []
    page.route("**/predict*", lambda route: held.append(route), times=1)
    with page.expect_request("**/predict*"):
        page.get_by_label("Severe, continuous").check()
    page.get_by_label("Alert, no pain").check()
    expect(page.locator("#headline")).to_contain_text("About 9 in 10")
    with page.expect_request_finished(lambda request: "predict" in request.url):
        held[0].continue_()
    page.wait_for_timeout(200)
    assert "About 9 in 10" in page.locator("#headline").inner_text()


def test_the_keyboard_alone_is_enough(open_page, shared_server):
    page = open_page(shared_server)
    expect(page.locator("#headline")).to_contain_text("Enter")
    for key in [*["Tab"] * 7, "ArrowRight", "Tab", "Tab", "4", "0"]:
        page.keyboard.press(key)
    expect(page.locator(".reasons")).to_contain_text("Heart rate")
    expect(page.get_by_label("Alert, no pain")).to_be_checked()
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.locator(".next :focus").count():
            break
    page.keyboard.press("Enter")
    expect(page.locator("#findings input:focus")).to_have_count(1)


def test_a_dropped_sheet_is_scored_downloaded_and_evaluated(open_page, shared_server):
    page = open_page(shared_server)
    expect(page.locator("#headline")).to_contain_text("Enter")
    drop = """text => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "stable.csv"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(drop, f"id,HR,{TRAP}\n{TRAP},60,\nStar,{TRAP},\n")
    result = page.locator("#sheet-result")
    expect(result).to_contain_text("stable.csv · Version initial")
    expect(result).to_contain_text("Scored 1 of 2")
    expect(result.get_by_role("rowheader").first).to_have_text(TRAP)
    expect(result.locator("img")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "survival_probability" in download.value.path().read_text("utf-8")
    check_access(page)

    choose(page, "#sheet-form", as_csv(named_cases(clinic(60))))
    page.get_by_role("button", name="Evaluate").click()
    expect(result.get_by_role("img", name="ROC plot")).to_be_visible()


def test_retrain_and_roll_back(open_page, server):
    page = open_page(server, "/#model")
    expect(page.get_by_role("img", name="Calibration plot")).to_be_visible()
    choose(page, "#train-form", as_csv(named_cases(clinic(60))))
    for token, outcome in [("wrong", "needs the token"), (harness.TOKEN, "is now in use")]:
        page.get_by_label("Token").fill(token)
        page.get_by_role("button", name="Retrain").click()
        expect(page.locator("#train-result")).to_contain_text(outcome)
    expect(page.locator("#card")).to_contain_text("Unadapted")
    check_access(page)
    page.get_by_role("button", name="Use this version: initial").click()
    expect(page.locator("#card")).to_contain_text("366 public cases")
    expect(page.locator("#train-result")).to_be_empty()


def test_a_sheet_that_changed_on_disk_is_named(open_page, shared_server, tmp_path):
    page = open_page(shared_server, "/#sheet")
    (sheet := tmp_path / "cases.csv").write_text("Horse,HR\nBella,660\n")
    page.set_input_files("#sheet-form [type=file]", sheet)
    page.get_by_role("button", name="Score each").click()
    expect(page.get_by_role("rowheader")).to_have_text("Bella")
    sheet.write_text("Horse,HR\nBella,66\n")
    os.utime(sheet, (0, 1))
    page.get_by_role("button", name="Score each").click()
    expect(page.locator("#sheet-result")).to_contain_text("cases.csv has changed")


def test_the_api_docs_work_with_no_internet(open_page, shared_server):
    page = open_page(shared_server, "/docs")
    page.locator(".opblock-summary-path", has_text="/predict").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("survival_probability")
