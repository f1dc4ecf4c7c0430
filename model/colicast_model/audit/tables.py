"""An audit's figures as tables of text, for the report and the terminal alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from colicast_data.problems import counted, printable
from colicast_model.audit.auditing import TargetAudit
from colicast_model.audit.decisions import Share
from colicast_model.audit.groups import Group
from colicast_model.audit.intervals import Interval
from colicast_model.audit.metrics import Metrics
from colicast_model.audit.subject import Subject
from colicast_model.audit.targets import Target

# A value that fewer horses share may be a horse's name, or an owner's.
_FEWEST_TO_NAME = 5
_LONGEST_NAME = 60

_METRICS = {
    "auc": ("AUC", "How often it can tell apart two horses with different outcomes. 1 is best."),
    "brier": ("Brier score", "The mean squared gap between estimate and outcome. Lower is better."),
    "log_loss": ("Log loss", "Like the Brier score, but harder on confident mistakes."),
    "error_rate": ("Error rate", "The share of cases on the wrong side of 50%."),
}


class Row(NamedTuple):
    cells: list[str]
    """May be fewer than the headings."""
    remark: str | None = None
    ratio: tuple[float, Interval] | None = None
    """A figure to draw against 1."""


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[Row]
    caption: str
    finding: str | None = None
    """What the table shows, in words."""
    remarks_heading: str | None = None
    """Gives the remarks a column of their own. A terminal has no room for one."""


def decimal(value: float | None, places: int = 3) -> str:
    return "-" if value is None else f"{value:z.{places}f}"


def span(interval: Interval | None, places: int = 3) -> str:
    return " to ".join(decimal(end, places) for end in interval) if interval else "-"


def figures_table(audit: TargetAudit, target: Target, unadapted: Metrics | None = None) -> Table:
    others = {"Guessing": audit.base_rate} | ({"Unadapted": unadapted} if unadapted else {})
    rows = [
        Row(
            [
                title,
                decimal(getattr(audit.metrics, name)),
                span(getattr(audit.intervals, name)),
                *(decimal(getattr(metrics, name)) for metrics in others.values()),
            ],
            meaning,
        )
        for name, (title, meaning) in _METRICS.items()
    ]

    def add(title: str, value: float | None, interval: Interval | None, meaning: str) -> None:
        rows.append(Row([title, decimal(value), span(interval), *[""] * len(others)], meaning))

    if events := audit.observed_expected:
        meaning = f"1 is ideal. Under 1 there were fewer {target.event}s than it expected."
        add("Observed / expected", events.ratio, events.interval, meaning)
    fit = audit.calibration
    meaning = "1 is ideal. Under 1 the estimates are too extreme, and over 1 too cautious."
    add("Calibration slope", fit.slope, fit.slope_interval, meaning)
    meaning = f"0 is ideal. Over 0 the estimates of {target.name} are too low. Slope held at 1."
    add("Calibration intercept", fit.intercept, fit.intercept_interval, meaning)
    caption = "Guessing gives every horse the overall rate of these cases."
    if unadapted:
        caption += " Unadapted is the model that this one started from, on the same cases."
    headings = ["Measure", "Model", "95% interval", *others]
    return Table("Figures", headings, rows, caption, remarks_heading="What it means")


def thresholds_table(audit: TargetAudit, target: Target) -> Table | None:
    def share(figure: Share | None) -> str:
        if figure is None:
            return "-"
        low, high = figure.interval
        return f"{figure.share:.0%} ({100 * low:.0f}-{100 * high:.0f})"

    if not audit.thresholds:
        return None
    rows = [
        Row(
            [
                f"{at.threshold:.0%} or more",
                f"{at.flagged:,}",
                *map(share, [at.sensitivity, at.specificity]),
                *map(share, [at.positive_predictive_value, at.negative_predictive_value]),
            ]
        )
        for at in audit.thresholds
    ]
    return Table(
        f"Which horses to flag: {target.action}",
        [f"Risk of {target.event}", "Flagged", "Sensitivity", "Specificity", "PPV", "NPV"],
        rows,
        f"Sensitivity: of horses that {target.had_event}, the share flagged. Specificity: of the "
        f"others, the share not flagged. PPV: of those flagged, the share that {target.had_event}. "
        f"NPV: of those not flagged, the share that {target.had_none}. 95% intervals are in "
        "brackets. A flag is never a reason for euthanasia.",
    )


def group_tables(groups: Sequence[Group]) -> list[Table]:
    return [_groups_table(by, list(same)) for by, same in groupby(groups, lambda group: group.by)]


def _groups_table(by: str, groups: list[Group]) -> Table:
    rows = [_group_row(g) for g in groups if g.horses >= _FEWEST_TO_NAME or not g.value]
    if unnamed := [g.cases for g in groups if g.horses < _FEWEST_TO_NAME and g.value]:
        remark = f"Too small to judge, or to name: each has fewer than {_FEWEST_TO_NAME} horses."
        rows.append(Row([counted(len(unnamed), "small group"), f"{sum(unnamed):,}"], remark))
    return Table(
        f"By {_name(by)}",
        ["Group", "Cases", "AUC", "Brier", "Deaths", "Expected", "Observed / expected"],
        rows,
        "Each row is a different set of horses, so its figures reflect its mix of cases as well as "
        "the model. 95% intervals are in brackets: about one in twenty misses by chance.",
    )


def _group_row(group: Group) -> Row:
    cells = [_name(group.value) or "Not recorded", f"{group.cases:,}"]
    if not (group.metrics and group.intervals and (deaths := group.observed_expected)):
        return Row(cells, group.note)
    cells += [
        _with_interval(group.metrics.auc, group.intervals.auc),
        decimal(group.metrics.brier),
        f"{deaths.observed:,}",
        f"{deaths.expected:,.0f}",
        _with_interval(deaths.ratio, deaths.interval),
    ]
    return Row(cells, group.note, (deaths.ratio, deaths.interval))


def comparison_table(subject: Subject) -> Table | None:
    if not (old := subject.comparison):
        return None
    rows = [
        Row(
            [
                title,
                *(
                    _with_interval(getattr(side.metrics, name), getattr(side.intervals, name), 3)
                    for side in (subject.audit, old)
                ),
            ]
        )
        for name, (title, _) in _METRICS.items()
    ]
    return Table(
        "Old and new, on the same horses",
        ["Measure", "This version", f"Version {old.version}"],
        rows,
        "95% intervals are in brackets. That of the difference is paired, horse by horse.",
        " ".join(filter(None, [old.verdict, old.note])),
    )


def own_findings_table(subject: Subject) -> Table | None:
    if not subject.odds_ratios:
        return None
    caption = "An odds ratio over 1 means a worse outlook. It is an association, and not a cause."
    finding = None
    if without := subject.without_own_findings:
        metrics = subject.audit.metrics
        finding = (
            f"On the same horses, held out, the Brier score is {metrics.brier:.3f} with these "
            f"findings and {without.brier:.3f} without, and the AUC {decimal(metrics.auc)} and "
            f"{decimal(without.auc)}."
        )
    rows = [
        Row(
            [
                f"{_name(odds.finding)}, {_name(odds.step)}",
                _with_interval(odds.ratio, odds.interval),
            ],
            ratio=(odds.ratio, odds.interval),
        )
        for odds in subject.odds_ratios
    ]
    headings = ["Finding", "Odds ratio of death (95% interval)"]
    return Table("The clinic's own findings", headings, rows, caption, finding)


def missing_shares(missing: Mapping[str, int], cases: int) -> list[tuple[str, str]]:
    """Return each finding that some cases have and others lack, the most often missing first."""
    return [
        (_name(title), f"{count:,} ({count / cases:.0%})")
        for title, count in sorted(missing.items(), key=lambda item: -item[1])
        if 0 < count < cases
    ]


def _with_interval(value: float | None, interval: Interval | None, places: int = 2) -> str:
    if value is None or interval is None:
        return "-"
    return f"{decimal(value, places)} ({'-'.join(decimal(end, places) for end in interval)})"


def _name(text: str) -> str:
    """Return a sheet's text, short and on one line."""
    return printable(text[:_LONGEST_NAME]) + "..." * (len(text) > _LONGEST_NAME)
