"""The options of each operation: its query string over HTTP, and its flags on the command line."""

from pydantic import Field

from colicast_data.reading_options import ReadingOptions
from colicast_model.options import TrainingOptions


class EvaluateOptions(ReadingOptions):
    version: str | None = Field(None, description="Use this version, not the active one.")


class PredictOptions(EvaluateOptions):
    explain: bool = Field(
        False, description="Add each finding's contribution, an interval, and what to examine next."
    )


class TrainOptions(ReadingOptions, TrainingOptions):
    pass
