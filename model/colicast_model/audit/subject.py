"""What a report is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from colicast_model.audit.auditing import Audit
from colicast_model.audit.comparison import Comparison
from colicast_model.audit.groups import Group
from colicast_model.audit.intervals import Interval
from colicast_model.audit.metrics import Metrics


@dataclass(frozen=True)
class OddsRatio:
    """How one of the clinic's own findings changes the odds of death."""

    finding: str
    step: str
    """The change in the finding that the ratio is for, such as "each doubling"."""
    ratio: float
    interval: Interval


@dataclass(frozen=True, kw_only=True)
class Subject:
    audit: Audit
    version: str
    limits: str
    held_out: bool = False
    """Whether the audit is a training's, from cross-validation."""
    groups: Sequence[Group] = ()
    comparison: Comparison | None = None
    notes: Sequence[str] = ()
    sheet: str | None = None
    rows: int | None = None
    """The rows that were read, counted or not."""
    skipped: int = 0
    """Rows with no outcome."""
    repeats: int = 0
    """Further examinations of a case, left out."""
    missing: Mapping[str, int] = field(default_factory=dict)
    """For each finding's title, the number of cases that lack it."""
    odds_ratios: Sequence[OddsRatio] = ()
    without_own_findings: Metrics | None = None
    """The held-out figures of the same training without the clinic's own findings."""
