import io
import json
import zipfile
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colicast_data.limits import REQUEST_LIMITS
from colicast_data.problems import BadInputError, TooLargeError
from tests.data.tables import CLINIC, cases_of, labelled, opened, read, text, workbook
from tests.data.test_reading import FORMS, public_rows


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("Age,HR\n9,60\n4,70\n", {}, "age_years"),
        ("CRT,HR\n2,60\n3,70\n3,80\n", {}, "capillary_refill_seconds"),
        ("Pain,HR\n0,60\n3,70\n", {"codes": True}, "counted from 0"),
        ("Case,HR,\n1,88,\n\nFoals\nCase,HR,Age\n2,100,foal\n", {}, "row 5 is another header"),
        ("HR,RR\n" + "88,20\n" * 2000 + "RR,HR\n30,60\n", {}, "row 2002 is another header"),
        ("HR,88,60\nPCV,50,40\n", {}, "a row for each horse"),
        ('HR,"Pain (1=severe, 5=none)"\n60,1\n', {"codes": True}, 'key "1=severe"'),
        ("HR,Reflux,Reflux pH\n88,None,\n60,None,None\n", {}, "may mean not examined"),
        ("HR,Age (m)\n88,3\n", {}, r"\(months\)"),
        ("HR,HR\n60,60\n", {}, "Drop or rename one"),
        ("HR,Pulse\n60,60\n", {}, "both hold pulse"),
        ("HR,Mucus membrane\n60,pale pink\n", {}, "is this mucous_membrane"),
        ("TP (mg/dL)\n6500\n", {}, "not a unit of total_protein"),
        ("1,2,3\n4,5,6\n", {}, "no header and 3 columns"),
        ("Name,Owner\nMax,Ann\n", {}, "No column is named as a finding"),
        ("HR\n60\n", {"column": ["Beats=pulse"]}, "no such column"),
        ("HR\n60\n", {"column": ["HR=puls"]}, 'Did you mean "pulse"'),
        (workbook(CLINIC, CLINIC), {}, "Several sheets"),
        (workbook(CLINIC), {"sheet": "2025"}, "No sheet is named"),
        ('pulse,notes\n60,"open\n70,next\n', {}, "row 2: a quote is not closed"),
        ('pulse,notes\n60,ok\n60,"open\n70,"next"\n', {}, "row 3: a quote is not closed"),
        ("pulse,pain\n", {}, "no horses"),
        ("", {}, "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), {}, "a picture"),
        (bytes(range(256)) * 4, {}, "not a table"),
        (zipped("a.txt", "hello"), {}, "not an .xlsx workbook"),
        (b"PAR1 and no more", {}, "Parquet file is cut short"),
        ('{"pulse": 60}\n{"pulse": \n', {}, "line 2 is not valid JSON"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(content, options, words):
    with pytest.raises(BadInputError, match=words):
        read(content, **options)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("HR,Pain\n660,mild\n60,mild\n", 'row 2, column "HR": 660 is outside 15-250 beats/min'),
        ("HR,Pain\n60,mild\n\n#DIV/0!,mild\n", 'row 4, column "HR": "#DIV/0!" is not a number'),
        (workbook([["HR"], [60], ["#DIV/0!"]]), 'row 3, column "HR": "#DIV/0!" is not a number'),
        (
            workbook([["HR"], [60], ["=A2+1"]]),
            'row 3, column "HR": "=A2+1" is a formula with no result',
        ),
        ("HR,Pain,Age\n60,mild,adult\n60,mild\n", "row 3: it has 2 cells"),
        ("HR,Temp\n60,38.5\n60,38,5\n", "row 3: it has 3 cells"),
        ("Horse,HR\nMax,60\nStar,\n", "row 3: no finding"),
        ("Horse,HR\nMax,60\nTotal,60\n", "row 3: it sums up other rows"),
        ("Date,Horse,HR\n1/1,Max,60\n,Average,60\n", "row 3: it sums up other rows"),
        ("Gut sounds\nnormal\nnormal ↓\n", 'row 3, column "Gut sounds"'),
        (
            json.dumps([[*row[: 21 - i], "1"] for i, row in enumerate(public_rows("textbook", 2))]),
            "row 2: it has 21",
        ),
        ('[{"pulse": 60}, {}]', "row 2: no finding"),
        (workbook([["HR"], [60]], change=lambda s: s.cell(1_048_576, 16_384, "x")), "row 1048576"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_bad_row_is_named_and_the_other_is_read(content, fault):
    values, faults = read(content)
    assert len(values) == 2
    assert [found[: len(fault)] for found in faults] == [fault]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("HR,Died\n60,0\n90,1\n", "Died=died"),
        ("HR,Outcome\n60,2\n90,0\n", "counted from 0"),
        ("HR,Outcome (1=died)\n60,0\n90,1\n", 'key "1=died"'),
        ("HR,Survived (yes 0; no 1)\n60,0\n90,1\n", 'key "yes 0"'),
        ("HR\n60\n", "No column holds the outcome"),
        ("HR,Outcome\n60,\n", "None of the 1 rows"),
        ("HR,Outcome\n660,lived\n60,maybe\n", r'(?s)column "Outcome": "maybe".*row 2, column "HR"'),
    ],
)
def test_labelled_cases_are_refused_whole(content, words):
    with pytest.raises(BadInputError, match=words):
        cases_of(content)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("HR,Outcome\n60,Alive\n90,euthanised\n70,\n", []),
        ("HR,Survived\n60,yes\n90,0\n70,?\n", []),
        ("HR,Outcome (1=lived 0=died)\n60,1\n90,0\n70,\n", []),
        ("HR,Survived (0/1)\n60,1\n90,0\n70,\n", []),
        ("HR,Died\n60,0\n90,1\n70,\n", ["Died=died"]),
    ],
)
def test_outcomes_are_read_and_rows_without_one_are_counted(content, column):
    read = labelled(content, column=column)
    assert (read.cases.lived.tolist(), read.skipped) == ([1, 0], 1)


