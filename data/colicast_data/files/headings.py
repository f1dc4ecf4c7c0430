"""What a column's heading names: a finding, an outcome, or nothing that we use."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from colicast_data.cells import key, tidy, units_of
from colicast_data.findings import FIELDS, Field, Graded, Measured, Unit
from colicast_data.outcomes import SURVIVAL_LABELS

_OTHER_COLUMNS = {
    "id": ("case", "case id", "case no", "case number"),
    "hospital_number": ("hospital no", "hospital id", "patient id", "patient number", "horse id"),
    "outcome": ("final outcome",),
    "survived": ("lived", "alive", "survival", "discharged", "survived to discharge"),
    "surgical_lesion": (),
}
_DEATH = frozenset({"died", "dead", "death", "euthanised", "euthanized", "mortality", "pts"})
_IN_BRACKETS = re.compile(r"(.+?)[(\[](.*)[)\]]")
_LONGEST = 100

TARGETS = (*(field.name for field in FIELDS), *(_OTHER_COLUMNS | SURVIVAL_LABELS))
"""All that a column can be read as."""
FIELD_NAMED = {field.name: field for field in FIELDS}


class Meaning(NamedTuple):
    target: str
    unit: Unit | None = None
    unknown_unit: str = ""


def _names(field: Field) -> tuple[str, ...]:
    return (field.name, field.title, *field.spellings)


def _measured(field: Field) -> Measured | None:
    if isinstance(field, Graded):
        return field.measure.field if field.measure else None
    return field


_PLAIN = {key(name): field.name for field in FIELDS for name in _names(field)} | {
    key(name): target for target, names in _OTHER_COLUMNS.items() for name in (target, *names)
}
_WITH_UNIT = {
    key(name) + joint + spelling: Meaning(measured.name, unit)
    for field in FIELDS
    if (measured := _measured(field))
    for name in _names(field)
    for spelling, unit in units_of(measured).items()
    for joint in ("", "in")
}


def meaning_of(heading: str) -> Meaning | None:
    """Read `HR`, `Age (years)` or `temp_f`."""
    return _meaning_of(heading) if len(heading) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _meaning_of(heading: str) -> Meaning | None:
    whole = key(heading)
    if whole in _PLAIN:
        return Meaning(_PLAIN[whole])
    if whole in _WITH_UNIT:
        return _WITH_UNIT[whole]
    bracketed = _IN_BRACKETS.fullmatch(tidy(heading))
    target = _PLAIN.get(key(bracketed[1])) if bracketed else None
    if bracketed is None or target is None:
        return None
    # Brackets may also repeat the name, as in "Heart rate (HR)", or explain a level or an outcome.
    is_unit = (
        isinstance(FIELD_NAMED.get(target), Measured) and _PLAIN.get(key(bracketed[2])) != target
    )
    return Meaning(target, unknown_unit=bracketed[2] if is_unit else "")


def meaning_as(heading: str, target: str) -> Meaning:
    """Read a heading that the user has assigned, keeping any unit that it states."""
    ending = re.search(r"([(\[].*[)\]]|[ _][^ _]+)$", tidy(heading[:_LONGEST]))
    stated = _WITH_UNIT.get(key(target) + key(ending[0])) if ending else None
    return stated or Meaning(target)


def nearly(heading: str) -> str | None:
    """Return what a heading that means nothing was probably meant to be."""
    name = key(re.split(r"[(\[]", tidy(heading[:_LONGEST]))[0])
    long_names = [known for known in _PLAIN if len(known) > 3 and _PLAIN[known] in FIELD_NAMED]
    near = get_close_matches(name, long_names, n=1, cutoff=0.82)
    return _PLAIN[near[0]] if near else None


def names_death(heading: str) -> bool:
    return key(re.split(r"[(\[]", heading[:_LONGEST])[0]) in _DEATH


def names_one_column(line: str) -> bool:
    return not re.search(r"[\t;,|]", line) and meaning_of(line) is not None
