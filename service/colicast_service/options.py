"""An operation's options, with the choice of a version that only a door with a store can make."""

from pydantic import BaseModel, Field

from colicast_data.reading.options import CaseOptions
from colicast_model.operations.options import PredictOptions


class _OfAVersion(BaseModel):
    version: str | None = Field(None, description="Use this version, not the active one.")


class PredictQuery(_OfAVersion, PredictOptions):
    pass


class EvaluateQuery(_OfAVersion, CaseOptions):
    pass
