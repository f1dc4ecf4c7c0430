"""What a table's header and first rows leave in doubt. Each doubt lists the ways to settle it."""

import re
from collections import Counter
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
from colicast_data.reading.meaning.headings import can_be_named

CODES = choice("They are the codebook's codes", "codes", "true")

_KEY_ENTRY = re.compile(r"\b\d\b[ =:-]*[a-z][a-z _]*|[a-z][a-z _]*[ =:-]*\b\d\b")
_DEATH = frozenset({"died", "dead", "death", "euthanised", "euthanized", "mortality", "pts"})
_ENOUGH_FOR_A_MEDIAN = 3
_MOST_OUTCOME_WORDS, _MOST_CHOICES, _MOST_KEYED_NUMBERS = 20, 20, 10
_LONGEST_KEYED_HEADING = 200
_LEAST_PROTEIN_IN_GRAMS_PER_LITRE = 20


def leaving_out(heading: str) -> Choice:
    return choice(f"Do not read {heading.strip()}", "ignore", heading.strip())


def holding(heading: str, target: str, title: str) -> Choice:
    return choice(title, "column", f"{heading.strip()}={target}")


def _word_choice(heading: str, text: str, label: str, title: str) -> Choice:
    return choice(title, "word", f"{heading.strip()}:{text.strip()}={label}")


def about_unread(heading: str, name: str, codebook: Codebook) -> Problem:
    if not can_be_named(heading):
        return doubt(heading, f"it looks like {name}. Rename it if it is.", [leaving_out(heading)])
    field = codebook.fields[name]
    choices = [holding(heading, name, field.title)]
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
    elif field.usual_median < inf and _suggests_another_unit(field, _numbers(column), fields):
        values = _numbers(column)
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
    # Values above the main unit's range are read in the second, which is right only if all are.
    if above:
        return above < len(values)
    # A laboratory that gives the blood's protein in g/L gives the fluid's so too.
    protein = [n for column in fields if column.target == "total_protein" for n in _numbers(column)]
    return is_high and median(protein or [0]) >= _LEAST_PROTEIN_IN_GRAMS_PER_LITRE


def _numbers(column: Sampled) -> list[float]:
    return [number for cell in column.cells if (number := bare_number(cell)) is not None]


def about_numbers(column: Sampled, cells: CellReader) -> Iterator[Problem]:
    """Under a graded finding, numbers may be its measurement, or codes that count from 0."""
    field = cells.target
    if not isinstance(field, Graded) or field.is_own or cells.habits.only_labels_count:
        return
    given, numbers, are_all_numbers = 0, list[float](), True
    for cell, count in Counter(column.cells).items():
        if (text := cells.text(cell)) is not None:
            given += count
            if (number := bare_number(text)) is None:
                are_all_numbers = False
            elif not field.code_of(text):
                numbers += [number] * count
    are_most = 2 * len(numbers) > given or are_all_numbers
    if cells.habits.codes and 0 in numbers:
        cause = f"it holds 0, so its levels may be counted from 0. The codes are {field.codes}."
        not_examined = _word_choice(column.heading, "0", "", "0 is not examined")
        choices = [not_examined, leaving_out(column.heading)]
        yield doubt(column.heading, cause, choices, numbers.count(0))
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
    heading, target = column.heading, cells.target
    if isinstance(target, Measured) or (isinstance(target, Graded) and target.is_own):
        return
    texts = filter(None, map(cells.text, set(column.cells)))
    numbers = sorted(text for text in texts if bare_number(text) is not None)
    if not numbers:
        return
    if column.target == "outcome" and _names_only_death(heading):
        yield _about_a_death_column(heading)
    if entry := _entry_unlike_the_codebook(heading, cells):
        for text in numbers[:_MOST_KEYED_NUMBERS]:
            cause = f"its key {shown(entry)} is not the codebook's. What is {shown(text)}?"
            yield doubt(heading, cause, meanings_of_word(heading, text, cells))


def _names_only_death(heading: str) -> bool:
    words = words_in(heading)
    names_survival = any(map(SURVIVAL["outcome"].read, words))
    return not (_DEATH.isdisjoint(words) or names_survival or re.search(r"\d", heading))


def _entry_unlike_the_codebook(heading: str, cells: CellReader) -> str | None:
    by_the_codebook = CellReader(cells.target, Habits(codes=True), cells.levels)
    for entry in _KEY_ENTRY.finditer(tidy(heading[:_LONGEST_KEYED_HEADING])):
        number = by_the_codebook[re.sub(r"\D", "", entry[0])]
        word = by_the_codebook[re.sub(r"[\d=:-]", "", entry[0])]
        if number != word and ("=" in entry[0] or word != UNREADABLE):
            return entry[0].strip()
    return None


def about_none(column: Sampled, cells: CellReader, nones: Nones) -> Iterator[Problem]:
    is_open = not nones.are_missing and word_key("None") not in cells.habits.words
    if is_open and nones.measured and column in nones.graded:
        other = shown(nones.measured[0].heading)
        choices = [_word_choice(column.heading, "None", "", "Not examined")]
        if cells.levels and cells.levels.code_of("none"):
            choices.append(_word_choice(column.heading, "None", "none", "There was none"))
        cause = f'"None" may mean not examined here, as it does under {other}.'
        yield doubt(column.heading, cause, choices, [c.strip() for c in column.cells].count("None"))


def about_an_outcome(column: Sampled) -> Problem | None:
    """Ask, of a table with no outcome, whether this column holds it, if it may."""
    heading, words = column.heading, words_in(column.heading)
    if words and words[0] in _DEATH:
        return _about_a_death_column(heading)
    values = {cell for cell in set(column.cells) if not is_missing(cell)}
    if "outcome" in words or (len(values) <= _MOST_OUTCOME_WORDS and any(map(_is_a_fate, values))):
        choices = [holding(heading, "outcome", "It is the outcome")]
        return doubt(heading, "is this the outcome? No other column holds it.", choices)
    return None


def _is_a_fate(text: str) -> bool:
    return bare_number(text) is None and SURVIVAL["outcome"].read(text) is not None


def _about_a_death_column(heading: str) -> Problem:
    cause = "1 means lived everywhere else. Does 1 or yes here mean that the horse died?"
    died = holding(heading, "died", "It means died")
    return doubt(heading, cause, [died, holding(heading, "survived", "It means lived")])


def about_no_outcome(unread: Iterable[Sampled]) -> Problem:
    choices = [
        holding(heading, "outcome", f"{heading.strip()} is the outcome")
        for heading, _, cells in unread
        if key(heading) and 1 < len(set(cells)) <= _MOST_OUTCOME_WORDS
    ]
    cause = "No column holds the outcome. Add one named outcome, with lived or died."
    return doubt(None, cause, choices[:_MOST_CHOICES])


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
    return [_word_choice(heading, text, label, title) for label, title in titles.items()]


def _in_each_unit(heading: str, field: Measured) -> list[Choice]:
    return [
        holding(heading, f"{field.name} ({unit.symbol})", f"It is in {unit.symbol}")
        if unit.symbol
        else holding(heading, field.name, "It is in the unit that was learned")
        for unit in field.units
    ]
