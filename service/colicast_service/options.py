"""An operation's options, with the choice of a version that only a door with a store can make."""

from functools import cached_property

from pydantic import BaseModel, Field

from colicast_data.reading.options import CaseOptions
from colicast_model.operations.options import PredictOptions


class _OfAVersion(BaseModel):
    version: str | None = Field(None, description="Use this version, not the active one.")


class PredictQuery(_OfAVersion, PredictOptions):
    @cached_property
    def shows_the_caseload(self) -> bool:
        """The page explains a horse by scoring its parts, which the metrics must not count."""
        return not (self.explain and self.version)


class EvaluateQuery(_OfAVersion, CaseOptions):
    pass
