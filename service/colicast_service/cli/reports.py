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

_FOOTER = "Each version's figures are from its own cases, and do not compare with another's."


def describe_training(answer: TrainingAnswer, subject: Subject, path: str) -> str:
    status = "It is now the active version." if answer.active else "Not activated."
    method = [*_columns(answer.columns), *_method(answer)]
    ending = [f"Saved {path}", f"{status} {answer.reason}"]
    return _text([*audit_lines(subject), "", *method, "", *ending])


def describe_card(card: StoredCard, codebook: Codebook) -> str:
    objections = [f"Objection: {objection}" for objection in card.objections]
    return _text([*audit_lines(subject_of(card, codebook)), "", *_method(card), *objections])


def describe_evaluation(subject: Subject, columns: Columns | None) -> str:
    return _text([*audit_lines(subject), "", *_columns(columns)])


def describe_scoring(scored: Predictions) -> str:
    failed = f" {scored.failed:,} could not be read:" if scored.failed else ""
    summary = f"Scored {scored.rows - scored.failed:,} of {scored.rows:,} rows.{failed}"
    lines = [summary, *scored.first_errors]
    if table := scored.interpretation:
        lines = [*_columns(table.columns()), *lines, *doubt_lines(table.word_doubts())]
    return _text(lines)


def describe_catalogue(catalogue: Catalogue) -> str:
    header = f"  {'Version':24}{'Created (UTC)':18}{'Source':9}{'Cases':>7}{'AUC':>7}{'Brier':>7}"
    lines = [header, *map(_catalogue_line, catalogue.models)]
    if not catalogue.models:
        lines = ["The store has no version. `colicast train` makes one."]
    elif len(catalogue.models) > 1:
        lines.append(_FOOTER)
    return _text([*lines, *catalogue.damaged])


def _catalogue_line(card: StoredCard) -> str:
    remarks = card.options.unusual() + (["(has objections)"] if card.objections else [])
    return (
        f"{'*' if card.active else ' '} {card.version:24}{card.created:%Y-%m-%d %H:%M}  "
        f"{card.source:9}{card.cases:7}{card.metrics.auc or 0:7.3f}{card.metrics.brier:7.3f}  "
        + " ".join(remarks)
    )


def _text(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _columns(columns: Columns | None) -> list[str]:
    if columns is None:
        return []
    read = [own if own == name else f"{own} as {name}" for own, name in columns.read.items()]
    lists = {
        "Read": read,
        "Not read": columns.not_read,
        "Words": columns.words,
        "Remembered": columns.remembered,
    }
    return [f"{title}: {', '.join(items)}" for title, items in lists.items() if items]


def _method(card: StoredCard) -> list[str]:
    method = card.options.model_dump(include={"encoding", "imputation", "solver", "penalty"})
    settings = " ".join(f"{name}={value}" for name, value in method.items())
    lines = [
        f"Version {card.version}{' (active)' if card.active else ''}, from {card.source} cases",
        f"Method: {settings} c={card.c}",
    ]
    if not card.converged:
        lines.append("The fit did not converge: its weights are not those of the best fit.")
    if card.base:
        lines.append(f"Adapted from: {card.base.version}. {card.base.note or ''}")
    return [*lines, card.limits]
