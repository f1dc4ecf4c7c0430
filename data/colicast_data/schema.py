"""The shapes of a JSON request, as pydantic types made from the declaration.

They check shape and types. Ranges and units belong to `records.check`, and appear here only as
documentation.
"""

from typing import TYPE_CHECKING, Annotated, Any, NotRequired

import pydantic
from pydantic import ConfigDict, GetPydanticSchema, Tag, WithJsonSchema, with_config
from pydantic_core import CoreSchema, core_schema
from typing_extensions import TypedDict

from colicast_data import cells
from colicast_data.findings import FIELDS, GROUPS, MEASURES, NAMES, POSITIONAL, Field, Measured

EXAMPLE = {"pulse": 88, "mucous_membrane": "pale_cyanotic", "pain": "severe_pain"}

_NUMBER = core_schema.float_schema(strict=True)
_TEXT = core_schema.str_schema(strict=True, max_length=200)
_QUOTED_NUMBER = core_schema.chain_schema([_TEXT, core_schema.float_schema(strict=False)])


def _one_of(*choices: CoreSchema, wanted: str) -> GetPydanticSchema:
    """Accept null or the first choice that fits, with one plain error for all of them."""
    union = core_schema.union_schema(
        list(choices),
        mode="left_to_right",
        custom_error_type="wrong_type",
        custom_error_message=wanted,
    )
    return GetPydanticSchema(lambda _type, _handler: core_schema.nullable_schema(union))


def describe(field: Field) -> str:
    if not isinstance(field, Measured):
        return f"{field.title}. {field.remark}".strip()
    for finding, measure in MEASURES.items():
        if measure.field is field:
            return f"In place of `{finding.name}`: {cells.ranges(field)}; {measure.rule}."
    return f"{field.title}: {cells.ranges(field)}."


def _documentation(field: Field) -> dict[str, Any]:
    """Describe a field for OpenAPI. The page builds its form from the `x-` keys."""
    schema: dict[str, Any] = {"title": field.title, "description": describe(field)}
    if field.group:
        schema |= {"x-group": field.group, "x-step": GROUPS.index(field.group)}
    if not isinstance(field, Measured):
        levels = [{"label": level.label, "title": level.title} for level in field.levels]
        labels = [*field.labels, None]
        return schema | {"enum": labels, "type": ["string", "null"], "x-levels": levels}
    units = list(filter(None, [field.unit, field.second_unit]))
    ranges = [
        {"type": "number", "minimum": u.from_main(field.low), "maximum": u.from_main(field.high)}
        for u in units
    ]
    return schema | {"anyOf": [*ranges, {"type": "null"}], "x-units": [u.symbol for u in units]}


def _field_type(field: Field) -> object:
    if isinstance(field, Measured):
        accepted = _one_of(_NUMBER, _TEXT, wanted=f"a number in {cells.ranges(field)}")
    else:
        accepted = _one_of(_TEXT, _NUMBER, wanted=f"one of: {', '.join(field.labels)}")
    return Annotated[Any, accepted, WithJsonSchema(_documentation(field))]


def _plain_type(description: str, *numbers: CoreSchema) -> object:
    accepted = _one_of(_TEXT, *numbers, wanted="a short text or a number of up to 18 digits")
    schema = {"type": ["string", "number", "null"], "description": description}
    return Annotated[Any, accepted, WithJsonSchema(schema)]


Value = Annotated[
    float | None,
    _one_of(_NUMBER, _QUOTED_NUMBER, wanted="a number or null. Levels are codes in this form"),
    WithJsonSchema({"type": ["number", "null"]}),
]
Values = Annotated[
    list[Value],
    pydantic.Field(
        min_length=POSITIONAL,
        max_length=POSITIONAL,
        strict=True,
        description=f"In order: {', '.join(NAMES[:POSITIONAL])}. Levels are codes. "
        "Both null and 0 mean not examined.",
    ),
]

_OTHER_KEYS = {
    "hospital_number": "Keeps one horse's visits on one side of a validation fold.",
    "outcome": "For training and evaluating: lived, died or euthanized.",
    "surgical_lesion": "For training: yes or no.",
    **dict.fromkeys(
        ["lesion_1", "lesion_2", "lesion_3", "cp_data"], "A column of the public files. Not used."
    ),
}
HORSE_KEYS = {
    **{field.name: _field_type(field) for field in FIELDS},
    "features": Values,
    # An id too long to echo exactly must not slip through as a float.
    "id": _plain_type(
        "Echoed in the answer.",
        core_schema.int_schema(strict=True, ge=-(2**63), lt=2**63),
        core_schema.float_schema(strict=True, ge=-1e15, le=1e15),
    ),
    **{name: _plain_type(description, _NUMBER) for name, description in _OTHER_KEYS.items()},
}

_STRICT = ConfigDict(extra="forbid", strict=True)

if TYPE_CHECKING:
    Horse = dict[str, Any]
    Outcome = cells.Cell
else:
    Horse = with_config(_STRICT)(TypedDict("Horse", HORSE_KEYS, total=False))
    Horse.__doc__ = "One examination. Leave out what was not examined, or give `features` alone."
    Outcome = HORSE_KEYS["outcome"]

FORM_NAMES = ("as a list", "as an object", "as nested lists")
"""What pydantic calls each choice of a union, in the place of an error."""

Instance = Annotated[
    Annotated[Values, Tag(FORM_NAMES[0])] | Annotated[Horse, Tag(FORM_NAMES[1])],
    pydantic.Field(union_mode="left_to_right"),
]
Instances = Annotated[list[Instance], pydantic.Field(min_length=1, fail_fast=True, strict=True)]


@with_config(_STRICT)
class Batch(TypedDict):
    """Several horses, each by name or as 21 values. `labels` are their outcomes, in order."""

    instances: Instances
    labels: NotRequired[Annotated[list[Outcome], pydantic.Field(fail_fast=True)]]
