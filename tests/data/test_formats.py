"""Telling formats apart, and reading text and Parquet as columns of text."""

import io
import subprocess
import sys
from datetime import UTC, date, datetime, time
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from colicast_data.formats.opening import grids_of
from colicast_data.formats.sniffing import format_of
from colicast_data.limits import UNLIMITED
from colicast_data.problems import BadInputError


def grid_from(content, limits=UNLIMITED):
    return grids_of(io.BytesIO(content), limits, {"HR": "HR", "PCV": "PCV"}.get)[0]


def rows_of(content):
    grid = grid_from(content)
    blocks = grid.blocks(len(grid.head[0]))
    columns = ([column.to_pylist() for column in block.columns] for block in blocks)
    return [list(row) for block in columns for row in zip(*block, strict=True)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("start", "expected"),
    [
        *((s, "json") for s in ('{"a', "{}", "[]", "[" * 10_000, " \n[1, 2]", "[1]", "{a: 1}")),
        *((s, "json") for s in ("[1,2]\n[3,4]", '["a"]', "[null,", "```json\n{", "[")),
        *((s, "delimited") for s in ("[Case],HR", "{Case},HR", "[2026] cases\nHR", "[HR]\n88")),
        *((s, "delimited") for s in ("", "HR", "# cases\nHR,PCV", "[Age, years]\tHR")),
    ],
    ids=lambda value: value[:20],
)
def test_json_is_told_from_a_table_by_its_start(start, expected, encoding):
    assert format_of(start.encode(encoding)) == expected


@pytest.mark.parametrize(
    ("start", "name"),
    [(b"%PDF-1.7", "PDF"), (b"\x89PNG", "picture"), (b"\x1f\x8b", "gzip"), (b"<html>", "web page")],
)
def test_what_is_no_table_is_named(start, name):
    with pytest.raises(BadInputError, match=name):
        format_of(start)


def test_the_sniffer_loads_no_large_library():
    code = "import sys, colicast_data.formats.sniffing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pyarrow", "openpyxl", "chardet"} & set(loaded)


@pytest.mark.parametrize("shift", range(3))
def test_a_character_cut_by_the_end_of_the_sample_is_still_utf_8(shift):
    note = "€" * 1000
    rows = rows_of(("HR," + "x" * shift + "\r" + f"88,{note}\r" * 3000).encode())
    assert rows[1:] == [["88", note]] * 3000


def test_utf_8_may_first_show_itself_after_the_sample():
    start = b"HR,Note\n" + (b"88," + b"x" * 3000 + b"\n") * 3000
    assert rows_of(start + "60,Zoë".encode())[-1] == ["60", "Zoë"]
    with pytest.raises(BadInputError, match="Save it again as UTF-8"):
        rows_of(start + "60,Zoë\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("column", "text"),
    [
        (pa.array([UUID(int=2**127).bytes], pa.uuid()), "80000000-0000-0000-0000-000000000000"),
        (pa.array([b"\x80\xff"], pa.binary(2)), "80ff"),
        (pa.array([b"Max"]), "Max"),
        (pa.array([b"\xff"]).view(pa.string()), "#VALUE!"),
        (pa.array([{"seen": 17 * 10**17}], pa.struct({"seen": pa.timestamp("us")})), "#VALUE!"),
        (pa.array([[1, 2]]), "[1, 2]"),
        (pa.array([1234567890123456.0]), "1234567890123456"),
        (pa.array([1e300]), "1e+300"),
        (pa.array([38.1], pa.float32()), "38.1"),
        (pa.array([date(2026, 3, 4)]), "2026-03-04"),
        (pa.array([datetime(2026, 3, 4, 14, 30)]), "2026-03-04 14:30:00"),
        (pa.array([datetime(2026, 3, 4, 14, 30, tzinfo=UTC)]), "2026-03-04 14:30:00Z"),
        (pa.array([time(14, 30)]), "14:30:00"),
        (pa.array(["mild"]).dictionary_encode(), "mild"),
        (pa.nulls(1), ""),
    ],
    ids=lambda value: str(getattr(value, "type", "")),
)
def test_a_parquet_column_of_any_type_is_text(column, text):
    pq.write_table(pa.table({"other": column, "HR": [88]}), file := io.BytesIO())
    assert rows_of(file.getvalue()) == [[text, "88"]]


def test_a_time_in_an_unknown_zone_does_not_refuse_the_file():
    times = pa.array([0, 17 * 10**17], pa.timestamp("us", "Nowhere/Land"))
    pq.write_table(pa.table({"seen": times, "HR": [88, 60]}), file := io.BytesIO())
    assert [row[1] for row in rows_of(file.getvalue())] == ["88", "60"]
