"""An audit as lines for a terminal."""

from itertools import zip_longest

from colicast_data.problems import counted, printable
from colicast_model.audit import tables
from colicast_model.audit.metrics import Confusion
from colicast_model.audit.subject import Subject
from colicast_model.audit.targets import LESION, SURVIVAL


def audit_lines(subject: Subject) -> list[str]:
    """Return the verdict, then the figures. No line holds anything that a terminal acts on."""
    audit = subject.audit
    source = ", from grouped cross-validation" if subject.held_out else ""
    lines = [
        *subject.verdict,
        *(f"Note: {note}" for note in subject.notes if note not in subject.verdict),
        "",
        f"Version {subject.version} on {subject.cases}",
        *_table(tables.figures_table(audit, SURVIVAL, subject.unadapted), f"Survival{source}"),
        *_table(_confusion(audit.confusion)),
        *_table(tables.thresholds_table(audit, SURVIVAL)),
    ]
    for groups in tables.group_tables(subject.groups):
        lines += _table(groups, f"{groups.title} (each row is a different set of horses)")
    lines += _table(tables.comparison_table(subject)) + _table(tables.own_findings_table(subject))
    if lesion := audit.surgical_lesion:
        title = f"Surgical lesion, where it is recorded: {counted(lesion.cases, 'case')}"
        lines += [*_table(tables.figures_table(lesion, LESION), title), *(lesion.verdict or [])]
    return [printable(line).rstrip() for line in lines]


def _confusion(counts: Confusion) -> tables.Table:
    rows = {
        "Over 50%": (counts.true_positive, counts.false_positive),
        "50% or less": (counts.false_negative, counts.true_negative),
    }
    return tables.Table(
        "",
        ["Estimate", "Lived", "Died"],
        [tables.Row([name, f"{lived:,}", f"{died:,}"]) for name, (lived, died) in rows.items()],
        caption="",
    )


def _table(table: tables.Table | None, title: str | None = None) -> list[str]:
    if table is None:
        return []
    rows = [tables.Row(table.headings), *table.rows]
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    widths = [max(map(len, column)) for column in columns]
    lines = ["", *filter(None, [title or table.title, table.finding])]
    for (name, *figures), remark, _ in rows:
        cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        lines.append("  ".join([*cells, remark] if remark and not table.remarks_heading else cells))
    return lines
