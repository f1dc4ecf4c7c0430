"""Evaluate: labelled cases and a model, to its audit on them."""

from collections.abc import Sequence
from itertools import chain

from pydantic import Field

from colicast_data.limits import Limits
from colicast_data.reading.cases.cases import Cases
from colicast_data.reading.cases.labelled import read_cases
from colicast_data.reading.options import CaseOptions, Columns
from colicast_data.reading.sources.opening import Source
from colicast_model.audit.auditing import audit
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.groups import Group, groups
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, fewest_horses
from colicast_model.training.card import AuditedCases, facts_about
from colicast_model.training.validation import estimates_of
from colicast_model.version import Model, flattery

REVERSED = "The outcomes look reversed: the sicker horses did better. 1 must mean lived."
FEW = "With fewer than ten horses of an outcome, the intervals are too narrow to trust."


class Evaluation(AuditedCases):
    model_version: str
    groups: list[Group] | None = Field(description="null unless `by` was given.")
    columns: Columns | None = Field(description="null unless the cases came in a table.")


def evaluate(
    model: Model, sources: Sequence[Source], options: CaseOptions, limits: Limits
) -> Evaluation:
    predictor = model.predictor
    labelled = read_cases(sources, predictor.codebook, options, limits, predictor.idle)
    estimates, flattered = estimates_of(predictor, labelled.cases), flattery(model, labelled.cases)
    audited = audit(estimates, flattery=flattered)
    notes = [flattered] if flattered else []
    if audited.intervals.look_reversed:
        notes.append(REVERSED)
    if fewest_horses(estimates.lived, estimates.horses) < FEWEST_OF_AN_OUTCOME:
        notes.append(FEW)
    return Evaluation(
        **dict(audited),
        **facts_about(labelled, predictor.idle),
        notes=[*notes, *labelled.notes],
        limits=model.limits,
        model_version=model.name,
        groups=groups_of(estimates, labelled.cases),
        columns=labelled.columns,
    )


def groups_of(estimates: Estimates, cases: Cases) -> list[Group] | None:
    each = (groups(estimates, by, values.tolist()) for by, values in cases.groups.items())
    return list(chain.from_iterable(each)) or None
