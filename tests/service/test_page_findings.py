"""How the page follows what a version has learned, in a real browser."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tests import harness
from tests.horses import as_csv, clinic, named_cases
from tests.service.browsing import (
    SICK,
    SICK_BY_NAME,
    button,
    check_access,
    downloaded_sheet,
    enter,
    examine_again,
    expect_estimate,
    field,
    go_to,
    on_both_screens,
    set_clock,
)

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("at_night")]


@on_both_screens
def test_a_value_that_was_set_aside_cannot_be_missed(open_page, shared_server):
    page = open_page(shared_server)
    enter(page, {"Heart rate": "60", "Packed cell volume": "60"})
    examine_again(page, "04 01:00", {"Packed cell volume": "8"})
    for place in ("#alarm", "#problem-packed_cell_volume", "#glance", ".record-alarm"):
        expect(page.locator(place)).to_contain_text("may be worse")
    expect(page.locator("#trend h3")).to_have_text("Not comparable with 22:00")
    check_access(page)


@pytest.mark.parametrize("finding", ["Packed cell volume", "Blood lactate"])
def test_no_figure_is_given_when_no_finding_counts(open_page, shared_server, finding):
    page = open_page(shared_server)
    enter(page, {finding: "8"})
    expect(page.locator("#headline")).to_have_text("No estimate.")
    expect(page.locator(".record-figure h3")).to_have_text("No estimate")


def test_a_finding_that_was_never_learned_is_recorded_and_said_not_to_count(
    open_page, shared_server
):
    page = open_page(shared_server)
    enter(page, SICK | {"Blood lactate": "9"})
    expect_estimate(page, shared_server, SICK_BY_NAME)
    expect(page.locator(".measurement", has_text="Blood lactate")).to_contain_text("does not move")
    expect(page.locator(".record-findings li", has_text="9 mmol/L")).to_contain_text("not counted")


def test_the_form_follows_a_clinics_own_findings_and_a_rollback(open_page, server):
    random = np.random.default_rng(0)
    cases = [
        case
        | {
            "<b>Excess": round(random.normal(-6 * (case["outcome"] == "died"), 3), 1),
            "__proto__": random.choice(["Grey", "<i>Bay"]),
        }
        for case in named_cases(clinic(200))
    ]
    query = {"activate": "always", "learn": ["<b>Excess=constructor", "__proto__=coat"]}
    server.client.post(
        "/train", params=query, content=as_csv(cases), headers=harness.AUTH
    ).raise_for_status()
    page = open_page(server)
    enter(page, {"Heart rate": "60", "<b>Excess": "-7.5", "__proto__": "<i>Bay"})
    expect_estimate(page, server, {"pulse": 60, "constructor": -7.5, "coat": "<i>Bay"})
    expect(page.locator(".reasons")).to_contain_text("<b>Excess: -7.5")
    expect(field(page, "<b>Excess")).to_have_attribute("inputmode", "text")

    server.client.put("/models/active", json={"version": "initial"}, headers=harness.AUTH)
    page.reload()
    expect_estimate(page, server, {"pulse": 60})
    expect(field(page, "<b>Excess")).to_have_count(0)
    expect(page.locator("#record")).to_contain_text("-7.5 (unknown to this version)")


def test_training_reads_the_kept_horses(open_page, shared_server, cli):
    page = open_page(shared_server)
    horses = 24
    for n in range(horses):
        set_clock(page, f"04 01:{n:02}")
        age = {"Age": "Adult"} if n % 2 else {"Age in years": "9"}
        temperature = {"Rectal temperature": ("38,4", "38.1", "101.3")[n % 3]}
        enter(page, {"Heart rate": str(40 + 2 * n)} | age | temperature, name="Bella")
        if n < 3:
            examine_again(page, f"04 02:{n:02}", {"Pain": "Depressed"})
        button(page, "Next horse").click()
    go_to(page, "Horses")
    for n in range(1, horses):
        page.get_by_label("Outcome of").nth(n).select_option("Lived" if n % 3 else "Euthanised")
    card = json.loads(cli("train", downloaded_sheet(page), "--json").stdout)
    assert card["cases"] == horses - 1
