"""The model card: what a version learned from, and how well it does."""

from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel, Field

from colicast_data.cases import Cases
from colicast_model.audit.metrics import Assessment, Metrics
from colicast_model.options import VERSION_PATTERN, TrainingOptions


class Outcomes(BaseModel):
    lived: int
    died: int = Field(description="Includes euthanasia.")

    @classmethod
    def of(cls, cases: Cases) -> Self:
        lived = int(cases.lived.sum())
        return cls(lived=lived, died=len(cases) - lived)


class Base(BaseModel):
    """The model that this one was adapted from."""

    version: str = Field(description="`bundled` for the model of the bundled cases.")
    metrics: Metrics = Field(description="The unadapted model's figures on these cases.")
    note: str | None = Field(description="Says so when the figures may flatter it.")


class Card(Assessment):
    """A version's description. Its figures are for survival, from grouped 10-fold validation."""

    version: str = Field(pattern=VERSION_PATTERN)
    created: datetime
    source: Literal["bundled", "supplied"]
    options: TrainingOptions
    c: float | None = Field(description="The c that was used. null with no penalty.")
    converged: bool
    outcomes: Outcomes
    skipped: int = Field(description="Rows that had no outcome.")
    data_hash: str
    trained_on: list[str] = Field(
        description="The data hashes and bundled splits behind this version and its bases."
    )
    base: Base | None
    surgical_lesion: Assessment | None = Field(
        description="null when the cases did not teach it: the base's estimate is kept, if any."
    )
    limits: str
