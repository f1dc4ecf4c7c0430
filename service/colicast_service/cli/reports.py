"""Cards, evaluations and lists, as text for a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from colicast_data.problems import printable
from colicast_data.reading_options import Columns
from colicast_model.audit.metrics import Assessment, Metrics
from colicast_model.card import Outcomes
from colicast_model.evaluation import Evaluation
from colicast_service.store.catalogue import Catalogue, StoredCard

if TYPE_CHECKING:
    from colicast_service.scored_tables import ScoredTable
    from colicast_service.store.publishing import TrainingAnswer

_TITLES = {"error_rate": "Error rate", "auc": "AUC", "brier": "Brier score", "log_loss": "Log loss"}


def describe_training(answer: "TrainingAnswer", path: str) -> str:
    ending = f"Not activated. {answer.reason}" if answer.reason else "It is now the active version."
    return _text([*_columns(answer.columns), *_card(answer), "", f"Saved {path}", ending])


def describe_card(card: StoredCard) -> str:
    return _text(_card(card))


def describe_evaluation(result: Evaluation) -> str:
    counts = result.confusion
    return _text(
        [
            *_columns(result.columns),
            f"Version {result.model_version} on {_cases(result.outcomes, result.skipped)}",
            "",
            *_figures(result, "Model"),
            "",
            f"{'':16}{'Lived':>8}{'Died':>8}",
            f"{'Estimate > 0.5':16}{counts.true_positive:8}{counts.false_positive:8}",
            f"{'Estimate <= 0.5':16}{counts.false_negative:8}{counts.true_negative:8}",
            *(f"Note: {note}" for note in result.notes),
        ]
    )


def describe_scoring(scored: "ScoredTable") -> str:
    failed = f" {scored.failed:,} could not be read:" if scored.failed else ""
    summary = f"Scored {scored.rows - scored.failed:,} of {scored.rows:,} rows.{failed}"
    return _text([*_columns(scored.table.columns), summary, *scored.first_errors])


def describe_catalogue(catalogue: Catalogue) -> str:
    lines = [
        f"{'*' if card.active else ' '} {card.version:24}{card.created:%Y-%m-%d %H:%M}  "
        f"{card.source:9}{card.cases:7}{_number(card.metrics.auc):>7}{card.metrics.brier:7.3f}  "
        + " ".join(card.options.unusual())
        for card in catalogue.models
    ]
    header = f"  {'Version':24}{'Created (UTC)':18}{'Source':9}{'Cases':>7}{'AUC':>7}{'Brier':>7}"
    empty = ["The store has no version. `colicast train` makes one."]
    return _text([*([header, *lines] if lines else empty), *catalogue.damaged])


def _text(lines: Iterable[str]) -> str:
    return "\n".join(printable(line).rstrip() for line in lines)


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _cases(outcomes: Outcomes, skipped: int) -> str:
    left_out = f"; {skipped:,} with no outcome skipped" if skipped else ""
    total = outcomes.lived + outcomes.died
    return f"{total:,} cases ({outcomes.lived:,} lived, {outcomes.died:,} died{left_out})"


def _columns(columns: Columns | None) -> list[str]:
    if columns is None:
        return []
    read = [
        name if name == target else f"{name} as {target}" for name, target in columns.read.items()
    ]
    not_read = [f"Not read: {', '.join(columns.not_read)}"] if columns.not_read else []
    return [f"Read: {', '.join(read)}", *not_read]


def _figures(result: Assessment, title: str, base: Metrics | None = None) -> list[str]:
    lines = [
        f"{'':12}{title:>10}{'95% interval':>17}{'Base rate':>11}{'Unadapted' if base else '':>11}"
    ]
    for name, label in _TITLES.items():
        interval = " to ".join(map(_number, getattr(result.intervals, name) or [None]))
        lines.append(
            f"{label:12}{_number(getattr(result.metrics, name)):>10}{interval:>17}"
            f"{_number(getattr(result.base_rate, name)):>11}"
            f"{_number(getattr(base, name)) if base else '':>11}"
        )
    slope, intercept = _number(result.calibration.slope), _number(result.calibration.intercept)
    return [*lines, f"Calibration slope {slope} (ideal 1), intercept {intercept} (ideal 0)"]


def _card(card: StoredCard) -> list[str]:
    method = card.options.model_dump(include={"encoding", "imputation", "solver", "penalty"})
    lines = [
        f"Version {card.version}{' (active)' if card.active else ''}",
        f"Source: {card.source}, {_cases(card.outcomes, card.skipped)}",
        "Method: "
        + " ".join(f"{name}={value}" for name, value in (method | {"c": card.c}).items()),
    ]
    if not card.converged:
        lines.append("The fit did not converge: its weights are not those of the best fit.")
    if card.base:
        lines.append(f"Adapted from: {card.base.version}. {card.base.note or ''}")
    lines += ["", "From grouped 10-fold cross-validation:"]
    lines += _figures(card, "Survival", card.base.metrics if card.base else None)
    if lesion := card.surgical_lesion:
        auc, brier = _number(lesion.metrics.auc), _number(lesion.metrics.brier)
        lines.append(f"Surgical lesion, on {lesion.cases:,} cases: AUC {auc}, Brier score {brier}")
    return [*lines, "", card.limits]
