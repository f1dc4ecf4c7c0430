"""Make and read small tables."""

import io

import numpy as np
import openpyxl

from colicast_data.colic.findings import COLIC
from colicast_data.limits import UNLIMITED
from colicast_data.reading.cases.labelled import read_cases
from colicast_data.reading.options import CaseOptions
from colicast_data.reading.sources.opening import File
from colicast_model.operations.options import PredictOptions
from colicast_model.operations.predict import predict
from colicast_model.version import bundled_model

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


def file_of(content):
    return File(io.BytesIO(content.encode() if isinstance(content, str) else content))


def opened(content, limits=UNLIMITED, **options):
    return predict(bundled_model(), file_of(content), PredictOptions(**options), limits)


def read(content, **options):
    """Return the table's values, and the message of every bad row."""
    predictions = opened(content, **options)
    blocks = list(predictions)
    faults = [error for block in blocks for error in predictions.errors(block).values()]
    return np.concatenate([block.records.values for block in blocks]), faults


def labelled(*contents, **options):
    files = list(map(file_of, contents))
    return read_cases(files, COLIC, CaseOptions(**options), UNLIMITED, frozenset())


def cases_of(content, **options):
    return labelled(content, **options).cases
