"""What a table's header and first rows leave in doubt. Each doubt lists the ways to settle it."""

import re
from collections.abc import Iterable, Iterator
from math import inf
from statistics import median

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded, Measured
from colicast_data.codebook.outcomes import SURVIVAL
from colicast_data.codebook.spelling import bare_number, is_missing, key, tidy, word_key, words_in
from colicast_data.problems import Choice, Problem, choice, doubt, shown
from colicast_data.reading.cells import UNREADABLE, CellReader, Habits
from colicast_data.reading.meaning.habits import Nones, Sampled

CODES = choice("They are the codebook's codes", "codes", "true")

_KEY_ENTRY = re.compile(r"\b\d\b[ =:-]*[a-z][a-z _]*|[a-z][a-z _]*[ =:-]*\b\d\b")
_DEATH = frozenset({"died", "dead", "death", "euthanised", "euthanized", "mortality", "pts"})
_ENOUGH_FOR_A_MEDIAN = 3
_FEW_VALUES = 20


def leaving_out(heading: str) -> Choice:
    return choice(f"Do not read {heading.strip()}", "ignore", heading.strip())


def meaning_of_word(heading: str, text: str, label: str, title: str) -> Choice:
    return choice(title, "word", f"{heading.strip()}:{text.strip()}={label}")


def about_unread(heading: str, name: str, codebook: Codebook) -> Problem:
    field = codebook.fields[name]
    choices = [choice(field.title, "column", f"{heading.strip()}={name}")]
    if isinstance(field, Graded) and field.measure:
        choices += _in_each_unit(heading, field.measure.field)
    return doubt(heading, f"is this {name}? It looks like it.", [*choices, leaving_out(heading)])


def about_a_second(heading: str, first: str, target: str) -> Problem:
    cause = f"this and column {shown(first)} both hold {target}."
    if key(heading) == key(first):
        return doubt(heading, f"{cause} Drop or rename one.")
    return doubt(heading, f"{cause} Only one can be read.", map(leaving_out, (heading, first)))


def about_the_unit(
    column: Sampled, cells: CellReader, unknown_unit: str, fields: list[Sampled]
) -> Iterator[Problem]:
    """The heading may state a unit that is not known. Or none, where two units overlap."""
    if not isinstance(field := cells.target, Measured) or cells.habits.unit:
        return
    choices = _in_each_unit(column.heading, field)
    if unknown_unit:
        cause = f"{shown(unknown_unit)} is not a unit of {field.name}, which is in {field.ranges}."
        yield doubt(column.heading, cause, [*choices, leaving_out(column.heading)])
    elif field.usual_median < inf and _suggests_another_unit(
        field, values := _numbers(column), fields
    ):
        cause = (
            f"it states no unit, and its values, up to {shown(max(values))}, suggest "
            f"{field.units[1].symbol} rather than {field.unit.symbol}."
        )
        yield doubt(column.heading, cause, choices[::-1], len(values))


def _suggests_another_unit(field: Measured, values: list[float], fields: list[Sampled]) -> bool:
    above = sum(value > field.high for value in values)
    is_high = bool(values) and median(values) > field.usual_median
    if field.second_unit is None:
        return (is_high and len(values) >= _ENOUGH_FOR_A_MEDIAN) or above > max(1, len(values) / 10)
    # Values past the main unit's range are read in the second, so all must be or none. And a
    # laboratory that gives the blood's protein in g/L gives the fluid's so too.
    protein = [n for column in fields if column.target == "total_protein" for n in _numbers(column)]
    return above < len(values) and (above > 0 or (is_high and median(protein or [0]) >= 20))


def _numbers(column: Sampled) -> list[float]:
    return [number for cell in column.cells if (number := bare_number(cell)) is not None]


def about_numbers(column: Sampled, cells: CellReader) -> Iterator[Problem]:
    """Numbers under a level's heading. Those of a finding with no measurement are unknown words."""
    field = cells.target
    if not isinstance(field, Graded) or field.is_own or cells.habits.only_labels_count:
        return
    given = [text for cell in column.cells if (text := cells.text(cell)) is not None]
    numbers = [
        n for text in given if not field.code_of(text) and (n := bare_number(text)) is not None
    ]
    are_most = 2 * len(numbers) > len(given) or None not in map(bare_number, given)
    if cells.habits.codes and 0 in numbers:
        cause = f"it holds 0, so its levels may be counted from 0. The codes are {field.codes}."
        not_examined = meaning_of_word(column.heading, "0", "", "0 is not examined")
        yield doubt(
            column.heading, cause, [not_examined, leaving_out(column.heading)], numbers.count(0)
        )
    elif field.measure and not cells.habits.codes and numbers and are_most:
        measured = field.measure.field
        units = ", ".join(f"({unit.symbol})" for unit in measured.units)
        cause = (
            f"it holds numbers, such as {shown(numbers[0])}, which could be {measured.name} or "
            f"the codes {field.codes}. A heading may end with its unit: {units}."
        )
        choices = [*_in_each_unit(column.heading, measured), CODES, leaving_out(column.heading)]
        yield doubt(column.heading, cause, choices, len(numbers))


