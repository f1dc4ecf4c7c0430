"""Which rows count as cases, and which are one horse."""

from datetime import date, datetime

import pytest

from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED
from colicast_data.problems import BadInputError
from colicast_data.reading.cases.labelled import read_cases_to_learn
from colicast_data.reading.options import LearningOptions
from tests.data.tables import cases_of, file_of, labelled, workbook
from tests.horses import COLUMN, as_csv, clinic, named_cases


def pulses(table, **options):
    return cases_of(table, **options).values[:, COLUMN["pulse"]].tolist()


def choices(table, **options):
    with pytest.raises(BadInputError) as refusal:
        labelled(table, **options)
    return [(c["option"], c["value"]) for doubt in refusal.value.problems for c in doubt["choices"]]


REMARKS = {
    0: "PTS on table|Euthanised (financial)|Died post-op|Died under anaesthesia|DOA|Non-survivor",
    1: "Discharged after 3 days|Recovered after surgery|Discharged home|Survived, complications",
    None: "Survived surgery, died later|Not discharged|Euthanasia declined|Died?|Referred|"
    "Discharged, passed away|Survived 2 hours|Survived two days|Survived surgery|Alive for 2 hours|"
    "Recovered from anaesthesia|Discharged to die at home|Died 2 years later",
}


@pytest.mark.parametrize(
    ("word", "lived"), [(word, lived) for lived in REMARKS for word in REMARKS[lived].split("|")]
)
def test_an_outcome_may_carry_a_remark_that_agrees(word, lived):
    table = f"HR\tOutcome\n60\t{word}\n"
    if lived is None:
        assert ("word", f"Outcome:{word}=") in choices(table)
    else:
        assert cases_of(table).lived.tolist() == [lived]


EXAMS = """Case No,Exam time,HR,Outcome
7,2026-03-05 02:00,90,died
8,2026-03-04,44,lived
7,2026-03-04 23:00,70,
"""


@pytest.mark.parametrize(
    ("exams", "expected"), [(None, [44, 70]), ("last", [90, 44]), ("all", [90, 44, 70])]
)
def test_a_case_counts_by_its_dates_and_shares_its_outcome(exams, expected):
    read = labelled(EXAMS, exams=exams)
    assert (pulses(EXAMS, exams=exams), read.skipped, len(set(read.cases.horses))) == (
        expected,
        0,
        2,
    )
    assert ("1 row" in " ".join(read.notes)) == (exams != "all")


@pytest.mark.parametrize(
    ("headings", "later", "earlier"),
    [
        ("Date", "13/02/2026", "20/01/2026"),
        ("Date", "02/13/26", "01/20/26"),
        ("Date", "2.2.2026", "13.1.2026"),
        ("Seen", "1 Feb 2026", "20-Jan-26"),
        ("Seen", "Feb 1, 2026 1:00 PM", "Feb 1, 2026 11:00 AM"),
        ("Timestamp", "2026-02-01T10:00:00Z", "2026-02-01T09:59:30Z"),
        ("Date", "26-02-01", "26-01-31"),
        ("Date", "2026-02-01T09:00Z", "2026-02-01T10:00+02:00"),
        ("Date", "46055", "46042"),
        ("Date", "46055.5", "46055.2395833333"),
        ("Date", "20260201", "20260120"),
        ("Date\tTime", "01/02/2026\t10:00", "01/02/2026\t9:30"),
        ("Admitted\tExam time", "2026-02-01\t1400", "2026-02-01\t0930"),
        (
            "Date of birth\tDischarge date\tExam date",
            "2001-01-01\t2026-01-01\t2026-02-02",
            "2002-01-01\t2026-03-03\t2026-02-01",
        ),
    ],
)
def test_dates_in_the_usual_spellings_order_a_case(headings, later, earlier):
    table = f"Case\t{headings}\tHR\tOutcome\n1\t{later}\t90\tdied\n1\t{earlier}\t70\tdied\n"
    assert pulses(table) == [70]
    assert date.fromordinal(int(cases_of(table).days[0, 0])).year == 2026


