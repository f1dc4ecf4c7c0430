"""The public cases that ship with Colicast. NOTICE.md has the credit and the licence."""

import csv
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.cases import Cases, patient_mark
from colicast_data.findings import FIELDS, POSITIONAL
from colicast_data.outcomes import OUTCOME, SURGICAL_LESION
from colicast_data.records import check

Split = Literal["all", "train", "test"]
_SHARE_THAT_COUNTS = 0.1


@cache
def bundled_cases(split: Split = "all") -> Cases:
    rows = _rows(split)
    return Cases.labelled(
        check(_entries(rows)).values,
        np.array([OUTCOME.read(row["outcome"]) for row in rows]),
        np.array([SURGICAL_LESION.read(row["surgical_lesion"]) for row in rows]),
        [patient_mark(row["hospital_number"]) for row in rows],
    )


def published_values(split: Split) -> Floats:
    """Return the same cases' 21 numbers as published: in mixed units, with 9 for a foal."""
    return _entries([row for row in _rows(split) if row["outcome"] != "?"])[:, :POSITIONAL]


def are_public(cases: Cases) -> bool:
    """Say whether a tenth of the rows or more equal a bundled row in every finding."""
    return _shared_rows(cases, "all") >= _SHARE_THAT_COUNTS * len(cases)


def splits_among(cases: Cases) -> list[str]:
    """Name the bundled splits that overlap these cases by a tenth of either."""
    splits: tuple[Split, ...] = ("train", "test")
    return [
        split
        for split in splits
        if _shared_rows(cases, split)
        >= _SHARE_THAT_COUNTS * min(len(cases), len(bundled_cases(split)))
    ]


def _shared_rows(cases: Cases, split: Split) -> int:
    return int(np.isin(cases.fingerprints(), bundled_cases(split).fingerprints()).sum())


def _rows(split: Split) -> list[dict[str, str]]:
    lines = (files(__name__) / "horse-colic.csv").read_text("utf-8").splitlines()
    return [row for row in csv.DictReader(lines) if split in ("all", row["split"])]


def _entries(rows: list[dict[str, str]]) -> Floats:
    cells = [[row.get(field.name, "?").replace("?", "nan") for field in FIELDS] for row in rows]
    return np.array(cells, dtype=np.float64)
