"""An evaluation or a card as the subject of a report."""

from collections.abc import Sequence
from dataclasses import replace

from colicast_data.codebook.codebook import Codebook
from colicast_model.audit.groups import Group
from colicast_model.audit.subject import Subject
from colicast_model.operations.evaluate import FEW, REVERSED, Evaluation
from colicast_model.training.card import Card


def subject_of(
    audited: Evaluation | Card,
    codebook: Codebook,
    groups: Sequence[Group] | None = None,
    sheet: str | None = None,
) -> Subject:
    def title(name: str) -> str:
        return codebook.fields[name].title

    in_the_verdict = " ".join([*(audited.verdict or []), REVERSED, FEW])
    subject = Subject(
        audit=audited,
        version=audited.version if isinstance(audited, Card) else audited.model_version,
        limits=audited.limits,
        groups=groups or (),
        notes=[note for note in audited.notes if note not in in_the_verdict],
        sheet=sheet,
        rows=audited.rows,
        skipped=audited.skipped,
        repeats=audited.other_exams,
        missing={title(name): count for name, count in audited.missing.items()},
    )
    if isinstance(audited, Evaluation):
        return subject
    own = audited.own_findings
    return replace(
        subject,
        day=audited.created.date(),
        held_out=True,
        comparison=audited.previous,
        unadapted=audited.base.metrics if audited.base else None,
        odds_ratios=[replace(r, finding=title(r.finding)) for r in own.odds_ratios] if own else (),
        without_own_findings=own.metrics_without if own else None,
    )
