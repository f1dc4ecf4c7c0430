"""The options of each operation: its query string over HTTP, and its flags on the command line."""

from functools import cached_property

from pydantic import Field, field_validator
from pydantic_core import PydanticCustomError

from colicast_data.reading.options import LearningOptions, ReadingOptions
from colicast_model.predictor.answers import FIELDS
from colicast_model.training.options import TrainingOptions


class PredictOptions(ReadingOptions):
    explain: bool = Field(
        False, description="Add each finding's contribution, an interval, and what to examine next."
    )
    fields: str | None = Field(
        None, description='Answer with only these, as in "survival_probability,notes".'
    )

    @field_validator("fields")
    @classmethod
    def _are_known(cls, fields: str | None) -> str | None:
        if fields is not None and not _names(fields) <= {*FIELDS, "id", "error"}:
            raise PydanticCustomError(
                "value_error", "The fields are {all}", {"all": ", ".join(FIELDS)}
            )
        return fields

    @cached_property
    def answer_fields(self) -> list[str]:
        if self.fields is not None:
            return [name for name in FIELDS if name in _names(self.fields)]
        return [name for name, field in FIELDS.items() if self.explain or not field.explains]


class TrainOptions(LearningOptions, TrainingOptions):
    pass


def _names(fields: str) -> set[str]:
    return {name.strip() for name in fields.split(",")}
