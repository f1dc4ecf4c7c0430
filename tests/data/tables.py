"""Make and read small tables."""

import io

import numpy as np
import openpyxl

from colicast_data.files.table import Table
from colicast_data.limits import UNLIMITED
from colicast_data.reading_options import ReadingOptions

CLINIC = [
    [
        "Case",
        "Horse",
        "Age (years)",
        "HR",
        "Temp (°C)",
        "MM",
        "CRT (s)",
        "TP (g/L)",
        "Outcome",
        "Notes",
    ],
    ["00731", "Zoë", "9", "88", "38.5", "pale cyanotic", "3.5", "65", "PTS", "cast"],
    ["00732", "Max", "0.3", "110", "", "Normal Pink", "1.5", "n/a", "discharged", ""],
]


def text(rows=CLINIC, delimiter=",", end="\n"):
    return "".join(delimiter.join(row) + end for row in rows)


def workbook(*sheets, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def opened(content, limits=UNLIMITED, labelled=False, **options):
    content = content.encode() if isinstance(content, str) else content
    return Table(io.BytesIO(content), ReadingOptions(**options), limits, labelled=labelled)


def read(content, **options):
    """Return the table's values, and the message of every fault."""
    table = opened(content, **options)
    blocks = list(table)
    faults = [
        problem.msg
        for rows in blocks
        for row in np.flatnonzero(rows.faulty)
        for problem in table.problems(rows, row)
    ]
    return np.concatenate([rows.records.values for rows in blocks]), faults
