"""The figures of each group of cases, such as each year's, so that drift shows."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from colicast_data.problems import bad_option
from colicast_model.audit.calibration import ObservedExpected, observed_expected
from colicast_model.audit.estimates import Estimates
from colicast_model.audit.intervals import FEWEST_OF_AN_OUTCOME, count_horses, fewest_horses
from colicast_model.audit.metrics import Intervals, Metrics, figures

MAX_GROUPS = 1000
FEWEST_HORSES = 20


class Group(BaseModel):
    """The figures for survival in one group. They are null if it is too small."""

    by: str
    value: str = Field(description="Empty for the cases where it is not known.")
    cases: int
    horses: int
    metrics: Metrics | None = None
    intervals: Intervals | None = None
    observed_expected: ObservedExpected | None = None
    note: str | None = Field(None, description="Why the figures are missing, or rough.")


def groups(estimates: Estimates, by: str, values: Sequence[str]) -> list[Group]:
    """Split the cases by their `values`, in the order of those, with the unknown ("") last."""
    rows: defaultdict[str, list[int]] = defaultdict(list)
    for row, value in zip(range(len(estimates)), values, strict=True):
        rows[value].append(row)
    if len(rows) > MAX_GROUPS:
        cause = (
            f"has {len(rows):,} different values, and the limit is {MAX_GROUPS:,} "
            "groups. Choose a column with a few values, or year."
        )
        raise bad_option("by", by, cause)
    return [
        _group(estimates[np.array(rows[value])], by, value) for value in sorted(rows, key=_order)
    ]


def _order(value: str) -> tuple[bool, str, str]:
    """Put "stall 9" before "stall 10"."""
    return not value, re.sub(r"(?<![.\d])\d+", lambda n: n[0].zfill(20), value.casefold()), value


def _group(estimates: Estimates, by: str, value: str) -> Group:
    survival, lived, horses = estimates.survival, estimates.lived, estimates.horses
    group = Group(by=by, value=value, cases=len(estimates), horses=count_horses(horses))
    if group.horses < FEWEST_HORSES:
        group.note = f"Too small to judge: fewer than {FEWEST_HORSES} horses."
        return group
    group.metrics, group.intervals = figures(survival, lived, horses)
    group.observed_expected = observed_expected(1 - survival, 1 - lived, horses)
    if (fewest := fewest_horses(lived, horses)) < FEWEST_OF_AN_OUTCOME:
        rarer = "died" if count_horses(horses[lived == 0]) == fewest else "lived"
        group.note = (
            f"Only {fewest} {rarer}, so the AUC is less sure than its interval says."
            if fewest
            else f"None {rarer}, so there is no AUC."
        )
    return group
