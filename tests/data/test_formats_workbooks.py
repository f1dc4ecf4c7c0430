"""A workbook's cell is read as what it shows."""

import io
import shutil
import subprocess
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from colicast_data.codebook.templates import workbook_template
from colicast_data.colic.findings import COLIC
from colicast_data.formats.opening import grids_of
from colicast_data.limits import UNLIMITED, Limits
from colicast_data.problems import BadInputError, TooLargeError
from tests.data.test_formats import grid_from, rows_of

SHOWN = [
    (3, r"0\ \m\o\n\t\h\s", "3 months"),
    (3, r'0" months"\ ', "3 months"),
    (3, '0" months"_)', "3 months"),
    (3, 'General" months"', "3 months"),
    (3, '"months: "0', "months: 3"),
    (1, '[=1]0" year";0" months"', "1 year"),
    (3, '[=1]0" year";0" months"', "3 months"),
    (9, '[Red][<2]0" foal";[<20]0" years";0', "9 years"),
    (3, '0" a;b"', "3 a;b"),
    (0, '0" L";-0" L";"none"', "none"),
    (-2, '0" L";-0" mL"', "-2 mL"),
    (1500, '0.0," L"', "1.5 L"),
    (3650, "#,##0", "3650"),
    (38.46, "0.0", "38.46"),
    (-2, "0;(0)", "-2"),
    (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "0"),
    (5, ";;;", "5"),
    (0.45, "0%", "45%"),
    (0.07, "0.0%", "7%"),
    (45, r"0\%", "45%"),
    (731, "00000", "00731"),
    (260731, r'"C"00\-0000', "C26-0731"),
    (1.5, "# ?/?", "1.5"),
    (12, "0.00E+00", "12"),
    (1234567890123450, "General", "1234567890123450"),
    (0.1 + 0.2, "General", "0.3"),
    (date(2026, 3, 4), "dd/mm/yy", "2026-03-04"),
    (datetime(2026, 3, 4, 14, 30), "m/d/yy h:mm", "2026-03-04 14:30:00"),
    (time(14, 30), "h:mm AM/PM", "14:30:00"),
    (timedelta(hours=26), "[h]:mm", "26:00:00"),
    ("#DIV/0!", "General", "#DIV/0!"),
]


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    """Open a file in LibreOffice, and return what it saves under another ending."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice (soffice) is not installed")
    folder = tmp_path_factory.mktemp("libreoffice")

    def saved(content, ending):
        (source := folder / "in.xlsx").write_bytes(content)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", "out"]
        subprocess.run([*command, source], cwd=folder, check=True, capture_output=True, timeout=120)
        return (folder / "out" / f"in.{ending}").read_bytes()

    return saved


def book_of(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(content, *changes):
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name, part in parts.items():
            copy.writestr(name, part)
    return file.getvalue()


def by_xlsxwriter(fill):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


@pytest.fixture(scope="module", params=["as written", "xlsx", "xls", "ods"])
def awkward(request):
    """One sheet with every trap, as openpyxl writes it and as LibreOffice saves it."""
    footnote = CellRichText("1", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    rows = [["Horse", "Vitals"], ["A", footnote, 100], [None, 2, 110], [], ["B", "a  b\nc", 60]]

    def change(sheet):
        sheet.merge_cells("B1:C1")
        sheet.merge_cells("A2:A4")
        sheet.row_dimensions[5].hidden = True
        for number, (value, number_format, _) in enumerate(SHOWN, 6):
            sheet.cell(number, 1, value).number_format = number_format
        sheet.parent.create_sheet("Private").sheet_state = "hidden"

    content = book_of(rows, change)
    if request.param == "as written":
        return content
    return request.getfixturevalue("libreoffice")(content, request.param)


def test_a_number_keeps_what_its_format_adds(awkward):
    assert [row[0] for row in grid_from(awkward).head[5:]] == [text for *_, text in SHOWN]


def test_a_merged_cell_counts_in_its_first_column_of_each_filled_row(awkward):
    head = grid_from(awkward).head
    assert [row[0] for row in head[:5]] == ["Horse", "A", "A", "", "B"]
    assert head[0] == ["Horse", "Vitals", ""]


def test_a_footnote_mark_never_joins_its_number(awkward):
    assert [row[1] for row in grid_from(awkward).head[1:5]] == ["1¹", "2", "", "a  b\nc"]


def test_hidden_rows_are_marked_and_hidden_sheets_left_out(awkward):
    (grid,) = grids_of(io.BytesIO(awkward), UNLIMITED, lambda _: None)
    (block,) = grid.blocks(3)
    assert block.where(block.hidden).numbers.tolist() == [5]
    assert grid.ending == ".xlsx"


def test_what_a_merge_covers_is_not_read():
    content = book_of([["foal", "old", 100], ["adult", "older", 110], ["adult", None, 60]])
    merge = b'</sheetData><mergeCells><mergeCell ref="A1:B2"/></mergeCells>'
    assert rows_of(edited(content, (b"</sheetData>", merge))) == [
        ["foal", "", "100"],
        ["foal", "", "110"],
        ["adult", "", "60"],
    ]


def test_a_formula_that_was_never_calculated_is_given_as_the_formula():
    def fill(_, sheet):
        sheet.write_row(0, 0, [0, "=A1+1"])
        sheet.write_formula(0, 2, "=A1+14", value=14)
        sheet.write_array_formula("D1:D2", "{=A1:A2*2}")
        sheet.write(1, 0, 5)

    assert rows_of(by_xlsxwriter(fill)) == [
        ["0", "=A1+1", "14", "=A1:A2*2"],
        ["5", "", "", "=A1:A2*2"],
    ]
    assert rows_of(book_of([[1, "=A1+1"]])) == [["1", "=A1+1"]]


def test_a_calculated_zero_or_blank_is_a_result(libreoffice):
    content = libreoffice(book_of([[1, "=A1-1", '=IF(A1=1,"",2)', "=A1/0"]]), "xlsx")
    assert rows_of(content) == [["1", "0", "", "#DIV/0!"]]


def test_line_breaks_come_back_unescaped():
    texts = ["a\r\nb", "_x0041_"]
    assert rows_of(by_xlsxwriter(lambda _, sheet: sheet.write_row(0, 0, texts))) == [texts]


def test_strict_open_xml_is_read():
    strict = [
        (b"schemas.openxmlformats.org/%s/2006/" % name, b"purl.oclc.org/ooxml/%s/" % name)
        for name in (b"spreadsheetml", b"officeDocument")
    ]
    assert rows_of(edited(book_of([["HR"], [88]]), *strict)) == [["HR"], ["88"]]


def test_a_missing_style_does_no_harm():
    content = edited(book_of([["HR"], [88]]), (b'r="A2"', b'r="A2" s="7"'))
    assert rows_of(content) == [["HR"], ["88"]]


def test_a_long_number_in_exponent_form_is_written_out():
    content = edited(book_of([[88]]), (b"<v>88<", b"<v>1.23456789012346E+15<"))
    assert rows_of(content) == [["1234567890123460"]]


def test_a_workbook_that_cannot_be_read_gets_the_way_out():
    far_row = edited(book_of([[88]]), (b'<row r="1"', b'<row r="99999999999"'))
    for content in (b"\xd0\xcf\x11\xe0" + bytes(2000), book_of([[88]])[:-200], far_row):
        with pytest.raises(BadInputError, match=r"Save it again as \.xlsx or CSV"):
            rows_of(content)


def test_the_repeats_of_an_ods_file_count_towards_the_limit(libreoffice):
    repeated = (b"<table:table-row ", b'<table:table-row table:number-rows-repeated="900000" ')
    content = edited(libreoffice(book_of([["HR", "PCV"]]), "ods"), repeated)
    with pytest.raises(TooLargeError):
        grid_from(content, Limits(size=2**20))


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_template_that_libreoffice_saved_reads_as_it_was_filled_in(libreoffice, ending):
    book = openpyxl.load_workbook(io.BytesIO(workbook_template(COLIC)))
    headings = [cell.value for cell in book.active[1]]
    typed = {"id": "00731", "rectal_temp": 38.5, "pulse": "=22*4", "outcome": "lived"}
    book.active.append([typed.get(heading) for heading in headings])
    book.save(file := io.BytesIO())
    header, row, *rest = rows_of(libreoffice(file.getvalue(), ending))
    assert header == headings
    filled = {heading: cell for heading, cell in zip(header, row, strict=True) if cell}
    assert filled == typed | {"rectal_temp": "38.5", "pulse": "88"}
    assert not any(map(any, rest))


def test_an_xls_file_whose_sectors_form_a_loop_is_refused(libreoffice):
    content = bytearray(libreoffice(book_of([["HR"], [88]]), "xls"))
    # The header says where the table of small sectors is. Make the first its own successor.
    table = 512 * (1 + int.from_bytes(content[60:64], "little"))
    content[table : table + 4] = bytes(4)
    with pytest.raises(BadInputError, match="damaged"):
        rows_of(bytes(content))
