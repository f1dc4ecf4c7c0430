"""How well a model does on labelled cases."""

import numpy as np
from pydantic import Field

from colicast_data.cases import Cases
from colicast_data.findings import Floats
from colicast_data.reading_options import Columns
from colicast_model.card import Outcomes
from colicast_model.metrics import Assessment, assess
from colicast_model.model import Model, has_seen

FLATTERED = "The model was trained on these cases, or on many of them, so the figures flatter it."
_ROWS_AT_A_TIME = 8192


class Evaluation(Assessment):
    model_version: str
    outcomes: Outcomes
    skipped: int = Field(description="Rows that had no outcome.")
    notes: list[str]
    columns: Columns | None = Field(description="null unless the cases came in a table.")


def evaluate(model: Model, cases: Cases, columns: Columns | None = None) -> Evaluation:
    return Evaluation(
        **dict(assess(survival_of(model, cases), cases.lived)),
        model_version=model.name,
        outcomes=Outcomes.of(cases),
        skipped=cases.skipped,
        notes=[FLATTERED] if has_seen(model, cases) else [],
        columns=columns,
    )


def survival_of(model: Model, cases: Cases) -> Floats:
    blocks = np.array_split(cases.values, len(cases) // _ROWS_AT_A_TIME + 1)
    return np.concatenate([model.predictor.score(block).survival for block in blocks])
