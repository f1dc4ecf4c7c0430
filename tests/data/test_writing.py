import csv
import io

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colicast_data.formats.writing import WRITERS


def written(ending, texts, heading="text"):
    blocks = [[pa.array([text]), pa.array([0.25])] for text in texts]
    WRITERS[ending](file := io.BytesIO(), [heading, "p"], blocks)
    file.seek(0)
    return file


def csv_cells(texts, heading="text"):
    content = written(".csv", texts, heading).read().decode()
    return [row[0] for row in csv.reader(io.StringIO(content, newline=""))]


@given(
    st.lists(
        st.text().filter(lambda text: not set(text[:99]) & set("=+-@") and text[:1] not in "\t\r"),
        min_size=1,
    )
)
def test_any_text_comes_back_from_csv_unchanged(texts):
    assert csv_cells(texts)[1:] == texts


@pytest.mark.parametrize(
    "text", ["=1+1", "@SUM(A1)", "+cmd|' /C calc'!A0", "-2+3", " =A1", "\t=A1", "=\nA1"]
)
def test_a_formula_is_neutralised_in_cells_and_headings(text):
    assert csv_cells([text], heading=text) == [f"'{text}"] * 2


@pytest.mark.parametrize("text", ["-1", "+2,5", "-1e-3", "-", "2026-03-04", "a=b", "00731"])
def test_what_is_no_formula_is_left_alone(text):
    assert csv_cells([text])[1] == text


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    sheet = openpyxl.load_workbook(written(".xlsx", ["=1+1", "00731", "38.5", "38.50"])).active
    cells = [(row[0].value, row[0].data_type) for row in sheet.iter_rows(min_row=2)]
    assert cells == [("=1+1", "s"), ("00731", "s"), (38.5, "n"), ("38.50", "s")]


@pytest.mark.parametrize(
    ("ending", "read"),
    [
        (".parquet", pd.read_parquet),
        (".json", lambda file: pd.read_json(file, dtype=False)),
        (".jsonl", lambda file: pd.read_json(file, dtype=False, lines=True)),
        (".tsv", lambda file: pd.read_csv(file, sep="\t", dtype={"text": str})),
    ],
)
def test_other_programs_read_each_format(ending, read):
    frame = read(written(ending, ["00731", "Zoë"]))
    assert frame.to_dict("list") == {"text": ["00731", "Zoë"], "p": [0.25, 0.25]}
