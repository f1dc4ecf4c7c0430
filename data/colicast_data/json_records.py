"""Turn the horses of a JSON request into a table of records, or into labelled cases."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import nan

import numpy as np

from colicast_data import cells
from colicast_data.arrays import Floats, Mask
from colicast_data.cases import Cases, patient_mark
from colicast_data.findings import COLUMN, FIELDS, POSITIONAL, Field, Graded
from colicast_data.json_requests import JsonRequest, Place, problem_at
from colicast_data.outcomes import OUTCOME, SURGICAL_LESION, Label
from colicast_data.problems import BadInputError, Problem
from colicast_data.records import Records, blank_entries, check, positional_entries
from colicast_data.schema import Horse, Instance

# For each field: its column, and for a graded one the code of each label as it is declared.
_SLOTS = {
    field.name: (
        column,
        {label: code for code, label in enumerate(field.labels, 1)}
        if isinstance(field, Graded)
        else None,
    )
    for column, field in enumerate(FIELDS)
}


def to_records(request: JsonRequest, codes: bool) -> Records:
    records = check(_entries(request, codes))
    if records.faulty.any():
        raise BadInputError(_problems(request, records, records.faulty, codes))
    return records


def to_cases(request: JsonRequest, codes: bool) -> Cases:
    named = [horse if isinstance(horse, dict) else {} for horse in request.horses]
    lived = _labels(request, named, "outcome", OUTCOME)
    if request.labels is not None:
        lived = _with_parallel_labels(lived, request.labels)
    if np.isnan(lived).all():
        cause = 'no horse has an outcome. Give each an "outcome", or add a list of "labels".'
        raise BadInputError([problem_at((), cause)])
    records = check(_entries(request, codes))
    if (faulty := records.faulty & ~np.isnan(lived)).any():
        raise BadInputError(_problems(request, records, faulty, codes))
    return Cases.labelled(
        records.values,
        lived,
        _labels(request, named, "surgical_lesion", SURGICAL_LESION),
        [patient_mark(horse.get("hospital_number")) for horse in named],
    )


def _entries(request: JsonRequest, codes: bool) -> Floats:
    listed, named, named_rows = [], [], []
    for row, horse in enumerate(request.horses):
        if isinstance(horse, list):
            listed.append(horse)
        elif "features" not in horse:
            named.append(_named_entries(horse, codes))
            named_rows.append(row)
        elif horse.keys().isdisjoint(_SLOTS):
            listed.append(horse["features"])
        else:
            cause = 'give "features" or findings by name, not both.'
            raise BadInputError([problem_at(request.place(row), cause)])
    if not listed:
        return _stacked(named, len(FIELDS))
    if not named:
        return positional_entries(_stacked(listed, POSITIONAL))
    entries = blank_entries(len(request.horses))
    entries[named_rows] = _stacked(named, len(FIELDS))
    listed_rows = np.delete(np.arange(len(entries)), named_rows)
    entries[listed_rows] = positional_entries(_stacked(listed, POSITIONAL))
    return entries


def _stacked(rows: Sequence[Sequence[float | None]], width: int) -> Floats:
    return np.fromiter(chain.from_iterable(rows), np.float64, len(rows) * width).reshape(-1, width)


def _named_entries(horse: Horse, codes: bool) -> list[float]:
    entries = [nan] * len(FIELDS)
    for name, cell in horse.items():
        if cell is None or name not in _SLOTS:
            continue
        column, labels = _SLOTS[name]
        if labels is None and type(cell) is float:
            entries[column] = cell
        elif labels is not None and cell in labels:
            entries[column] = labels[cell]
        else:
            entries[column] = cells.read_or_flag(FIELDS[column], cell, codes)
    return entries


def _problems(
    request: JsonRequest, records: Records, faulty: Mask, codes: bool
) -> Iterator[Problem]:
    for row in np.flatnonzero(faulty).tolist():
        yield from row_problems(request.horses[row], request.place(row), records, row, codes)


def row_problems(
    horse: Instance, place: Place, records: Records, row: int, codes: bool
) -> Iterator[Problem]:
    if isinstance(horse, dict) and "features" in horse:
        horse, place = horse["features"], (*place, "features")

    def why(field: Field) -> str:
        if isinstance(horse, dict):
            return cells.why_refused(field, horse[field.name], codes)
        return f"{field.name} {cells.why_refused(field, horse[COLUMN[field.name]], codes=True)}"

    for field, cause in records.faults(row, why):
        if field is None:
            yield problem_at(place, cause)
        else:
            step = field.name if isinstance(horse, dict) else COLUMN[field.name]
            yield problem_at((*place, step), cause)


def _read_label(label: Label, cell: cells.Cell, place: Place) -> float:
    try:
        return label.read(cell)
    except cells.CellError as error:
        raise BadInputError([problem_at(place, str(error))]) from None


def _labels(request: JsonRequest, horses: list[Horse], name: str, label: Label) -> Floats:
    return np.array(
        [
            _read_label(label, horse.get(name), (*request.place(row), name))
            for row, horse in enumerate(horses)
        ]
    )


def _with_parallel_labels(outcomes: Floats, labels: list[cells.Cell]) -> Floats:
    if len(labels) != len(outcomes):
        cause = f"there are {len(labels)} labels for {len(outcomes)} horses. Give one for each."
        raise BadInputError([problem_at(("labels",), cause)])
    lived = np.array([_read_label(OUTCOME, cell, ("labels", i)) for i, cell in enumerate(labels)])
    if disagreeing := np.flatnonzero(lived == 1 - outcomes).tolist():
        cause = "this disagrees with the horse's own outcome. Give one of them."
        raise BadInputError(problem_at(("labels", row), cause) for row in disagreeing)
    return np.where(np.isnan(lived), outcomes, lived)
