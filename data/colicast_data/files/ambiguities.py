"""What a table leaves in doubt. Each doubt is a message that names the cause, never a guess."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from colicast_data import cells
from colicast_data.files.headings import FIELD_NAMED, names_death, nearly
from colicast_data.files.layout import Layout
from colicast_data.files.nones import Nones
from colicast_data.findings import Graded, Measured
from colicast_data.formats.grid import Row
from colicast_data.outcomes import LABELS, SURVIVAL_LABELS
from colicast_data.problems import Problem, shown
from colicast_data.reading_options import ReadingOptions

_KEY_ENTRY = re.compile(r"\b\d\b[ =:-]*[a-z][a-z _]*|[a-z][a-z _]*[ =:-]*\b\d\b")


def doubts(
    layout: Layout, columns: list[Row], nones: Nones, options: ReadingOptions, labelled: bool
) -> Iterator[Problem]:
    """`columns` holds the first rows' cells. Outcomes matter only if `labelled`."""
    yield from _about_options(layout, options)
    if layout.named:
        yield from _about_headings(layout, options, labelled)
        yield from _about_levels(layout, columns, options.codes)
        yield from _about_keys(layout, columns, labelled)
        yield from _about_none(layout, nones)
    if labelled:
        yield from _about_outcomes(layout, columns)


def _about_none(layout: Layout, nones: Nones) -> Iterator[Problem]:
    if nones.measured and nones.graded and not nones.are_missing:
        measured = shown(layout.headings[nones.measured[0]])
        yield _doubt(
            layout.headings[min(nones.graded)],
            f'"None" may mean not examined here, as it does under {measured}. '
            "Leave a cell empty if it was not examined.",
        )


def _about_keys(layout: Layout, columns: list[Row], labelled: bool) -> Iterator[Problem]:
    """A heading may give a key to its numbers, as in `Outcome (1=died)`. It must be ours."""
    for i, meaning in layout.meanings.items():
        read: Callable[[str], float]
        if isinstance(field := FIELD_NAMED.get(meaning.target), Graded):
            read = partial(cells.read_or_flag, field, codes=True)
        elif labelled and meaning.target in LABELS:
            read = LABELS[meaning.target].read_or_flag
        else:
            continue
        for entry in _KEY_ENTRY.findall(cells.tidy(layout.headings[i][:200])):
            number, word = (read(re.sub(other, "", entry)) for other in (r"\D", r"[\d=:-]"))
            differs = number != word and ("=" in entry or word != cells.UNREADABLE)
            if differs and any(cells.bare_number(cell) is not None for cell in columns[i]):
                cause = f"its key {shown(entry.strip())} is not the codebook's."
                yield _doubt(layout.headings[i], f"{cause} Write words in place of the numbers.")
                break


def _doubt(heading: str, cause: str) -> Problem:
    name = shown(heading.strip())
    return Problem(("body", name.strip('"')), f"column {name}: {cause}", "ambiguous")


def _about_options(layout: Layout, options: ReadingOptions) -> Iterator[Problem]:
    present = {cells.key(heading) for heading in layout.headings}
    for heading in [assignment.rpartition("=")[0] for assignment in options.column]:
        if cells.key(heading) not in present:
            yield _doubt(heading, "the table has no such column to assign.")


def _about_headings(layout: Layout, options: ReadingOptions, labelled: bool) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for i, meaning in layout.meanings.items():
        heading = layout.headings[i]
        target = "outcome" if meaning.target in SURVIVAL_LABELS else meaning.target
        if target in first and (target in FIELD_NAMED or (labelled and target != "id")):
            yield _doubt(
                heading,
                f"this and column {shown(first[target])} both hold {target}. "
                + (
                    "Drop or rename one."
                    if cells.key(heading) == cells.key(first[target])
                    else "Drop one, or name it with --ignore (?ignore=)."
                ),
            )
        first.setdefault(target, heading)
        if meaning.unknown_unit and isinstance(field := FIELD_NAMED[target], Measured):
            yield _doubt(
                heading,
                f"{shown(meaning.unknown_unit)} is not a unit of {target}. If the values are in "
                f"{cells.ranges(field)}, {_how_to_settle(heading, target)}",
            )

    ignored = {cells.key(name) for name in options.ignore}
    for i, heading in enumerate(layout.headings):
        is_unread = i not in layout.meanings and cells.key(heading) not in ignored
        if is_unread and (near := nearly(heading)) and near not in first:
            yield _doubt(heading, f"is this {near}? If so, {_how_to_settle(heading, near)}")


def _how_to_settle(heading: str, target: str) -> str:
    name = shown(heading.strip()).strip('"')
    return f'add --column "{name}={target}" (?column=). If not, --ignore "{name}" (?ignore=).'


def _about_levels(layout: Layout, columns: list[Row], codes: bool) -> Iterator[Problem]:
    for i, meaning in layout.meanings.items():
        field = FIELD_NAMED.get(meaning.target)
        if not isinstance(field, Graded):
            continue
        given = [cell for cell in columns[i] if not cells.is_missing(cell)]
        unlabelled = [cell for cell in given if not cells.label_code(field, cell)]
        numbers = [n for cell in unlabelled if (n := cells.bare_number(cell)) is not None]
        has_words = any(cells.bare_number(cell) is None for cell in given)
        if codes and 0 in numbers:
            yield _doubt(
                layout.headings[i],
                f"it holds 0, so its levels may be counted from 0. The codes are "
                f"{cells.codebook(field)}. Use labels, and an empty cell for not examined.",
            )
        elif not codes and numbers and (not has_words or 2 * len(numbers) > len(given)):
            yield _doubt(
                layout.headings[i],
                f"it holds numbers, such as {shown(numbers[0])}, which could mean several things. "
                f"{_unit_advice(field)}{cells.ways_out(field)}",
            )


def _unit_advice(field: Graded) -> str:
    if not field.measure:
        return ""
    units = [field.measure.field.unit, *field.measure.field.stated_units]
    return f"End the heading with its unit: {', '.join(f'({unit.symbol})' for unit in units)}. "


def _about_outcomes(layout: Layout, columns: list[Row]) -> Iterator[Problem]:
    outcomes = [i for i, meaning in layout.meanings.items() if meaning.target in SURVIVAL_LABELS]
    for i in outcomes:
        numbers = {cells.bare_number(cell) for cell in columns[i]}
        if 0 in numbers and numbers & {2, 3}:
            yield _doubt(
                layout.headings[i],
                "it holds both 0 and 2 or 3, so it may be counted from 0. Write lived or died.",
            )
    if outcomes:
        return
    for heading in filter(names_death, layout.headings):
        name = shown(heading.strip()).strip('"')
        yield _doubt(
            heading,
            f"1 means lived everywhere else. If 1 or yes here means that the horse died, add "
            f'--column "{name}=died" (?column=). If it means lived, --column "{name}=survived".',
        )
        return
    yield Problem(
        ("body",),
        "No column holds the outcome. Add one named outcome, with lived or died, or assign yours "
        'with --column "Result=outcome" (?column=).',
    )
