"""Scoring and auditing a sheet on the page, in a real browser."""

import io
import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.horses import as_csv, clinic, named_cases
from tests.service.browsing import (
    TRAP,
    button,
    check_access,
    downloaded,
    drop,
    on_both_screens,
    percent,
    tab_to,
)

pytestmark = pytest.mark.xdist_group("browser")

FOR_A_TERMINAL = re.compile(r"--[a-z]|curl|codes=|the option")


@pytest.fixture
def page(open_page, shared_server):
    return open_page(shared_server, "/#sheet")


@pytest.fixture
def result(page):
    return page.locator("#sheet-result")


def row_of(page, name):
    return page.locator("#each-horse tbody").filter(has=page.get_by_role("rowheader", name=name))


def workbook(rows, hidden=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for number in hidden:
        book.active.row_dimensions[number].hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_choices_end_with_their_file_and_the_result_names_them(page, result, shared_server):
    drop(page, {"coded.csv": "Horse,Age,HR\nAda,1,60\nFoal,2,90\n"})
    button(page, "They are the codebook's codes").click()
    expect(result).to_contain_text("Scored 2 rows")
    expect(result.locator(".in-force")).to_contain_text("codebook's codes")

    drop(page, {"years.csv": "Horse,Age,HR\nBella,9,90\n"})
    expect(result).to_contain_text("1 question")
    expect(result.locator(".in-force")).to_have_count(0)
    button(page, "It is in years").click()
    adult = percent(shared_server, {"age_years": 9, "pulse": 90})
    assert adult != percent(shared_server, {"age": "young", "pulse": 90})
    expect(row_of(page, "Bella").locator("strong")).to_have_text(f"{adult}%")

    drop(page, {"years.csv": "Horse,Age,HR\nBella,9,90\nStar,12,40\n"})
    expect(result).to_contain_text("1 question")
    button(page, "Use the same again").click()
    expect(result).to_contain_text("Scored 2 rows")
    button(page, "Undo Age: It is in years").click()
    expect(result).to_contain_text("1 question")


@on_both_screens
def test_one_screen_shows_each_column_and_doubt_and_the_keyboard_settles_them(
    page, result, shared_server, tmp_path
):
    rows = [f"Horse,Age,Ticker,Pain,{TRAP}", "Ada,9,88,grade 3,x", *["Star,12,40,mild,x"] * 3]
    (sheet := tmp_path / "stable.csv").write_text("\n".join(rows))
    page.on("filechooser", lambda chooser: chooser.set_files(sheet))
    tab_to(page, button(page, "Choose a sheet"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="2 questions")).to_be_focused()
    for heading, meaning in {"Horse": "Id or name", "Pain": "Pain", TRAP: "Not read"}.items():
        expect(result.get_by_role("combobox", name=heading).locator(":checked")).to_have_text(
            meaning
        )
    expect(result.get_by_text("In doubt")).to_have_count(2)
    expect(result).not_to_contain_text(FOR_A_TERMINAL)
    check_access(page)

    for answer, then in [("It is in years", "Scored 3 of 4"), ("Severe, inter", "Scored 4 rows")]:
        tab_to(page, button(page, answer))
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name=then)).to_be_focused()
        expect(result).not_to_contain_text(FOR_A_TERMINAL)
    expect(result).to_contain_text("Pain, “grade 3”: Severe, intermittent")

    tab_to(page, result.locator("summary"))
    page.keyboard.press("Enter")
    tab_to(page, ticker := result.get_by_role("combobox", name="Ticker"))
    ticker.select_option(label="Heart rate")
    ada = percent(shared_server, {"age_years": 9, "pulse": 88, "pain": "severe_pain"})
    expect(row_of(page, "Ada").locator("strong")).to_have_text(f"{ada}%")
    expect(ticker).to_be_focused()
    check_access(page)

    result.get_by_role("combobox", name="Pain").select_option(label="Not read")
    ada = percent(shared_server, {"age_years": 9, "pulse": 88})
    expect(row_of(page, "Ada").locator("strong")).to_have_text(f"{ada}%")