def test_limits_hold_for_what_is_packed_inside_a_file():
    pq.write_table(pa.table({"pulse": pa.repeat(60, 300_000)}), many := io.BytesIO())
    for content in (
        many.getvalue(),
        zipped("sheet.xml", bytes(2**26)),
        "pulse\n" + "60\n" * 200_001,
        "pulse\n" + "\n" * 2_000_000,
    ):
        with pytest.raises(TooLargeError, match="200,000 horses"):
            list(opened(content, REQUEST_LIMITS))


SEEDS = [form if isinstance(form, bytes) else form.encode() for form in FORMS.values()]
SEEDS += [text(public_rows(layout, 3), " ").encode() for layout in ("uci", "textbook")]
PIECES = [
    b'"',
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b"\r",
    b"\0",
    b"[",
    b"{",
    b"1e999",
    b"None",
    b"\xff",
]


@settings(max_examples=1500)
@given(
    st.sampled_from(SEEDS),
    st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=3)
        ),
        max_size=5,
    ),
)
def test_a_mangled_file_is_read_or_refused_and_never_crashes(content, edits):
    for place, cut, piece in edits:
        at = int(place * len(content))
        content = content[:at] + piece + content[at + cut :]
    with suppress(BadInputError, TooLargeError):
        values, _ = read(content, limits=REQUEST_LIMITS)
        assert not ((values <= 0) | (values > 250)).any()
        cases_of(content)


@pytest.mark.parametrize("heading", ["°", "Pain " + "x" * 100])
def test_a_doubt_offers_no_choice_that_would_be_refused(heading):
    table = f"HR,{heading}\n60,\n"
    with pytest.raises(BadInputError, match="Rename it") as refusal:
        read(table)
    for choice in refusal.value.problems[0]["choices"]:
        assert read(table, **{choice["option"]: [choice["value"]]})[1] == []
    with pytest.raises(BadInputError, match="Rename the column"):
        read(table, column=[f"{heading}=pain"])