def about_a_key(column: Sampled, cells: CellReader) -> Iterator[Problem]:
    """A heading may give a key to its numbers, as in `Outcome (1=died)`, unlike the codebook's."""
    if isinstance(cells.target, Measured) or getattr(cells.target, "is_own", False):
        return
    plain = CellReader(cells.target, Habits(codes=True), cells.levels)
    texts = filter(None, map(cells.text, set(column.cells)))
    numbers = sorted(text for text in texts if bare_number(text) is not None)
    words = set(words_in(column.heading))
    names_only_death = words & _DEATH and not any(map(SURVIVAL["outcome"].read, words))
    if (
        numbers
        and column.target == "outcome"
        and names_only_death
        and not re.search(r"\d", column.heading)
    ):
        yield _about_a_death_column(column.heading.strip())
    for entry in _KEY_ENTRY.findall(tidy(column.heading[:200])) if numbers else ():
        number, word = (plain[re.sub(other, "", entry)] for other in (r"\D", r"[\d=:-]"))
        if number != word and ("=" in entry or word != UNREADABLE):
            for text in numbers[:10]:
                cause = (
                    f"its key {shown(entry.strip())} is not the codebook's. What is {shown(text)}?"
                )
                yield doubt(column.heading, cause, meanings_of_word(column.heading, text, cells))
            return


def about_none(column: Sampled, cells: CellReader, nones: Nones) -> Iterator[Problem]:
    is_open = not nones.are_missing and word_key("None") not in cells.habits.words
    if is_open and nones.measured and column in nones.graded:
        other = shown(nones.measured[0].heading)
        choices = [meaning_of_word(column.heading, "None", "", "Not examined")]
        if cells.levels and cells.levels.code_of("none"):
            choices.append(meaning_of_word(column.heading, "None", "none", "There was none"))
        cause = f'"None" may mean not examined here, as it does under {other}.'
        yield doubt(column.heading, cause, choices, [c.strip() for c in column.cells].count("None"))


def about_an_outcome(column: Sampled) -> Problem | None:
    """Ask, of a table with no outcome, whether this column holds it, if it may."""
    heading, given = column.heading.strip(), [c for c in column.cells if not is_missing(c)]
    if not _DEATH.isdisjoint(words_in(heading)[:1]):
        return _about_a_death_column(heading)
    fates = {
        c for c in set(given) if bare_number(c) is None and SURVIVAL["outcome"].read(c) is not None
    }
    if "outcome" in words_in(heading) or (fates and len(set(given)) <= _FEW_VALUES):
        choices = [choice("It is the outcome", "column", f"{heading}=outcome")]
        return doubt(heading, "is this the outcome? No other column holds it.", choices)
    return None


def _about_a_death_column(heading: str) -> Problem:
    choices = [choice("It means died", "column", f"{heading}=died")]
    choices.append(choice("It means lived", "column", f"{heading}=survived"))
    cause = "1 means lived everywhere else. Does 1 or yes here mean that the horse died?"
    return doubt(heading, cause, choices)


def about_no_outcome(unread: Iterable[Sampled]) -> Problem:
    headings = [
        c.heading.strip() for c in unread if key(c.heading) and 1 < len(set(c.cells)) <= _FEW_VALUES
    ]
    choices = [choice(f"{h} is the outcome", "column", f"{h}=outcome") for h in headings[:20]]
    cause = "No column holds the outcome. Add one named outcome, with lived or died."
    return doubt(None, cause, choices)


def about_unmet(options: set[tuple[str, str]]) -> list[Problem]:
    return [
        doubt(None, f"{name} {shown(value)}: the table has no such column.")
        for name, value in sorted(options)
    ]


def meanings_of_word(heading: str, text: str, cells: CellReader) -> list[Choice]:
    titles = {level.label: level.title for level in cells.levels.in_order} if cells.levels else {}
    if isinstance(cells.target, Graded | Measured):
        titles[""] = "Not examined"
    else:
        titles = {label: label.capitalize() for label in cells.target.labels} | {"": "Not known"}
    return [meaning_of_word(heading, text, label, title) for label, title in titles.items()]


def _in_each_unit(heading: str, field: Measured) -> list[Choice]:
    return [
        choice(
            f"It is in {unit.symbol or 'the unit that was learned'}",
            "column",
            f"{heading.strip()}={field.name}" + f" ({unit.symbol})" * bool(unit.symbol),
        )
        for unit in field.units
    ]
