"""The bodies of `/predict` as OpenAPI shows them, from the codebook and the answer's fields."""

from typing import TYPE_CHECKING, Annotated, Any, NotRequired

from pydantic import ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypedDict

from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.codebook.schema import findings_schema
from colicast_data.colic.findings import COLIC
from colicast_data.problems import Problem
from colicast_data.reading.options import Columns
from colicast_data.reading.sources.requests import OTHER_KEYS
from colicast_model.predictor.answers import FIELDS

EXAMPLE = {"pulse": 88, "mucous_membrane": "pale_cyanotic", "pain": "severe_pain"}

Text = Annotated[Any, WithJsonSchema({"type": ["string", "number", "null"]})]
Values = Annotated[
    list[float | None],
    Field(
        min_length=POSITIONAL,
        max_length=POSITIONAL,
        description=f"In order: {', '.join(COLIC.names[:POSITIONAL])}. Levels are codes. "
        "Both null and 0 mean not examined.",
    ),
]

if TYPE_CHECKING:
    Horse = dict[str, Any]
    Answer = dict[str, Any]
else:
    _findings = findings_schema(COLIC)["properties"]
    Horse = TypedDict(
        "Horse",
        {name: Annotated[Any, WithJsonSchema(schema)] for name, schema in _findings.items()}
        | {name: Annotated[Text, Field(description=text)] for name, text in OTHER_KEYS.items()}
        | {"features": Values},
        total=False,
    )
    Horse.__doc__ = (
        "One examination. Leave out what was not examined, or give `features` alone. A version "
        "may take further findings, which /models/{version}/findings lists."
    )
    Answer = TypedDict(
        "Answer",
        {
            name: Annotated[
                field.kind, Field(description="With explain. " * field.explains + field.description)
            ]
            for name, field in FIELDS.items()
        }
        | {"id": Text, "error": Annotated[str, Field(description="Alone, for a table's bad row.")]},
        total=False,
    )


@with_config(ConfigDict(extra="forbid"))
class Batch(TypedDict):
    """Several horses, each by name or as 21 values. `labels` are their outcomes, in order."""

    instances: Annotated[list[Values | Horse], Field(min_length=1)]
    labels: NotRequired[list[Text]]


class BatchAnswer(TypedDict):
    model_version: str
    predictions: list[Answer]
    columns: NotRequired[Columns]
    doubts: NotRequired[Annotated[list[Problem], Field(description="A table's unknown words.")]]