@pytest.mark.parametrize(
    ("headings", "one", "other", "choice"),
    [
        ("Vet", "A", "B", ("exams", "all")),
        ("Date", "2026-02-01", "2026-02-01", ("exams", "first")),
        ("Date", "2026-02-01", "soon", ("exams", "first")),
        ("Date", "01/02/2026", "02/01/2026", ("column", "Date=date_month_first")),
        ("Datum", "2026-02-01", "2026-02-02", ("column", "Datum=date")),
        ("Admitted,Time", "2026-02-01,23:00", "2026-02-01,02:00", ("exams", "first")),
    ],
)
def test_rows_that_no_date_orders_are_a_doubt(headings, one, other, choice):
    table = f"Case,{headings},HR,Outcome\n1,{one},70,died\n1,{other},90,died\n"
    assert choice in choices(table)
    option, value = choice
    assert pulses(table, **{option: [value] if option == "column" else value})[0] == 70


def test_midnight_in_a_workbook_is_a_time():
    rows = [[1, datetime(2026, 1, 2, hour), pulse, "died"] for hour, pulse in [(3, 90), (0, 70)]]
    assert pulses(workbook([["Case", "Exam time", "HR", "Outcome"], *rows])) == [70]


def test_a_row_that_only_records_the_outcome_is_no_examination():
    assert pulses("Case,HR,Outcome\n1,,died\n1,70,\n") == [70]


def test_a_case_with_both_outcomes_is_a_doubt():
    table = "Case,Date,HR,Outcome\n1,2024-01-01,60,lived\n1,2026-01-01,90,died\n"
    assert choices(table) == [("column", "Case=hospital_number"), ("exams", "all")]
    assert cases_of(table, exams="all").lived.tolist() == [1, 0]


@pytest.mark.parametrize(
    "heading",
    ["Horse ID", "id", "record_id", "Patient no.", "Chart #", "Pet name", "Name", "Horse"],
)
def test_whatever_identifies_a_horse_keeps_its_rows_together_and_drops_none(heading):
    cases = cases_of(
        f"{heading},HR,Outcome\n07,60,lived\n8,60,lived\n7.0,61,lived\n,60,lived\n,60,lived\n"
    )
    assert cases.horses.tolist() == [0, 1, 0, 2, 3]


def test_a_shared_name_does_not_join_horses_that_have_their_own_ids():
    assert cases_of(
        "Horse ID,Name,HR,Outcome\n1,Ash,60,lived\n2,Ash,61,died\n"
    ).horses.tolist() == [0, 1]


def test_only_a_row_with_the_same_identifier_and_cells_counts_once():
    rows = [
        ["Horse ID", "HR", "Vet", "Outcome"],
        ["1", "60", "A", "lived"],
        ["1", "60", "B", "lived"],
    ]
    overlapping = workbook([rows[0], [1, 60.0, "B", "lived"], [2, 60, "B", "lived"]])
    read = labelled("\n".join(map(",".join, [*rows, rows[1]])), overlapping)
    assert (read.cases.horses.tolist(), read.rows) == ([0, 0, 1], 5)
    assert "2 rows" in read.notes[0]


def test_a_file_given_twice_with_no_identifier_is_the_same_horses():
    table = as_csv(named_cases(clinic(40)))
    assert labelled(table, table).cases.horses.tolist() == [*range(40)] * 2


def test_case_numbers_that_a_spreadsheet_has_rounded_join_no_rows():
    assert pulses("Case,HR,Outcome\n2.025E+11,60,lived\n2.025E+11,70,lived\n") == [60, 70]


def test_case_numbers_are_one_case_only_within_a_file():
    first, second = (f"Case,HR,Outcome\n1,{pulse},lived\n" for pulse in (60, 70))
    assert len(labelled(first, second).cases) == 2