def test_a_sheet_with_no_known_heading_can_be_explained_column_by_column(page, result):
    drop(page, {"own.csv": "Pferd,Schlag\nAda,88\nStar,40\n"})
    expect(result).to_contain_text("Say below what each one holds")
    expect(result).not_to_contain_text(FOR_A_TERMINAL)
    result.get_by_label("Schlag").select_option(label="Heart rate")
    expect(result).to_contain_text("Scored 2 rows")


@on_both_screens
def test_a_sheet_with_outcomes_gets_the_verdict_first_then_groups_and_the_report(page, client):
    cases = [
        case | {"Date": f"{2024 + i % 2}-03-14", "Vet": [TRAP, "Ann"][i // 40]}
        for i, case in enumerate(named_cases(clinic(80)))
    ]
    drop(page, {"cases.csv": as_csv(cases)})
    audit = page.locator("#audit")
    verdict = client.post("/evaluate", content=as_csv(cases)).json()["verdict"]
    expect(audit.locator(".verdict").first.locator("p")).to_have_text(verdict)
    for by, group in [("By year", "2025"), ("By Vet", TRAP)]:
        audit.get_by_label("Compare groups").select_option(label=by)
        expect(audit.get_by_role("rowheader", name=group)).to_be_visible()
    audit.get_by_text("Plots and figures").click()
    plot = audit.get_by_role("img", name="Calibration plot")
    assert audit.locator(".verdict").first.bounding_box()["y"] < plot.bounding_box()["y"]
    check_access(page)
    name, report = downloaded(page, button(page, "Download the report"))
    assert name == "cases-audit.html"
    assert b"By Vet" in report


def test_an_audit_asks_its_own_questions_and_the_scores_stay(page, result):
    cases = named_cases(clinic(40))
    rows = [["HR", "Result"], *([case.get("pulse", 50), case["outcome"]] for case in cases)]
    drop(page, {"filtered.xlsx": workbook(rows, hidden=range(2, 12))})
    button(page, "Audit the model").click()
    button(page, "Only the rows that it shows").click()
    expect(result.locator(".in-force")).to_contain_text("Only the rows")
    button(page, "It is the outcome").click()
    expect(page.locator("#audit").get_by_text("30 cases of")).to_be_visible()
    expect(result).to_contain_text("Scored 40 rows")


def test_an_empty_outcome_column_is_no_fault(page, result):
    drop(page, {"today.csv": "Horse,HR,Outcome\nAda,88,\n"})
    expect(result).to_contain_text("Scored 1 row")
    expect(result.locator("#audit, .problem")).to_have_count(0)


def test_every_bad_row_is_counted_and_named(page, result):
    bad = [f"Horse {n},660,died" for n in range(29)]
    rows = ["Horse,HR,Outcome", "Ada,60,lived", *bad, f"{TRAP},{TRAP * 9},died"]
    drop(page, {"bad.csv": "\n".join(rows)})
    expect(result).to_contain_text("Scored 1 of 31 rows")
    listed = page.get_by_role("list", name="30 rows could not be scored").get_by_role("listitem")
    expect(listed.locator("strong")).to_have_text([*(f"Horse {n}" for n in range(29)), TRAP])
    expect(listed.first).to_contain_text('Row 3, column "HR": 660 is outside')
    expect(result.locator("img")).to_have_count(0)
    expect(page.locator("#audit")).to_contain_text("once the rows above are put right")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    check_access(page)
    button(page, "Show more").click()
    expect(result.get_by_role("rowheader")).to_have_count(31)


def test_of_two_dropped_files_neither_is_ignored(open_page, shared_server):
    page = open_page(shared_server)
    drop(page, {"one.csv": "Horse,Age,HR\nAda,9,60\n", "two.csv": "Horse,Age\nStar,9\nMax,4\n"})
    expect(page.get_by_text("You chose 2 files")).to_be_visible()
    button(page, "It is in years").click()
    expect(row_of(page, "Ada")).to_be_visible()
    button(page, "two.csv").click()
    expect(page.locator("#sheet-result")).to_contain_text(re.compile("two.csv.*1 question"))
    button(page, "one.csv").click()
    expect(row_of(page, "Ada")).to_be_visible()


def test_an_empty_template_gets_plain_words(page, result, client):
    for name in ("template.xlsx", "template.csv"):
        drop(page, {name: client.get(f"/{name}").content})
        expect(result.locator(".eyebrow")).to_have_text(name)
        expect(result.locator(".problem")).to_have_text("The table has a header but no horses.")


def test_a_download_is_readable_and_in_the_format_that_came_in(page, result, shared_server):
    drop(page, {"ward.xlsx": workbook([["Horse", "HR", "PCV"], ["Ada", 120, 60], ["Max", 50, 8]])})
    expect(row_of(page, "Max")).to_contain_text("the outlook may be worse")
    expect(result).to_contain_text("1 row with a warning: Max")
    name, content = downloaded(page, button(page, "Download the scored sheet"))
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    header, ada, max_ = sheet.values
    survival = percent(shared_server, {"pulse": 120, "packed_cell_volume": 60})
    assert (name, header[3], round(100 * ada[3])) == (
        "ward-scored.xlsx",
        "survival_probability",
        survival,
    )
    assert survival < 50
    assert "died" not in ada
    assert sheet["D2"].number_format == "0.000"
    assert "may be worse" in max_[header.index("notes")]

    drop(page, {"ward.csv": "Horse;HR\nZoë;88\n"})
    expect(result).to_contain_text("Scored 1 row")
    name, content = downloaded(page, button(page, "Download the scored sheet"))
    assert name == "ward-scored.csv"
    assert re.match(r"Zoë;88;0,\d{1,3};", content.decode("utf-8-sig").splitlines()[1])


def test_a_note_on_most_rows_is_said_once_and_a_rare_one_in_its_row(page, result):
    drop(page, {"lab.csv": "\n".join(["Horse,TP,Temp", *["Ada,66,38"] * 11, "Max,66,101"])})
    expect(result.get_by_text("read as g/L")).to_have_text(re.compile("^In 12 rows"))
    expect(row_of(page, "Max")).to_contain_text("read as °F")


def test_a_download_is_of_what_was_shown_until_the_file_is_chosen_again(page, result, tmp_path):
    (sheet := tmp_path / "cases.csv").write_text("Horse,HR\nBella,660\n")
    page.set_input_files("#sheet-chooser input", sheet)
    expect(result).to_contain_text("Scored 0 of 1")
    sheet.write_text("Horse,HR\nBella,66\n")
    assert b"Bella,660" in downloaded(page, button(page, "Download the scored sheet"))[1]
    page.set_input_files("#sheet-chooser input", sheet)
    expect(result).to_contain_text("Scored 1 row")


def test_a_slow_answer_never_replaces_a_later_files_and_a_lost_one_can_be_tried_again(page, result):
    held = []
    turns = iter([held.append, lambda route: route.abort(), lambda route: route.continue_()])
    page.route("**/predict?*", lambda route: next(turns)(route))
    with page.expect_request("**/predict?*"):
        drop(page, {"slow.csv": "Horse,HR\nAda,60\n"})
    drop(page, {"later.csv": "Horse,HR\nStar,60\n"})
    expect(result).to_contain_text("not answering")
    button(page, "Try again").click()
    expect(row_of(page, "Star")).to_be_visible()
    with page.expect_response("**/models/active") as last_step:
        held[0].continue_()
    last_step.value.finished()
    page.evaluate("fetch('health')")
    expect(result.get_by_role("rowheader")).to_have_text("Star")
