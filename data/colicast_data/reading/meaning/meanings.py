"""Decide what each column of a table holds, from its heading, its neighbours and its cells."""

import re
from collections.abc import Iterator

from colicast_data.codebook.findings import Graded
from colicast_data.codebook.outcomes import SURVIVAL
from colicast_data.codebook.spelling import is_missing, key, quantity, split_bracket
from colicast_data.reading.meaning.headings import CASE_WORDS, Headings, Meaning
from colicast_data.reading.table import Key, Table

_MOST_VISITS = 20
_A_NUMBER = re.compile(r"\d")
_A_DATE = re.compile(
    r"\d{1,4}[-/. ](?:\d{1,2}|[^\W\d]{3,9})[-/. ,]+\d{2,4}\b|[a-zA-Z]{3,9} \d{1,2},? \d{4}"
)


def meanings_in(table: Table, headings: Headings, codes: bool) -> Iterator[tuple[Key, Meaning]]:
    if table.layout is not None:
        for i, name in table.layout.items():
            if name in headings.targets and key(table.headings[i]) not in headings.ignored:
                yield i, Meaning(name)
        return
    usual = {i: headings.usual(heading) for i, heading in table.headings.items()}
    held = {meaning.target for meaning in usual.values() if meaning}
    is_json = table.grid is not None and "json" in table.grid.ending
    for i, heading in table.headings.items():
        cells = table.sample[i]
        meaning = headings.meaning(heading) or _loose_meaning(heading, cells, headings, held)
        if meaning is None or (meaning.target == "labels" and not is_json):
            continue
        if meaning.target == "case" and not _holds_case_numbers(heading, cells, headings):
            continue
        # A version may remember Age as years, but beside a column of age_years it is the level.
        own, is_given = usual[i], key(heading) in headings.given
        if own and own.target != meaning.target and meaning.target in held and not is_given:
            meaning = own
        unit = table.units.get(i) or ("" if codes else _unit_shown(meaning, cells, headings))
        yield i, headings.with_unit(meaning.target, unit) or meaning


def first_of_each(meanings: dict[Key, Meaning], yielding: set[Key]) -> dict[Key, Key]:
    """For each column, return the one read for its target: the first that is not `yielding`."""
    kinds = {
        i: "outcome" if meaning.target in SURVIVAL.keys() - {"labels"} else meaning.target
        for i, meaning in meanings.items()
    }
    first: dict[str, Key] = {}
    for i in sorted(meanings, key=yielding.__contains__):
        first.setdefault(kinds[i], i)
    return {i: first[kind] for i, kind in kinds.items()}


def _holds_case_numbers(heading: str, cells: list[str], headings: Headings) -> bool:
    """A column headed Visit may instead hold a date, a kind of visit, or a count of visits."""
    if key(heading).startswith("case") or key(heading) in {**headings.given, **headings.remembered}:
        return True
    values = {cell.strip() for cell in cells if not is_missing(cell)}
    is_a_count = all(value.isdecimal() and int(value) <= _MOST_VISITS for value in values)
    are_numbers = all(_A_NUMBER.search(value) and not _A_DATE.match(value) for value in values)
    says_it_is_a_number = key(split_bracket(heading)[0]) not in CASE_WORDS
    return (says_it_is_a_number or are_numbers) and not is_a_count


def _loose_meaning(
    heading: str, cells: list[str], headings: Headings, held: set[str]
) -> Meaning | None:
    """Treatment is `surgery` if it says surgical or medical, and not if it lists drugs."""
    if key(heading) in headings.ignored:
        return None
    for field in headings.codebook.findings:
        if isinstance(field, Graded) and key(heading) in field.loose_headings:
            has_a_label = any(map(field.code_of, set(cells)))
            if has_a_label and field.name not in held:
                return Meaning(field.name, is_loose=True)
    return None


def _unit_shown(meaning: Meaning, cells: list[str], headings: Headings) -> str:
    """Among bare numbers, a refill of 2-3, <2 or 2 s shows that they are seconds and not codes."""
    field = headings.codebook.fields.get(meaning.target)
    if not isinstance(field, Graded) or not field.measure or field.measure.field.stated_units:
        return ""
    found = list(filter(None, map(quantity, set(cells))))
    has_bare_numbers = any(not (each.unit or each.is_rough) for each in found)
    units = field.measure.field.unit_spelled
    has_measurements = any(each.is_rough or key(each.unit) in units for each in found)
    return field.measure.field.unit.symbol if has_bare_numbers and has_measurements else ""
