"""Following horses through a night, and what is kept of them, in a real browser."""

import csv
import re

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.horses import as_csv, clinic, named_cases
from tests.service.browsing import (
    SICK,
    SICK_BY_NAME,
    TRAP,
    button,
    check_access,
    downloaded_sheet,
    enter,
    examine_again,
    expect_estimate,
    field,
    go_to,
    level,
    on_both_screens,
    percent,
    set_clock,
    signed,
)

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("at_night")]


def follow_bella(page, name="Bella"):
    set_clock(page, "03 23:10:15")
    enter(page, SICK, name)
    examine_again(page, "04 01:20:15", {"Heart rate": "76"})
    return page


@on_both_screens
def test_the_trend_shows_the_direction_and_what_changed(open_page, shared_server):
    page = follow_bella(open_page(shared_server))
    first = percent(shared_server, SICK_BY_NAME)
    second = percent(shared_server, SICK_BY_NAME | {"pulse": 76})
    expect(page.locator("#trend h3")).to_contain_text(f"Up {second - first} points since 23:10")
    expect(page.get_by_label(f"Trend: {first}% at 23:10, {second}% at 01:20")).to_be_visible()
    expect(page.locator(".changes li")).to_have_text(["Heart rate: 88 beats/min → 76 beats/min"])
    check_access(page)


def test_a_finding_that_was_not_checked_again_shows_its_age(open_page, shared_server):
    page = follow_bella(open_page(shared_server))
    expect(level(page, "Pain", "Not checked again")).to_be_checked()
    expect(page.locator("#earlier-pain")).to_have_text("Severe, intermittent, 2 h 10 min earlier")
    expect(page.locator(".reasons li", has_text="Pain")).to_contain_text("2 h 10 min earlier")
    expect(page.locator(".reasons li", has_text="76 beats")).not_to_contain_text("earlier")


def test_coming_back_later_never_overwrites_the_last_examination(open_page, shared_server):
    page = open_page(shared_server)
    set_clock(page, "04 01:00")
    enter(page, SICK)
    set_clock(page, "04 03:00")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    enter(page, {"Heart rate": "60"})
    expect(page.locator("#exam-tabs button")).to_have_text(["01:00", "03:00"])
    expect(page.locator(".changes")).to_contain_text("88 beats/min → 60 beats/min")


def test_an_examination_can_be_written_up_afterwards(open_page, shared_server):
    page = follow_bella(open_page(shared_server))
    button(page, "Examine again").click()
    page.get_by_label("Examined at").fill("2027-01-04T22:00")
    expect(page.locator("#exam-hint")).to_contain_text("still to come")
    page.get_by_label("Examined at").fill("2027-01-04T00:15")
    enter(page, {"Heart rate": "100"})
    expect(page.locator("#exam-tabs button")).to_have_text(["23:10", "00:15", "01:20"])
    expect(page.locator("#trend h3")).to_contain_text(re.compile("Down .* since 23:10"))


def test_a_retraining_rescores_the_whole_trend(open_page, server):
    page = follow_bella(open_page(server))
    expect(page.locator("#trend")).to_be_visible()
    before = percent(server, SICK_BY_NAME)
    cases = named_cases(clinic(120))
    cases += [case | {"outcome": "lived"} for case in cases if case["outcome"] == "died"]
    card = server.client.post("/train?activate=always", content=as_csv(cases), headers=harness.AUTH)
    first, second = percent(server, SICK_BY_NAME), percent(server, SICK_BY_NAME | {"pulse": 76})
    assert first != before
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_label(f"Trend: {first}% at 23:10, {second}% at 01:20")).to_be_visible()
    expect(page.locator("#limits")).to_contain_text(card.json()["version"])


def test_the_next_horse_starts_empty_and_loses_nothing(open_page, shared_server):
    page = follow_bella(open_page(shared_server))
    button(page, "Next horse").click()
    expect(page.locator("#headline")).to_have_text("Enter what you have found.")
    enter(page, {"Heart rate": "40"}, name="Storm")
    expect_estimate(page, shared_server, {"pulse": 40})
    page.locator("#horse-tabs").get_by_role("button", name="Bella").click()
    expect_estimate(page, shared_server, SICK_BY_NAME | {"pulse": 76})


def test_two_tabs_lose_nothing_of_each_others(open_page, shared_server):
    one, other = open_page(shared_server), open_page(shared_server)
    enter(one, {"Heart rate": "88"}, name="Bella")
    set_clock(other, "03 22:05")
    enter(other, {"Heart rate": "40"}, name="Storm")
    go_to(other, "Horses")
    other.get_by_role("link", name="Bella", exact=True).click()
    enter(other, {"Pain": "Severe, intermittent"})
    expect(level(one, "Pain", "Severe, intermittent")).to_be_checked()
    enter(one, {"Mucous membranes": "Pale cyanotic"})
    expect_estimate(other, shared_server, SICK_BY_NAME)
    go_to(one, "Horses")
    expect(one.locator("#horses .name")).to_have_text(["Storm", "Bella"])


