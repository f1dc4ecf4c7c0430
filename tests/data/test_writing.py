import codecs
import csv
import errno
import io
import os
import subprocess
import sys
import tempfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colicast_data.formats.writing import WRITERS, writer_like
from colicast_data.problems import BadInputError
from tests.data.test_formats import grid_from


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


@pytest.mark.parametrize("text", ["1234567890123456", "<r><t>a</t></r>", "<r>&</r>", "١٢"])
def test_a_workbook_changes_no_text(text):
    assert openpyxl.load_workbook(written(".xlsx", [text])).active["A2"].value == text


def test_a_workbook_is_laid_out_for_reading():
    blocks = [[pa.array(["a note of some length", "x" * 500]), pa.array([0.123456789, None])]]
    WRITERS[".xlsx"](file := io.BytesIO(), ["Note", "survival_probability"], blocks)
    sheet = openpyxl.load_workbook(file).active
    assert (sheet["B1"].font.b, sheet["A2"].font.b) == (True, False)
    assert (sheet["B2"].value, sheet["B2"].number_format) == (0.123456789, "0.000")
    assert 20 < sheet.column_dimensions["B"].width < sheet.column_dimensions["A"].width < 60


def test_a_cell_too_long_for_a_workbook_is_named_and_no_rows_are_left(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(BadInputError, match=r'row 3, column "text".*32,767'):
        written(".xlsx", ["short", "x" * 40_000])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", WRITERS)
def test_a_full_disk_is_an_os_error_and_no_rows_are_left(ending, tmp_path):
    code = f"""
import resource, pyarrow as pa
from colicast_data.formats.writing import WRITERS
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
for rows in (500, 50_000):
    try:
        with open("out", "wb") as file:
            WRITERS["{ending}"](file, ["id"], [[pa.array([f"horse {{i}}" for i in range(rows)])]])
    except OSError as error:
        print(error.errno)
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    ended = subprocess.run(
        [sys.executable, "-Bc", code], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert (ended.stdout.split(), ended.stderr) == ([str(errno.EFBIG)] * 2, "")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(
    ("delimiter", "line"),
    [(",", "Zoë,3.5,0.25"), (" ", "Zoë,3.5,0.25"), ("\t", "Zoë\t3.5\t0.25"), (";", "Zoë;3.5;0,25")],
)
def test_a_download_has_the_delimiter_that_came_in_and_three_decimals(delimiter, line):
    write = writer_like(grid_from(f"HR{delimiter}PCV\n88{delimiter}55\n".encode()))
    write(
        file := io.BytesIO(), list("abp"), [[pa.array([cell]) for cell in ("Zoë", "3.5", 0.25004)]]
    )
    assert file.getvalue().startswith(codecs.BOM_UTF8)
    assert file.getvalue().decode().splitlines()[1] == line
