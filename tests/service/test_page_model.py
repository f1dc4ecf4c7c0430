"""Retraining and rolling back on the page, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.horses import as_csv, clinic, named_cases
from tests.service.browsing import (
    TRAP,
    button,
    check_access,
    downloaded,
    drop,
    field,
    go_to,
    on_both_screens,
    tab_to,
)

pytestmark = pytest.mark.xdist_group("browser")

CASES = named_cases(clinic(120))


def confirm(page, token=harness.TOKEN):
    expect(page.get_by_label("Token")).to_be_focused()
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")


def retrain(page):
    button(page, "Retrain").click()
    confirm(page)
    return page.locator("#train-result")


def in_use(server):
    return server.client.get("/models/active").json()


@on_both_screens
def test_a_retraining_says_why_on_the_same_horses_and_is_rolled_back(open_page, server):
    page = open_page(server, "/#model")
    described, result = page.locator("#in-use"), page.locator("#train-result")
    expect(described.locator(".verdict").first.locator("p")).to_have_text(in_use(server)["verdict"])
    cases = [case | {TRAP: i % 17, "Vet": "Ann"} for i, case in enumerate(CASES)]
    drop(page, {"cases.csv": as_csv([*cases, *[{"pulse": 50}] * 3])})
    expect(page.get_by_role("heading", name="120 cases to learn from")).to_be_focused()
    tab_to(page, learn := page.get_by_role("button", name=f"Learn {TRAP}", exact=True))
    page.keyboard.press("Space")
    expect(learn).to_have_attribute("aria-pressed", "true")
    expect(learn).to_be_focused()
    check_access(page)
    tab_to(page, button(page, "Retrain"))
    page.keyboard.press("Enter")
    confirm(page)

    expect(page.get_by_role("heading", name="is now in use")).to_be_focused()
    expect(page.get_by_role("heading", name="is now in use")).to_be_in_viewport()
    card = in_use(server)
    expect(result.locator("h2 + .verdict p")).to_have_text(card["verdict"])
    for text in [card["previous"]["verdict"], "beats guessing, is not reversed"]:
        expect(result).to_contain_text(text)
    expect(result).to_contain_text("Of the 123 rows, left out: 3 rows with no outcome")
    expect(result).to_contain_text(f"it learned: {TRAP}")
    expect(described).to_contain_text("120 supplied cases")
    expect(page.locator("main img")).to_have_count(0)
    check_access(page)

    tab_to(page, button(page, "Use this version: initial"))
    page.keyboard.press("Enter")
    confirm(page)
    expect(page.get_by_text("Version initial is now in use")).to_be_in_viewport()
    expect(described).to_contain_text("366 public cases")
    expect(result).to_be_empty()
    assert in_use(server)["version"] == "initial"


def test_a_success_stays_one_if_the_list_fails_and_goes_with_a_new_file(open_page, server):
    page = open_page(server, "/#model")
    expect(page.locator("#in-use")).to_contain_text("366 public cases")
    drop(page, {"cases.csv": as_csv(CASES)})
    page.route("**/models", lambda route: route.abort())
    result = retrain(page)
    expect(result).to_contain_text("is now in use")
    expect(page.locator("#versions")).to_contain_text("could not be loaded")
    expect(page.locator("#in-use")).to_be_hidden()
    page.unroute("**/models")
    button(page, "Try again").click()
    expect(page.locator("#in-use")).to_contain_text("120 supplied cases")
    expect(result).to_contain_text("is now in use")

    drop(page, {"more.csv": as_csv(CASES[:60])})
    expect(result).to_contain_text("60 cases to learn from")
    expect(result).not_to_contain_text("in use")

    page.route("**/train?*", lambda route: route.abort())
    expect(retrain(page)).to_contain_text("The list of versions shows whether anything was changed")


def test_a_rejected_version_keeps_its_date_and_reason_and_using_it_asks_first(open_page, server):
    page = open_page(server, "/#model")
    other = {"lived": "died", "died": "lived"}
    drop(page, {"reversed.csv": as_csv([c | {"outcome": other[c["outcome"]]} for c in CASES])})
    expect(retrain(page)).to_contain_text(re.compile("is not in use.*look reversed"))
    page.reload()
    rejected = page.locator("#versions li").first
    date = r"^\d+ \w+ 20\d\d, \d\d:\d\d"
    expect(rejected).to_contain_text(re.compile(f"{date} +Failed its checks.*look reversed"))
    assert b"Colicast audit" in downloaded(page, button(rejected, "Report"))[1]

    button(rejected, "Use this version").click()
    expect(page.get_by_role("dialog")).to_contain_text("look reversed")
    check_access(page)
    page.get_by_label("Token").fill(harness.TOKEN)
    page.keyboard.press("Escape")
    expect(button(rejected, "Use this version")).to_be_focused()
    assert in_use(server)["version"] == "initial"
    button(rejected, "Use this version").click()
    button(page, "Use it anyway").click()
    expect(page.locator("#in-use > .problem").last).to_contain_text("look reversed")


@on_both_screens
def test_a_wrong_token_is_said_plainly_and_on_screen(open_page, shared_server):
    page = open_page(shared_server, "/#model")
    drop(page, {"cases.csv": as_csv(CASES)})
    for token in ["wrong", "“pasted”"]:
        button(page, "Retrain").click()
        expect(page.locator("#change-status")).to_be_hidden()
        confirm(page, token)
        said = page.get_by_text("That token is not right. Nothing was changed.")
        expect(said).to_be_in_viewport(ratio=1)
        expect(page.get_by_label("Token")).to_be_focused()
        button(page, "Cancel").click()


def test_bad_cases_are_counted_and_named_and_a_column_that_cannot_be_learned_is_undone(
    open_page, shared_server
):
    page = open_page(shared_server, "/#model")
    result = page.locator("#train-result")
    cases = [{"Horse": f"No. {i}", "Note": f"note {i}"} | case for i, case in enumerate(CASES)]
    drop(page, {"bad.csv": as_csv([c | {"pulse": 660} for c in cases[:30]] + cases[30:])})
    listed = page.get_by_role("list", name="30 rows to correct")
    expect(listed.locator("strong")).to_have_text([f"No. {i}" for i in range(20)])
    expect(result).to_contain_text("These are the first 20")
    expect(button(page, "Retrain")).to_have_count(0)

    drop(page, {"good.csv": as_csv(cases), "other.csv": as_csv(cases[:50])})
    expect(page.get_by_text("You chose 2 files. A training reads one.")).to_be_visible()
    button(page, "Learn Note").click()
    expect(retrain(page)).to_contain_text("it is free text")
    button(page, "Undo Note").click()
    expect(result).to_contain_text("120 cases to learn from")


def test_a_clinics_export_goes_from_a_drop_to_its_own_model(open_page, server, samples):
    page = open_page(server, "/#sheet")
    page.set_input_files("#sheet-chooser input", samples / "clinic/export.xlsx")
    button(page, "It is in years").click()
    page.get_by_role("link", name="Retrain on this sheet").click()
    button(page, "Learn Duration of colic").click()
    result = retrain(page)
    expect(result).to_contain_text(re.compile("is now in use.*279 repeat examinations"))

    go_to(page, "Sheets")
    expect(page.locator("#sheet-result .eyebrow")).to_contain_text(in_use(server)["version"])
    page.set_input_files("#sheet-chooser input", samples / "clinic/export.xlsx")
    expect(page.locator("#sheet-result")).to_contain_text("Scored 679 rows")
    expect(page.locator("#sheet-result .in-force")).to_have_count(0)
    expect(page.locator("#sheet-columns label", has_text="Remembered")).to_have_count(2)
    go_to(page, "Examine")
    expect(field(page, "Duration of colic")).to_be_visible()
