"""What a report is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from colicast_data.problems import counted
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
    day: date = field(default_factory=date.today)
    """When the audit was made."""
    held_out: bool = False
    """Whether the audit is a training's, from cross-validation."""
    groups: Sequence[Group] = ()
    comparison: Comparison | None = None
    unadapted: Metrics | None = None
    """The figures, on the same cases, of the model that this one was adapted from."""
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

    @property
    def verdict(self) -> list[str]:
        return self.audit.verdict or [
            "This version was stored without a verdict. Evaluate it on a sheet to get one."
        ]

    @property
    def cases(self) -> str:
        """Say what was counted, and what was left out."""
        audit = self.audit
        died = audit.confusion.false_positive + audit.confusion.true_negative
        horses = f" of {counted(audit.horses, 'horse')}" if audit.horses else ""
        text = f"{counted(audit.cases, 'case')}{horses}: "
        text += f"{audit.cases - died:,} lived and {died:,} died or were euthanized."
        left_out = [
            *([f"{counted(self.skipped, 'row')} with no outcome"] if self.skipped else []),
            *([counted(self.repeats, "repeat examination")] if self.repeats else []),
        ]
        if left_out:
            of_rows = f" of the {self.rows:,} rows" if self.rows else ""
            text += f" Left out{of_rows}: {' and '.join(left_out)}."
        return text
