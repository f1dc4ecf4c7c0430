"""A JSON request or a tensor as a table. Its keys are names, so it has no header and no doubts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field, StrictFloat, StrictInt, StrictStr, TypeAdapter, ValidationError

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.codebook.spelling import bare_number
from colicast_data.formats.columns import Column, numbers_of
from colicast_data.formats.json_documents import Document, column_of, end_to_end
from colicast_data.problems import MAX_LISTED, Problem, problem_at, shown, suggestion
from colicast_data.reading.table import FEATURES, Fault, Key, Rows, Table

OTHER_KEYS = {
    "id": "Echoed in the answer.",
    "hospital_number": "Keeps one horse's visits on one side of a validation fold.",
    "outcome": "For training and evaluating: lived, died or euthanized.",
    "surgical_lesion": "For training: yes or no.",
    **dict.fromkeys(
        ["lesion_1", "lesion_2", "lesion_3", "cp_data"], "A column of the public files. Not used."
    ),
}
HORSES_IN_A_BLOCK = 2048

_FORMS = '{"pulse": 88, ...}, {"features": [21 values]} or {"instances": [...]}'
_NO_VALUES = [None] * POSITIONAL

# An id too long to echo exactly must not slip through as a float.
_IDS = TypeAdapter(
    list[
        Annotated[StrictStr, Field(max_length=200)]
        | Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]
        | Annotated[StrictFloat, Field(ge=-1e15, le=1e15)]
        | None
    ]
).validator


@dataclass(frozen=True, kw_only=True)
class Request(Table):
    document: Document

    def problem(self, number: int, fault: Fault) -> Problem:
        path, horse = self.document.path, self.document.records[number]
        return request_problem(() if path is None else (*path, number), horse, fault, number)


def request_problem(place: tuple[Key, ...], horse: object, fault: Fault, row: int = 0) -> Problem:
    if fault.steps == ("labels",) and fault.kind != "extra_forbidden":
        return problem_at(("labels", row), fault.cause)
    is_bare_list = fault.steps[:1] == (FEATURES,) and not isinstance(horse, dict)
    return problem_at((*place, *fault.steps[is_bare_list:]), fault.cause, fault.kind)


def request_table(document: Document, codebook: Codebook) -> Request:
    """The document's records may also be a matrix, with a row of 21 values for each horse."""

    def blocks(whole: bool) -> Iterator[Rows]:
        horses = len(document.records)
        size = horses if whole else HORSES_IN_A_BLOCK
        for start in range(0, horses, size):
            rows = rows_of(document.records[start : start + size], codebook, start)
            if document.labels is not None:
                rows.columns["labels"] = document.labels[start : start + size]
            yield rows

    return Request({}, {}, blocks, document=document)


def rows_of(horses: list[Any] | Floats, codebook: Codebook, first: int = 0) -> Rows:
    """Turn horses of either form into columns. A horse of the wrong shape spoils only its row."""
    rows = Rows({}, range(first, first + len(horses)))
    if isinstance(horses, np.ndarray):
        rows.columns[FEATURES] = horses
    elif (kinds := set(map(type, horses))) == {list}:
        rows.columns[FEATURES] = _matrix(horses, rows)
    else:
        named = (
            horses if kinds == {dict} else [_as_object(*pair, rows) for pair in enumerate(horses)]
        )
        rows.columns.update(_columns(named, codebook, rows))
    return rows


def _as_object(row: int, horse: object, rows: Rows) -> dict[str, Any]:
    if isinstance(horse, list | dict):
        return horse if isinstance(horse, dict) else {FEATURES: horse}
    rows.misshapen[row] = [Fault((), f"{shown(horse)} is not a horse. Send {_FORMS}.", "dict_type")]
    return {}


def _columns(horses: list[dict[str, Any]], codebook: Codebook, rows: Rows) -> dict[Key, Column]:
    keys: set[str] = set().union(*horses)
    unknown = keys.difference(codebook.fields, OTHER_KEYS, [FEATURES])
    columns: dict[Key, Any] = {key: column_of(horses, key) for key in sorted(keys - unknown)}
    if unknown or (FEATURES in columns and not codebook.fields.keys().isdisjoint(columns)):
        for row, horse in enumerate(horses):
            if len(rows.misshapen) < HORSES_IN_A_BLOCK and (
                faults := _misfits(horse, unknown, codebook)
            ):
                rows.misshapen[row] = faults
    if "id" in columns:
        try:
            _IDS.validate_python(columns["id"])
        except ValidationError as error:
            for wrong in error.errors(include_url=False):
                cause = (
                    f"{shown(wrong['input'])} is not a short text or a number of up to 18 digits."
                )
                rows.misshapen[int(wrong["loc"][0])] = [Fault(("id",), cause, "wrong_type")]
    if FEATURES not in columns:
        return columns
    lists = [horse.get(FEATURES, _NO_VALUES) for horse in horses]
    return {**columns, FEATURES: _matrix(lists, rows)}


def _misfits(horse: dict[str, Any], unknown: set[str], codebook: Codebook) -> list[Fault]:
    if FEATURES in horse and not codebook.fields.keys().isdisjoint(horse):
        return [Fault((), 'give "features" or findings by name, not both.')]
    keys = [key for key in horse if key in unknown][:MAX_LISTED]
    return [Fault((key,), _why_unknown(key, codebook.names), "extra_forbidden") for key in keys]


def _why_unknown(key: str, names: tuple[str, ...]) -> str:
    if key in ("instances", "labels"):
        return 'this key goes at the top of the body, as in {"instances": [], "labels": []}.'
    hint = suggestion(key, [*names, *OTHER_KEYS, FEATURES, "instances"])
    return f"this key is not known here.{hint or ' /models/{version}/findings lists its findings.'}"


def _matrix(lists: list[Any], rows: Rows) -> Floats:
    are_whole = set(map(type, lists)) == {list} and set(map(len, lists)) == {POSITIONAL}
    if are_whole and (values := numbers_of(end_to_end(lists))) is not None:
        return values.reshape(-1, POSITIONAL)
    return np.array([_values(*pair, rows) for pair in enumerate(lists)])


def _values(row: int, values: object, rows: Rows) -> Floats:
    """Read one list that may hold quoted numbers, or be at fault."""
    if not isinstance(values, list):
        faults = [Fault((FEATURES,), f"{shown(values)} is not a list of values.", "list_type")]
    elif len(values) != POSITIONAL:
        cause = f"there are {len(values)} values, and {POSITIONAL} are needed, in order."
        faults = [
            Fault((FEATURES,), cause, "too_short" if len(values) < POSITIONAL else "too_long")
        ]
    else:
        quoted = [bare_number(value) if isinstance(value, str) else None for value in values]
        values = [
            own if number is None else number for own, number in zip(values, quoted, strict=True)
        ]
        if (numbers := numbers_of(values)) is not None:
            return numbers
        cause = "is not a number or null. Levels are codes in this form."
        faults = [
            Fault((FEATURES, i), f"{shown(value)} {cause}", "wrong_type")
            for i, value in enumerate(values)
            if numbers_of([value]) is None
        ]
    rows.misshapen.setdefault(row, faults)
    return np.full(POSITIONAL, np.nan)
