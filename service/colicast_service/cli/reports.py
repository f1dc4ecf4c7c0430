"""Cards, evaluations and lists, as text for a terminal."""

from collections.abc import Iterable

from colicast_data.codebook.codebook import Codebook
from colicast_data.problems import printable
from colicast_data.reading.options import Columns
from colicast_model.audit.subject import Subject
from colicast_model.operations.predict import Predictions
from colicast_model.operations.reports import subject_of
from colicast_service.cli.audit_text import audit_lines
from colicast_service.cli.refusals import doubt_lines
from colicast_service.store.catalogue import Catalogue, StoredCard
from colicast_service.store.publishing import TrainingAnswer


def describe_training(answer: TrainingAnswer, subject: Subject, path: str) -> str:
    ending = (
        f"{'It is now the active version.' if answer.active else 'Not activated.'} {answer.reason}"
    )
    return _text(
        [
            *audit_lines(subject),
            "",
            *_columns(answer.columns),
            *_method(answer),
            "",
            f"Saved {path}",
            ending,
        ]
    )


def describe_card(card: StoredCard, codebook: Codebook) -> str:
    objections = [f"Objection: {objection}" for objection in card.objections]
    return _text([*audit_lines(subject_of(card, codebook)), "", *_method(card), *objections])


def describe_evaluation(subject: Subject, columns: Columns | None) -> str:
    return _text([*audit_lines(subject), "", *_columns(columns)])


def describe_scoring(scored: Predictions) -> str:
    failed = f" {scored.failed:,} could not be read:" if scored.failed else ""
    lines = [
        f"Scored {scored.rows - scored.failed:,} of {scored.rows:,} rows.{failed}",
        *scored.first_errors,
    ]
    if table := scored.interpretation:
        lines = [*_columns(table.columns()), *lines, *doubt_lines(table.word_doubts())]
    return _text(lines)


def describe_catalogue(catalogue: Catalogue) -> str:
    lines = [
        f"{'*' if card.active else ' '} {card.version:24}{card.created:%Y-%m-%d %H:%M}  "
        f"{card.source:9}{card.cases:7}{card.metrics.auc or 0:7.3f}{card.metrics.brier:7.3f}  "
        + " ".join([*card.options.unusual(), *["(has objections)"] * bool(card.objections)])
        for card in catalogue.models
    ]
    header = f"  {'Version':24}{'Created (UTC)':18}{'Source':9}{'Cases':>7}{'AUC':>7}{'Brier':>7}"
    footer = "Each version's figures are from its own cases, and do not compare with another's."
    empty = ["The store has no version. `colicast train` makes one."]
    return _text(
        [*([header, *lines, *[footer] * (len(lines) > 1)] if lines else empty), *catalogue.damaged]
    )


def _text(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _columns(columns: Columns | None) -> list[str]:
    if columns is None:
        return []
    read = [
        name if name == target else f"{name} as {target}" for name, target in columns.read.items()
    ]
    lists = {
        "Read": read,
        "Not read": columns.not_read,
        "Words": columns.words,
        "Remembered": columns.remembered,
    }
    return [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]


def _method(card: StoredCard) -> list[str]:
    method = card.options.model_dump(include={"encoding", "imputation", "solver", "penalty"})
    lines = [
        f"Version {card.version}{' (active)' if card.active else ''}, from {card.source} cases",
        "Method: "
        + " ".join(f"{name}={value}" for name, value in (method | {"c": card.c}).items()),
    ]
    if not card.converged:
        lines.append("The fit did not converge: its weights are not those of the best fit.")
    if card.base:
        lines.append(f"Adapted from: {card.base.version}. {card.base.note or ''}")
    return [*lines, card.limits]