def rechecked(heading, number="V{}"):
    rows = (
        f"{number.format(case + 100)},2026-01-0{day},{50 + day},{'lived' * (day == 2)}\n"
        for case in range(8)
        for day in (1, 2)
    )
    return f"{heading},Date,HR,Outcome\n" + "".join(rows)


@pytest.mark.parametrize("heading", ["Visit #", "Encounter ID", "Accession", "Admission no."])
def test_a_case_number_has_many_names(heading):
    assert pulses(rechecked(heading)) == pulses(rechecked(heading, "{}")) == [51] * 8


def test_outcomes_that_stand_only_on_last_rows_raise_a_doubt_about_the_case_number():
    assert choices(rechecked("Ticket")) == [("column", "Ticket=case"), ("ignore", "Ticket")]
    assert pulses(rechecked("Ticket"), column=["Ticket=case"]) == [51] * 8


@pytest.mark.parametrize("visits", [("1", "1"), ("2026-01-02", "2026-01-02"), ("night", "night")])
def test_a_visit_that_is_a_count_a_date_or_a_kind_joins_no_rows(visits):
    assert pulses("Visit,HR,Outcome\n{},60,lived\n{},70,lived\n".format(*visits)) == [60, 70]


@pytest.mark.parametrize("other", ["Birch,2024-01-02", "Ash,2025-01-01"])
def test_a_case_number_that_is_used_again_is_a_doubt(other):
    table = f"Case,Horse,Date,HR,Outcome\n1,Ash,2024-01-01,60,\n1,{other},90,died\n"
    assert choices(table) == [("column", "Case=hospital_number"), ("exams", "first")]
    assert pulses(table, column=["Case=hospital_number"]) == [90]


def test_a_heading_that_names_death_is_asked_what_1_means():
    table = "HR,Outcome (death)\n60,0\n90,1\n"
    assert ("column", "Outcome (death)=died") in choices(table)
    assert cases_of(table, column=["Outcome (death)=died"]).lived.tolist() == [1, 0]
    assert choices("HR,Survival (days)\n60,0\n90,1\n") == [("column", "Survival (days)=outcome")]


@pytest.mark.parametrize(
    ("heading", "one", "other", "count"),
    [
        ("Admission no", "2024-C-0012", "2024-C-0013", 2),
        ("Admission", "2024-C-0012", "2024-C-0013", 2),
        ("Visit ID", "24-03-0012", "24-03-0013", 2),
        ("Visit ID", "ABC", "ABD", 2),
        ("Visit no", "1", "2", 3),
        ("Visit", "04-Mar-2024", "05-Mar-2024", 3),
        ("Visit", "emergency", "routine", 3),
    ],
)
def test_case_numbers_are_told_from_the_dates_kinds_and_counts_of_visits(
    heading, one, other, count
):
    table = f"{heading},HR,Outcome\n{one},60,lived\n{one},70,lived\n{other},80,died\n"
    assert len(cases_of(table, exams="first")) == count


def test_an_own_finding_whose_name_starts_with_date_is_not_the_date():
    rows = "".join(f"60,lived,{i % 7},2026-03-04\n" for i in range(20))
    sheet, options = (
        file_of(f"HR,Outcome,Dates fed,Seen\n{rows}"),
        LearningOptions(learn=["Dates fed"]),
    )
    cases = read_cases_to_learn([sheet], COLIC, options, UNLIMITED, ()).cases
    assert (cases.days == date(2026, 3, 4).toordinal()).all()


@pytest.mark.parametrize("filler", ["0", "(", " "])
def test_a_heading_or_cell_as_long_as_a_line_may_be_is_passed_over(filler):
    long = f"0{filler * 90_000}x"
    assert pulses(f"id,HR,Outcome,{long}\n1,60,lived,{long}\n") == [60]
