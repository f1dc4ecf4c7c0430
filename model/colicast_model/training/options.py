"""The options of a training: the query string of `/train`, and the flags of `train`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from colicast_model.regression.problem import PenaltyName, SolverName

VERSION_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"


class TrainingOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    imputation: Literal["conditional", "mean", "zero"] = Field(
        "conditional",
        description="What stands in for a finding that was not examined: its mean among horses "
        "that look as sick, its overall mean, or 0.",
    )
    encoding: Literal["clinical", "raw"] = Field(
        "clinical", description="Weigh evidence of severity, or the 21 numbers as they are."
    )
    solver: SolverName = Field("newton", description="Newton's method, or one of the textbook's.")
    penalty: PenaltyName = Field("l2", description="The penalty on the weights.")
    c: float | None = Field(
        None,
        ge=1e-9,
        le=1e9,
        description="The inverse of the penalty's strength. Unless given, it is chosen by "
        "cross-validation (0.02 for the textbook's solvers).",
    )
    base: str = Field(
        "auto",
        pattern=VERSION_PATTERN,
        description="What to adapt to these cases: auto (the model of the bundled cases, where "
        "that makes sense), none, or a version.",
    )
    split: Literal["all", "train"] = Field(
        "all", description="Which of the bundled cases to use, when no others are given."
    )
    activate: Literal["auto", "always", "never"] = Field(
        "auto", description="Whether the new version serves. auto: if held-out cases show it sound."
    )
    seed: int = Field(0, ge=0, lt=2**32, description="Seeds the folds and improved-sgd.")

    def alone(self) -> "TrainingOptions":
        """Drop the fields that a door has added to these."""
        return TrainingOptions(**self.model_dump(include=set(TrainingOptions.model_fields)))

    def unusual(self) -> list[str]:
        """List the choices of method that differ from the default, as `name=value`."""
        return [
            f"{name}={getattr(self, name)}"
            for name in ("encoding", "solver", "penalty")
            if getattr(self, name) != TrainingOptions.model_fields[name].default
        ]
