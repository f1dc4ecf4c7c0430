"""The model card: what a version learned from, and how well it does."""

from datetime import date, datetime
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.reading.cases.cases import Cases
from colicast_data.reading.cases.labelled import Labelled
from colicast_model.audit.auditing import Audit
from colicast_model.audit.comparison import Comparison
from colicast_model.audit.metrics import Metrics
from colicast_model.audit.subject import OddsRatio
from colicast_model.predictor.encoding import YOUNG
from colicast_model.training.options import VERSION_PATTERN, TrainingOptions


class Outcomes(BaseModel):
    lived: int
    died: int = Field(description="Includes euthanasia.")


class AuditedCases(Audit):
    """An audit, and the counts of its cases. A card of format 1 lacks those with a default."""

    outcomes: Outcomes
    rows: int | None = Field(None, description="The rows that were read, counted or not.")
    skipped: int = Field(description="Rows that had no outcome.")
    other_exams: int = Field(0, description="Rows left out as further examinations of a case.")
    missing: dict[str, int] = Field({}, description="For each finding, the cases that lack it.")
    notes: list[str] = Field([], description="What was left out, and any flattery.")
    limits: str


def facts_about(labelled: Labelled, idle: frozenset[str]) -> dict[str, Any]:
    """Return the fields of `AuditedCases` that count the cases."""
    cases, lived = labelled.cases, int(labelled.cases.lived.sum())
    missing = zip(cases.codebook.names, np.isnan(cases.values).sum(axis=0).tolist(), strict=True)
    return {
        "outcomes": Outcomes(lived=lived, died=len(cases) - lived),
        "rows": labelled.rows,
        "skipped": labelled.skipped,
        "other_exams": labelled.other_exams,
        "missing": {name: count for name, count in missing if name not in idle},
    }


class Base(BaseModel):
    """The model that this one was adapted from."""

    version: str = Field(description="`bundled` for the model of the bundled cases.")
    metrics: Metrics = Field(description="The unadapted model's figures on these cases.")
    note: str | None = Field(description="Says so when the figures may flatter it.")


class OwnFindings(BaseModel):
    """What the version learned beyond the 21 findings, lactate included."""

    odds_ratios: list[OddsRatio] = Field(description="Of death, the other findings being equal.")
    metrics: Metrics = Field(description="The held-out figures with them, as on the card.")
    metrics_without: Metrics = Field(description="Those of the same training without them.")


class Card(AuditedCases):
    """A version's description. Its figures are for survival, from grouped 10-fold validation."""

    version: str = Field(pattern=VERSION_PATTERN)
    created: datetime
    source: Literal["bundled", "supplied"]
    options: TrainingOptions
    c: float | None = Field(description="The c that was used. null with no penalty.")
    converged: bool
    data_hash: str
    trained_on: list[str] = Field(
        description="The data hashes and bundled splits behind this version and its bases."
    )
    last_case: date | None = Field(
        None, description="No case behind it is later, if all had dates."
    )
    base: Base | None
    previous: Comparison | None = Field(None, description="The version that was then active.")
    own_findings: OwnFindings | None = None
    objections: list[str] = Field([], description="Why it was not fit to go into use unasked.")


def limits_of(cases: Cases, bundled: bool, base: str | None) -> str:
    foals = int((cases.values[:, cases.codebook.column["age"]] == YOUNG).sum())
    origin = "cases at one referral hospital in the 1980s" if bundled else "supplied cases"
    adapted = f", starting from the {base} model" if base else ""
    return (
        f"Learned from {len(cases):,} {origin} ({foals:,} known to be foals, "
        f"{cases.lived.mean():.0%} survived){adapted}, so it may not fit other horses: it supports "
        "a vet's judgement and must never decide surgery or euthanasia."
    )
