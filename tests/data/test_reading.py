import io
import json

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from colicast_data.codebook import templates
from colicast_data.colic.bundled import bundled_cases
from colicast_data.colic.findings import COLIC
from tests.data.tables import CLINIC, cases_of, opened, read, text, workbook
from tests.horses import COLUMN, NAMES, as_values, by_name

EXPECTED = [
    {
        "age": "adult",
        "rectal_temp": 38.5,
        "pulse": 88,
        "mucous_membrane": "pale_cyanotic",
        "capillary_refill_time": "more_3_sec",
        "total_protein": 6.5,
    },
    {
        "age": "young",
        "pulse": 110,
        "mucous_membrane": "normal_pink",
        "capillary_refill_time": "less_3_sec",
    },
]
RECORDS = [dict(zip(CLINIC[0], row, strict=True)) for row in CLINIC[1:]]


def parquet(records):
    pq.write_table(pa.Table.from_pylist(records), file := io.BytesIO())
    return file.getvalue()


FORMS = {
    "plain": text(),
    "tabs": text(delimiter="\t"),
    "semicolons and decimal commas": text(delimiter=";").replace(".", ","),
    "spaces and quotes": text([[f'"{cell}"' for cell in row] for row in CLINIC], "  "),
    "a space after commas": text(delimiter=", ").replace("cast", '"cast, sweating"'),
    "Windows line ends": text(end="\r\n"),
    "old Mac line ends": text(end="\r"),
    "no last line end": text().rstrip(),
    "a byte-order mark": text().encode("utf-8-sig"),
    "UTF-16": text(delimiter="\t", end="\r\n").encode("utf-16"),
    "Windows-1252": text().encode("cp1252"),
    "a title": "Colic cases, 2026\n\n" + text(),
    "empty rows and columns": text([["", *row, ""] for row in CLINIC], end="\n\n,,,\n  \n"),
    "an index": text([[str(i - 1) if i else "", *row] for i, row in enumerate(CLINIC)]),
    "quoted line breaks": text().replace("cast", '"cast,\nsweating"'),
    "a note that names findings": text().replace("cast", "no " + " ".join(NAMES) + ";".join(NAMES)),
    "a quote inside a cell": text().replace("cast", '5" wound'),
    "reversed columns": text([row[::-1] for row in CLINIC]),
    "whole numbers with a point": text().replace(",88,", ",88.0,"),
    "units beside numbers": text().replace(",88,", ",88 bpm,"),
    "a row of units": text(
        [
            [h.partition(" (")[0] for h in CLINIC[0]],
            ["", "", "years", "-", "", "", "s", "", "", ""],
            *CLINIC[1:],
        ]
    ),
    "a row of units and hints": text(
        [CLINIC[0], ["no.", "", "years", "bpm", "", "", "", "", "lived/died", ""], *CLINIC[1:]]
    ),
    "a header of two rows": text(
        [[*CLINIC[0][:3], "Vitals", *[""] * 6], ["", "", "", *CLINIC[0][3:]], *CLINIC[1:]]
    ),
    "a header of two rows, most in the first": text(
        [[*CLINIC[0][:3], "Vitals", "", *CLINIC[0][5:]], ["", "", "", *CLINIC[0][3:5]], *CLINIC[1:]]
    ),
    "a legend": "HR,heart rate\nMM,membranes\n\n" + text(),
    "labels among measurements": text().replace("0.3", "foal").replace("1.5", "<2"),
    "upper case": text().upper(),
    "a workbook": workbook(CLINIC),
    "a workbook with a cover sheet": workbook([["Read me"]], [["Cases"], [], *CLINIC]),
    "a workbook with a remark beside the table": workbook([*CLINIC[:2], [*CLINIC[2], "", "ask"]]),
    "Parquet": parquet(RECORDS),
    "typed Parquet": parquet(EXPECTED),
    "JSON": json.dumps(RECORDS, indent=1),
    "a JSON request": json.dumps({"instances": EXPECTED}),
    "JSON Lines with old Mac line ends": "\r".join(map(json.dumps, EXPECTED)),
    "JSON Lines": "\n".join(map(json.dumps, EXPECTED)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_sheet_reads_the_same(form):
    values, faults = read(FORMS[form])
    assert (list(map(by_name, values)), faults) == (EXPECTED, [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Zoë", "Ærø", "Núñez", "Façade €", "L’Étoile"])  # noqa: RUF001
@pytest.mark.parametrize("rows_before", [0, 20_000])
def test_text_survives_its_encoding(encoding, name, rows_before):
    content = "pulse,horse\n" + "60,Max\n" * rows_before + f"70,{name}"
    *_, last = opened(content.encode(encoding))
    assert last.rows.columns[1][-1].as_py() == name


@pytest.mark.parametrize(
    ("content", "finding", "value"),
    [
        ("Temp\n38,5\n", "rectal_temp", 38.5),
        ("Heart rate\n60\n", "pulse", 60),
        ("Pain\nsevere pain\n", "pain", 4),
        ("temp_f\n100.4\n", "rectal_temp", 38),
        ("Age (months)\n5\n", "age", 2),
        ("Age (weeks)\n12\n", "age", 2),
        ("CRT\n≥3\n", "capillary_refill_time", 2),
        ("Reflux (L)\nNone\n", "nasogastric_reflux", 1),
        ("HR,Reflux pH\n60,None\n", "nasogastric_reflux_ph", np.nan),
        ("Blood,Peritoneal fluid,\nTP,Appearance,TP\n7,clear,2\n", "abdomo_protein", 2),
        (
            workbook(
                [["Age (years)"], [3]],
                change=lambda s: setattr(s["A2"], "number_format", '0" months"_)'),
            ),
            "age",
            2,
        ),
        ("Pain,Reflux\nNone,None\n", "pain", 1),
        ("Reflux (mL)\n500\n", "nasogastric_reflux", 3),
        ("Peritoneal protein (g/L)\n12\n", "abdomo_protein", 1.2),
        ("pulse,reflux\n60,None\n", "nasogastric_reflux", 1),
        ("pulse,reflux,pain\n60,None,None\n", "nasogastric_reflux", np.nan),
        (
            workbook(
                [["PCV (%)"], [0.45]], change=lambda s: setattr(s["A2"], "number_format", "0%")
            ),
            "packed_cell_volume",
            45,
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_headings_and_cells_are_read_as_people_write_them(content, finding, value):
    values, faults = read(content)
    np.testing.assert_equal(values[:, COLUMN[finding]], [value])
    assert not faults


@pytest.mark.parametrize("note", ["CRT ≥3", "✓", "HR ↑", "½ dose", "µg", "→→→"])
def test_utf_8_is_never_taken_for_another_encoding(note):
    (rows,) = opened(f"Name,HR,Notes\nBob,88,{note}")
    assert rows.rows.columns[2][0].as_py() == note


def test_every_label_stands_for_itself_among_measurements():
    for finding, measure in COLIC.measures.items():
        values, _ = read("\n".join([measure.field.name, *finding.labels]))
        assert [by_name(row)[finding.name] for row in values] == finding.labels


def test_an_assigned_column_keeps_the_unit_in_its_heading():
    values, _ = read("HR,Horse age in months\n60,3\n", column=["Horse age in months=age_years"])
    assert by_name(values[0])["age"] == "young"


def test_a_name_is_the_id_only_where_there_is_no_other():
    assert opened("Horse,HR\nBella,60\n").interpretation.id == 0
    assert opened("Horse,Case,HR\nBella,7,60\n").interpretation.id == 1


def test_numbers_that_never_repeat_are_read_like_any_others():
    pulses = np.random.default_rng(0).uniform(30, 120, 2000)
    cells = [*map(str, pulses), "6e1", "NA", "sixty"]
    values, faults = read("age,pulse\n" + "".join(f"adult,{cell}\n" for cell in cells))
    np.testing.assert_equal(values[:, COLUMN["pulse"]], [*pulses, 60, np.nan, np.nan])
    assert [fault[:24] for fault in faults] == ['row 2004, column "pulse"']


def test_rows_keep_their_order_and_numbers_across_blocks():
    note = '"' + "a long note\n" * 40 + '"'
    rows = [f"{30 + i % 200},{note}" + ",," * (i % 7 == 0) for i in range(10_000)]
    values, faults = read("pulse,notes\n" + "\n".join([*rows, "999,"]))
    assert values[:-1, COLUMN["pulse"]].tolist() == [30 + i % 200 for i in range(10_000)]
    assert [fault[:10] for fault in faults] == ["row 10002,"]


def test_the_answer_lists_what_was_and_was_not_read():
    table = opened("Heart beats,HR,Vet\n60,61,A\n", column=["heart beats=pulse"], ignore=["hr"])
    assert table.interpretation.columns().read == {"Heart beats": "pulse"}
    assert table.interpretation.columns().not_read == ["HR", "Vet"]


def test_a_lone_column_can_be_assigned():
    assert by_name(read("Heart beats\n60\n", column=["Heart beats=pulse"])[0][0]) == {"pulse": 60}


def public_rows(layout, count):
    rows = [list(map(str, as_values(row)[:21])) for row in bundled_cases().values[:count]]
    if layout == "textbook":
        return [[*row, "1"] for row in rows]
    rows = [["?" if cell == "0" else cell for cell in row] for row in rows]
    return [[*row[:2], "530101", *row[2:], "1", "2", "00000", "0", "0", "2"] for row in rows]


@pytest.mark.parametrize("layout", ["textbook", "uci"])
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: text(rows, " "),
        lambda rows: text(rows, "   ", end=" \r\n"),
        lambda rows: text(rows, ";").replace(".", ","),
        lambda rows: text(rows).replace("?", ""),
        lambda rows: "Colic\n\n" + text([[*row, ""] for row in rows]),
        lambda rows: text([[str(i), *row] for i, row in enumerate(rows)]),
        lambda rows: text([list(map(str, range(len(rows[0])))), *rows]),
        lambda rows: text([[f'"{" ".join(row)}"'] for row in rows]),
        lambda rows: text(rows, " ", end=",\n"),
        workbook,
        json.dumps,
    ],
)
@pytest.mark.parametrize("count", [1, 30])
def test_the_public_layouts_need_no_option(layout, save, count):
    cases = cases_of(save(public_rows(layout, count)))
    np.testing.assert_equal(cases.values, bundled_cases().values[:count])
    assert cases.lived.all()


@pytest.mark.parametrize("layout", ["textbook", "uci"])
def test_a_bad_first_row_of_a_public_layout_is_named_not_dropped(layout):
    rows = public_rows(layout, 10)
    rows[0][4:8] = ["#DIV/0!"] * 4
    values, faults = read(text(rows))
    assert len(values) == 10
    assert [fault[:6] for fault in faults] == ["row 1,"]


@pytest.mark.parametrize(
    ("name", "split", "rows"),
    [
        ("uci-train.data", "train", 300),
        ("uci-test.data", "test", 68),
        ("uci-comma.csv", "train", 300),
        ("uci-with-header.data", "train", 300),
        ("book-train.txt", "train", 299),
        ("book-test.txt", "test", 67),
        ("kaggle.csv", "train", 299),
    ],
)
def test_each_public_file_gives_the_bundled_probabilities(samples, version, name, split, rows):
    content, bundled = (samples / "colic" / name).read_bytes(), bundled_cases(split)
    values, faults = read(content)
    assert (len(values), faults) == (rows, [])
    cases, score = cases_of(content), version.predictor.score
    np.testing.assert_equal(score(cases.values).survival, score(bundled.values).survival)
    np.testing.assert_equal(cases.lived, bundled.lived)


def test_the_playground_file_has_four_labels_from_other_findings(samples):
    values, faults = read((samples / "colic" / "kaggle-playground.csv").read_bytes())
    assert len(values) == 1235
    assert [fault.partition(",")[0] for fault in faults] == [
        "row 69",
        "row 257",
        "row 678",
        "row 1189",
    ]
    assert np.isnan(values[:, COLUMN["nasogastric_tube"]]).sum() == 80


def test_a_filled_in_template_is_read_whole():
    book = openpyxl.load_workbook(io.BytesIO(templates.workbook_template(COLIC)))
    lists = {rule.formula1 for rule in book.active.data_validations.dataValidation} - {None}
    offered = [
        [cell.value for (cell,) in book["Levels"][cells.partition("!")[2]]] for cells in lists
    ]
    assert ["normal", "warm", "cool", "cold"] in offered
    book.active.append([EXPECTED[0].get(heading) for heading in templates.headings_of(COLIC)])
    book.save(file := io.BytesIO())
    assert by_name(read(file.getvalue())[0][0]) == EXPECTED[0]
    assert opened(file.getvalue()).interpretation.columns().not_read == []
    assert set(NAMES) < set(templates.csv_template(COLIC).decode().split(","))
