"""The public cases that ship with Colicast. NOTICE.md has the credit and the licence."""

import csv
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.colic.findings import COLIC
from colicast_data.formats.json_documents import Document
from colicast_data.limits import UNLIMITED
from colicast_data.reading.cases.cases import Cases, public_fingerprints
from colicast_data.reading.cases.labelled import Labelled, read_cases
from colicast_data.reading.options import CaseOptions

Split = Literal["all", "train", "test"]
_SHARE_THAT_COUNTS = 0.1


@cache
def bundled(split: Split = "all") -> Labelled:
    horses = [{key: cell for key, cell in row.items() if key != "split"} for row in _rows(split)]
    return read_cases([Document(horses, ())], COLIC, CaseOptions(codes=True), UNLIMITED)


def bundled_cases(split: Split = "all") -> Cases:
    return bundled(split).cases


def published_values(split: Split) -> Floats:
    """Return the same cases' 21 numbers as published: in mixed units, with 9 for a foal."""
    rows = [row for row in _rows(split) if row["outcome"] != "?"]
    cells = [[row[name].replace("?", "nan") for name in COLIC.names[:POSITIONAL]] for row in rows]
    return np.array(cells, dtype=np.float64)


def are_public(cases: Cases) -> bool:
    """Say whether a tenth of the rows or more equal a bundled row in every finding."""
    return _shared_rows(cases, "all") >= _SHARE_THAT_COUNTS * len(cases)


def splits_among(cases: Cases) -> list[str]:
    """Name the bundled splits that overlap these cases by a tenth of either."""
    splits: tuple[Split, ...] = ("train", "test")
    smaller = {split: min(len(cases), len(bundled_cases(split))) for split in splits}
    return [s for s in splits if _shared_rows(cases, s) >= _SHARE_THAT_COUNTS * smaller[s]]


def _shared_rows(cases: Cases, split: Split) -> int:
    ours, theirs = (public_fingerprints(some.values) for some in (cases, bundled_cases(split)))
    return int(np.isin(ours, theirs).sum())


def _rows(split: Split) -> list[dict[str, str]]:
    lines = (files(__package__) / "horse-colic.csv").read_text("utf-8").splitlines()
    return [row for row in csv.DictReader(lines) if split in ("all", row["split"])]
