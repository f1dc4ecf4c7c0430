"""How well a model does on labelled cases."""

import numpy as np
from pydantic import Field

from colicast_data.arrays import Floats
from colicast_data.cases import Cases
from colicast_data.reading_options import Columns
from colicast_model.audit.metrics import Assessment, assess
from colicast_model.card import Outcomes
from colicast_model.model import Model, has_seen

FLATTERED = "The model was trained on these cases, or on many of them, so the figures flatter it."
_REVERSED = "The outcomes look reversed: the sicker horses did better. 1 must mean lived."
_FEW = "With fewer than ten cases of an outcome, the intervals are too narrow to trust."
_ROWS_AT_A_TIME = 8192


class Evaluation(Assessment):
    model_version: str
    outcomes: Outcomes
    skipped: int = Field(description="Rows that had no outcome.")
    notes: list[str]
    columns: Columns | None = Field(description="null unless the cases came in a table.")


def evaluate(model: Model, cases: Cases, columns: Columns | None = None) -> Evaluation:
    assessment, outcomes = (
        assess(survival_of(model, cases), cases.lived, cases.horses()),
        Outcomes.of(cases),
    )
    notes = {
        FLATTERED: has_seen(model, cases),
        _REVERSED: assessment.intervals.look_reversed,
        _FEW: min(outcomes.lived, outcomes.died) < 10,
    }
    return Evaluation(
        **dict(assessment),
        model_version=model.name,
        outcomes=outcomes,
        skipped=cases.skipped,
        notes=[note for note, applies in notes.items() if applies],
        columns=columns,
    )


def survival_of(model: Model, cases: Cases) -> Floats:
    blocks = np.array_split(cases.values, len(cases) // _ROWS_AT_A_TIME + 1)
    return np.concatenate([model.predictor.score(block).survival for block in blocks])
