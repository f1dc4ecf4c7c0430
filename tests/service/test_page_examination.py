"""One examination on the page, in a real browser."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.service.browsing import (
    SICK,
    SICK_BY_NAME,
    TRAP,
    button,
    check_access,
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
    tab_to,
)

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("at_night")]


@on_both_screens
def test_fill_in_and_correct(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, SICK, name=TRAP)
    expect(page.locator("#headline")).to_have_text("About 3 in 10 such horses survived")
    expect(page.locator(".reasons li")).to_have_count(3)
    expect(page.locator("#estimate")).to_contain_text(TRAP)
    expect(page.locator("#limits")).to_contain_text("366 cases")
    assert not {"died", "lived"} & set(page.locator("#estimate").inner_text().split())
    check_access(page)

    enter(page, {"Heart rate": "660", "Total protein": "900"})
    expect(page.locator("#problem-pulse")).to_contain_text("660 is outside 15-250")
    expect(page.locator("#problem-total_protein")).to_contain_text("900 is outside")
    expect(page.locator("#headline")).to_have_text("Heart rate needs checking.")
    check_access(page)


@on_both_screens
def test_the_keyboard_alone_is_enough(open_page, shared_server):
    page = open_page(shared_server)
    expect(page.locator("#headline")).to_contain_text("Enter")
    tab_to(page, level(page, "Pain", "Not examined"))
    for key in ["ArrowRight", "Tab", "Tab", "4", "0"]:
        page.keyboard.press(key)
    expect_estimate(page, shared_server, {"pain": "alert", "pulse": 40})
    tab_to(page, page.locator(".next button").first)
    page.keyboard.press("Enter")
    expect(page.locator("#findings input:focus")).to_have_count(1)
    tab_to(page, button(page, "Examine again"), "Shift+Tab")
    page.keyboard.press("Enter")
    tab_to(page, page.locator("#exam-tabs button").first, "Shift+Tab")
    page.keyboard.press("Enter")
    expect(field(page, "Heart rate")).to_have_value("40")
    expect(page.locator("#exam-tabs button").first).to_be_focused()


def test_a_measurement_can_stand_for_a_graded_finding(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, {"Age": "Adult", "Age in years": "0.2", "Capillary refill in seconds": "4"})
    expect_estimate(page, shared_server, {"age": "young", "capillary_refill_time": "more_3_sec"})
    expect(level(page, "Age", "Adult")).not_to_be_checked()
    expect(page.locator("#details")).to_contain_text("Capillary refill: 4 seconds")
    examine_again(page, "04 03:00", {"Capillary refill": "Under 3 s"})
    expect_estimate(page, shared_server, {"age": "young", "capillary_refill_time": "less_3_sec"})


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


def test_the_old_figure_goes_when_the_service_hangs(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, {"Heart rate": "40"})
    expect_estimate(page, shared_server, {"pulse": 40})
    page.route("**/predict*", lambda route: None, times=1)
    enter(page, {"Heart rate": "110"})
    expect(page.locator("#headline")).to_contain_text("Waiting")
    for part in ("#glance", "#details", ".record-figure"):
        assert "%" not in page.locator(part).text_content()
    expect_estimate(page, shared_server, {"pulse": 110})


def test_the_page_recovers_by_itself_with_nothing_lost(open_page, shared_server):
    page = open_page(shared_server)
    expect(page.locator("#headline")).to_contain_text("Enter")
    page.route(lambda url: "/predict" in url or "/models" in url, lambda route: route.abort())
    enter(page, SICK, name="Bella")
    expect(page.locator("#details")).to_contain_text("keeps trying")
    page.reload()
    expect(page.locator("#details")).to_contain_text("keeps trying")
    page.unroute_all()
    expect_estimate(page, shared_server, SICK_BY_NAME)
    expect(field(page, "Heart rate")).to_have_value("88")


def test_the_estimate_stands_while_the_store_cannot_give_the_card(open_page, shared_server):
    page = open_page(shared_server)
    expect(page.locator("#headline")).to_contain_text("Enter")
    page.route("**/models/**", lambda route: route.fulfill(status=503))
    go_to(page, "Horses")
    go_to(page, "Examine")
    enter(page, SICK)
    expect_estimate(page, shared_server, SICK_BY_NAME)


@pytest.mark.parametrize("view", ["Examine", "Model"])
def test_a_reload_keeps_the_name_and_the_findings(open_page, shared_server, view):
    page = open_page(shared_server)
    enter(page, SICK, name="Bella")
    go_to(page, view)
    page.reload()
    go_to(page, "Examine")
    expect(field(page, "Horse's name")).to_have_value("Bella")
    expect(page.get_by_label("Pale cyanotic")).to_be_checked()
    expect_estimate(page, shared_server, SICK_BY_NAME)


def test_clear_can_be_undone_even_after_a_reload(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, SICK)
    button(page, "Clear").click()
    expect(page.locator("#headline")).to_have_text("Enter what you have found.")
    expect(page.locator(".choice:not(.unexamined) :checked")).to_have_count(0)
    check_access(page)
    page.reload()
    button(page, "Undo").click()
    expect_estimate(page, shared_server, SICK_BY_NAME)
    expect(button(page, "Undo")).to_be_hidden()


def test_the_error_bar_leads_to_the_field_even_in_an_earlier_examination(open_page, shared_server):
    page = open_page(shared_server)
    set_clock(page, "04 01:00")
    enter(page, {"Heart rate": "880", "Peritoneal fluid": "Clear"})
    button(page, "Heart rate needs checking.").click()
    expect(field(page, "Heart rate")).to_be_focused()
    expect(field(page, "Heart rate")).to_be_in_viewport()

    examine_again(page, "04 02:00", {"Peritoneal fluid": "Cloudy"})
    button(page, "Heart rate at 01:00 needs checking.").click()
    expect(field(page, "Heart rate")).to_be_focused()
    expect(field(page, "Heart rate")).to_have_value("880")


@pytest.mark.parametrize(("pcv", "bar"), [(48, "raises"), (70, "lowers")])
def test_a_reason_points_the_way_that_the_estimate_moved(open_page, shared_server, pcv, bar):
    page = open_page(shared_server)
    enter(page, SICK | {"Packed cell volume": str(pcv)})
    before = percent(shared_server, SICK_BY_NAME)
    after = percent(shared_server, SICK_BY_NAME | {"packed_cell_volume": pcv})
    reason = page.locator(".reasons li", has_text=f"Packed cell volume: {pcv}%")
    expect(reason.locator(".points")).to_have_text(signed(after - before))
    expect(reason.locator(f".{bar}")).to_be_visible()
    assert ("but milder than" in reason.inner_text()) == (bar == "raises")


def test_the_reasons_add_up_from_the_average_case_to_the_estimate(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, {"Had surgery": "Yes"} | SICK)
    expect_estimate(page, shared_server, SICK_BY_NAME)
    average = int(re.search(r"(\d+)%", page.locator(".key").inner_text())[1])
    points = [
        int(text.replace("\u2212", "-"))
        for text in page.locator(".reasons .points").all_inner_texts()
    ]
    assert average + sum(points) == percent(shared_server, SICK_BY_NAME)


def test_a_number_is_not_called_wrong_until_the_typing_ends(open_page, shared_server):
    page = open_page(shared_server)
    red = page.locator("[aria-invalid], .field-problem:visible, .problem:visible, .urgent")
    temperature = field(page, "Rectal temperature")
    for key in "10":
        with page.expect_request_finished(lambda request: "predict" in request.url):
            temperature.press(key)
        expect(page.locator("#headline")).to_have_text("Still typing…")
        assert red.count() == 0
    temperature.press_sequentially("1.3")
    expect(page.locator(".reasons")).to_contain_text("101.3 °F")
    temperature.fill("10")
    expect(page.locator("#problem-rectal_temp")).to_contain_text("10 is outside")


def test_large_text_fits_a_phone_in_every_view(open_page, shared_server):
    page = open_page(shared_server)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    enter(page, SICK, name="Wolkenstein's Midnight Serenade")
    examine_again(page, "04 03:00", {"Heart rate": "60"})
    views = {"horse": "#trend", "record": ".record-course", "horses": "#horses li"}
    for view, content in (
        views | {"sheet": "#sheet-chooser button", "model": "#versions li"}
    ).items():
        page.goto(f"{shared_server.url}/#{view}")
        expect(page.locator(content).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view


def test_a_low_laptop_shows_the_limits_and_the_figure_beside_the_form(open_page, shared_server):
    page = open_page(shared_server)
    page.set_viewport_size({"width": 1366, "height": 650})
    enter(page, SICK | {"Gut sounds": "Absent", "Packed cell volume": "60"})
    expect(page.locator(".reasons li")).to_have_count(5)
    expect(page.locator("#limits")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#glance")).to_be_in_viewport()
    expect(page.locator("#glance")).to_contain_text(page.locator("#interval strong").inner_text())


def test_the_page_works_under_a_proxy_prefix(open_page, shared_server):
    paths = []

    def strip_prefix(route):
        paths.append(urlsplit(route.request.url).path)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/vets/", "/", 1)))

    open_page.context.route("**/*", strip_prefix)
    page = open_page(shared_server, "/vets/")
    enter(page, {"Heart rate": "88"})
    expect_estimate(page, shared_server, {"pulse": 88})
    open_page.context.unroute_all(behavior="wait")
    assert [path for path in paths if not path.startswith("/vets/")] == []