def test_no_name_time_or_case_is_sent_to_the_server(open_page, shared_server):
    page, sent = open_page(shared_server), []
    page.on("request", lambda request: sent.extend(request.post_data_json or []))
    follow_bella(page)
    expect(page.locator("#trend")).to_be_visible()
    assert {key for horse in sent for key in horse} == set(SICK_BY_NAME)


def test_a_browser_that_cannot_keep_horses_says_so_and_still_estimates(open_page, shared_server):
    open_page.context.add_init_script("Storage.prototype.setItem = () => { throw Error('full'); }")
    page = follow_bella(open_page(shared_server))
    expect(page.locator("#not-kept")).to_be_visible()
    expect(page.locator("#trend")).to_be_visible()


@on_both_screens
def test_deleting_asks_first_and_leaves_nothing(open_page, shared_server):
    page = follow_bella(open_page(shared_server), TRAP)
    button(page, "Next horse").click()
    enter(page, {"Heart rate": "40"}, name="Storm")
    go_to(page, "Horses")
    expect(page.locator("#view-horses")).to_contain_text("kept in this browser")
    check_access(page)
    dialog = page.get_by_role("dialog")
    button(page, "Delete Storm").click()
    button(dialog, "Delete").click()
    expect(page.locator("#horses .name")).to_have_text([TRAP])
    button(page, "Delete all").click()
    check_access(page)
    page.keyboard.press("Escape")
    page.reload()
    expect(page.locator("#horses .name")).to_have_text([TRAP])
    button(page, "Delete all").click()
    button(dialog, "Delete").click()
    expect(page.locator("#horses-title")).to_have_text("No horses yet")
    assert page.evaluate("localStorage.length") == 0
    go_to(page, "Examine")
    expect(field(page, "Horse's name")).to_be_empty()


def test_the_sheet_holds_only_what_was_checked_and_text_stays_text(open_page, shared_server):
    name = '=1+1, "Zoë"'
    page = follow_bella(open_page(shared_server), name)
    go_to(page, "Horses")
    page.get_by_label("Outcome of").select_option("Euthanised")
    page.reload()
    rows = list(csv.DictReader(downloaded_sheet(page).read_text("utf-8-sig").splitlines()))
    horse = {"Case": rows[0]["Case"], "Name": f"'{name}", "Outcome": "euthanized"}
    assert rows == [
        horse | {"Exam time": "2027-01-03 23:10:15"} | SICK_BY_NAME | {"pulse": "88"},
        horse
        | {"Exam time": "2027-01-04 01:20:15", "pulse": "76", "mucous_membrane": "", "pain": ""},
    ]


@on_both_screens
def test_the_record_is_copied_as_plain_text(open_page, shared_server):
    open_page.context.grant_permissions(["clipboard-read"])
    page = follow_bella(open_page(shared_server), TRAP)
    page.get_by_role("link", name="Print or copy the record").click()
    expect(page.locator("#record")).to_contain_text("95% interval")
    button(page, "Copy as text").click()
    text = page.evaluate("navigator.clipboard.readText()")
    first = percent(shared_server, SICK_BY_NAME)
    second = percent(shared_server, SICK_BY_NAME | {"pulse": 76})
    before_pain = percent(shared_server, {"pulse": 76, "mucous_membrane": "pale_cyanotic"})
    points = signed(second - before_pain)
    for part in [
        f"{TRAP}: colic record\nExamined 4 Jan 2027, 01:20",
        f"Chance of survival {second}%",
        f"Pain: Severe, intermittent [{points}] (2 h 10 min earlier",
        f"3 Jan 23:10: {first}%",
        "Heart rate: 88 beats/min",
        "version initial",
        shared_server.client.get("/models/active").json()["limits"],
    ]:
        assert part in text
    check_access(page)


def test_a_full_examination_and_a_long_night_print_on_one_page(open_page, shared_server):
    page = open_page(shared_server)
    set_clock(page, "04 00:00")
    numbers = {"Rectal temperature": "38.4", "Respiratory rate": "30", "Reflux pH": "5"}
    numbers |= {"Packed cell volume": "55", "Total protein": "7", "Peritoneal protein": "3"}
    enter(page, numbers, name="Bella")
    for group in page.locator("#findings fieldset").all():
        group.get_by_role("radio").last.check()
    for hour in range(1, 10):
        examine_again(page, f"04 {hour:02}:00", SICK | {"Heart rate": str(90 - hour)})
    expect(page.locator("#record")).to_contain_text("95% interval")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    page.emulate_media(media="print")
    expect(page.locator(".record-course li:visible")).to_have_count(10)
    expect(page.locator(".record-findings strong").first).to_have_css("color", "rgb(0, 0, 0)")
