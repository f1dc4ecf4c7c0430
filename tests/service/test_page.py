"""The page's views of sheets and of the model, and the API's docs, in a real browser."""

import os

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.horses import as_csv, clinic, named_cases
from tests.service.browsing import TRAP, check_access, on_both_screens

pytestmark = [pytest.mark.xdist_group("browser"), on_both_screens]


def choose(page, form, content):
    page.set_input_files(
        f"{form} [type=file]", {"name": "cases.csv", "mimeType": "text/csv", "buffer": content}
    )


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
