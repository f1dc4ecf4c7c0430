"""What a heading names: a finding, an outcome, an identifier, or nothing that is used."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Field, Graded, Measured, Unit
from colicast_data.codebook.outcomes import OUTCOMES
from colicast_data.codebook.spelling import (
    LONGEST,
    has_phrase,
    is_missing,
    key,
    split_bracket,
    words_in,
)
from colicast_data.problems import bad_option, suggestion
from colicast_data.reading.options import ReadingOptions


def _numbered(*things: str) -> tuple[str, ...]:
    return tuple(
        f"{thing} {n}" for thing in things for n in ("id", "no", "nr", "num", "number", "ref")
    )


_CASES = ("case", "admission", "episode", "visit", "encounter", "consult", "accession")
OTHER_COLUMNS = {
    "id": (),
    "case": (*_numbered(*_CASES), *_CASES[1:]),
    "hospital_number": (
        *_numbered("hospital", "clinic", "patient", "horse", "equine", "animal", "pet"),
        *_numbered("record", "file", "chart", "passport", "microchip"),
        *("chart", "passport", "microchip", "UELN", "MRN", "medical record number"),
    ),
    "name": ("horse", "horse name", "patient", "patient name", "animal", "animal name", "pet name"),
    "outcome": ("final outcome",),
    "survived": ("lived", "alive", "survival", "discharged", "survived to discharge"),
    "labels": (),
    "surgical_lesion": (),
}
DATES = ("date", "date_day_first", "date_month_first", "time")
"""These and `died` are never known by their heading alone."""

_SPANS = frozenset({"hours", "h", "days", "d", "weeks", "months", "years"})
_LATER = ("post", "postop", "after", "discharge", "recheck", "follow up")
_TOO_COMMON = frozenset({"yes", "no", "y", "n", "true", "false", "none", "nil", "normal", "other"})


class Meaning(NamedTuple):
    target: str
    unit: Unit | None = None
    unknown_unit: str = ""
    is_loose: bool = False
    """Whether the heading may as well hold something else, so that only labels count."""


class Headings:
    """The headings that a codebook knows, under the options given and those remembered."""

    def __init__(self, codebook: Codebook, options: ReadingOptions) -> None:
        self.codebook = codebook
        # A built-in name wins over a title of the clinic's, such as Pulse for "Pulse (digital)".
        fields = sorted(codebook.fields.values(), key=lambda field: not field.is_own)
        self._plain = {key(name): field.name for field in fields for name in field.headings}
        for target, names in OTHER_COLUMNS.items():
            self._plain |= dict.fromkeys(map(key, (target, *names)), target)
        self.targets = {*codebook.fields, *OTHER_COLUMNS, *OUTCOMES, *DATES}
        self.ignored = {key(heading) for heading in options.ignore}
        self.given = dict(map(self._assignment, options.column))
        remembered = dict(
            self._assignment(f"{h}={t}") for h, t in codebook.additions.headings.items()
        )
        self.remembered = {
            heading: meaning
            for heading, meaning in remembered.items()
            # Given `codes`, the numbers under Age are codes, though they were once years.
            if not (options.codes and isinstance(self._field_named(heading), Graded))
        }

    def meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST or (name := key(heading)) in self.ignored:
            return None
        return self.given.get(name) or self.remembered.get(name) or self.usual(heading)

    def usual(self, heading: str) -> Meaning | None:
        """Read `HR`, `Age (years)` or `temp_f`, as if no option had ever been given."""
        whole = key(heading)
        if whole in self._plain:
            return Meaning(self._plain[whole])
        for end in range(len(whole) - 1, 0, -1):
            if (target := self._plain.get(whole[:end])) and (
                found := self.with_unit(target, whole[end:])
            ):
                return found
        name, bracket = split_bracket(heading)
        if not bracket or (target := self._plain.get(key(name))) is None:
            return None
        if target in OUTCOMES and not _SPANS.isdisjoint(words_in(bracket)):
            return None
        if self.is_foreign(bracket, name):
            return self.usual(f"{bracket} {name}")
        # Brackets may also repeat the name, as in "Heart rate (HR)", or explain a level or outcome.
        is_unit = isinstance(self.codebook.fields.get(target), Measured)
        return Meaning(
            target, unknown_unit=bracket * (is_unit and self._plain.get(key(bracket)) != target)
        )

    def with_unit(self, target: str, spelling: str) -> Meaning | None:
        """Under a graded finding, a unit means that the column holds its measurement."""
        field = self.codebook.fields.get(target)
        if isinstance(field, Graded):
            field = field.measure.field if field.measure else None
        if field is None or not key(spelling):
            return None
        units = field.unit_spelled
        unit = units.get(key(spelling)) or units.get(key(spelling).removeprefix("in"))
        return Meaning(field.name, unit) if unit else None

    def fields_in(self, row: list[str]) -> dict[int, str]:
        found = ((i, self.meaning(cell)) for i, cell in enumerate(row) if cell)
        return {i: m.target for i, m in found if m and m.target in self.codebook.fields}

    def is_foreign(self, group: str, heading: str) -> bool:
        """Say whether a group makes a heading another specimen's, or a later examination's."""
        words = words_in(group[:LONGEST])
        found, specimen = self.usual(heading), self._specimen(words)
        field = self.codebook.fields.get(found.target) if found else None
        if field is None:
            return False
        is_another = specimen is not None and field.group in self.codebook.specimens.keys() - {
            specimen
        }
        return is_another or any(has_phrase(words, phrase) for phrase in _LATER)

    def resembled(self, heading: str, cells: list[str], held: Container[str]) -> str | None:
        """Return the finding, of those not `held`, that an unread column looks like."""
        heading = heading[:LONGEST]
        words, specimens = words_in(heading), self.codebook.specimens
        specimen = self._specimen(words)
        fields = [
            field
            for field in self.codebook.findings
            if (field.group == specimen if specimen else field.group != "Abdominocentesis")
            or (not specimen and isinstance(field, Graded) and field.group in specimens)
        ]
        for name in self._resemblances(heading, words, cells, fields, bool(specimen)):
            if name not in held:
                return name
        return None

    def _resemblances(
        self, heading: str, words: list[str], cells: list[str], fields: list[Field], sampled: bool
    ) -> Iterator[str]:
        spelled = {key(name): f.name for f in fields for name in f.headings if len(key(name)) > 3}
        if not sampled:
            stem = key(split_bracket(heading)[0])
            near = get_close_matches(stem, spelled, n=1, cutoff=0.82)
            yield from (spelled[name] for name in near if name == stem or not name.endswith(stem))
        evidence = [field for field in fields if field.name not in self.codebook.treatments]
        phrases = [
            (phrase, field.name)
            for field in evidence
            # Of a specimen's findings the word that tells is not its name, which they all share.
            for phrase in self._phrases(field, sampled)
            if (has_phrase(words, phrase) if words_in(phrase) else phrase in heading)
        ]
        if phrases:
            yield max(phrases, key=lambda found: len(found[0]))[1]
        given = Counter(cell for cell in cells if not is_missing(cell))
        for field in evidence:
            if isinstance(field, Graded) and not field.is_own:
                labels = [cell for cell in given if field.code_of(cell)]
                is_mostly = 2 * sum(given[cell] for cell in labels) > given.total()
                if is_mostly and any(self._is_peculiar(cell) for cell in labels):
                    yield field.name

    def _phrases(self, field: Field, sampled: bool) -> tuple[str, ...]:
        if field.group == "Abdominocentesis":
            return field.telling_words if sampled else ()
        return (*field.headings, *field.telling_words)

    def _is_peculiar(self, label: str) -> bool:
        owners = sum(bool(field.code_of(label)) for field in self._graded)
        return owners == 1 and key(label) not in _TOO_COMMON and not re.search(r"\d", label)

    @cached_property
    def _graded(self) -> list[Graded]:
        return [field for field in self.codebook.built_in if isinstance(field, Graded)]

    def _specimen(self, words: list[str]) -> str | None:
        named = [
            specimen
            for specimen, phrases in self.codebook.specimens.items()
            if any(has_phrase(words, phrase) for phrase in phrases)
        ]
        return named[-1] if named else None

    def _field_named(self, name: str) -> Field | None:
        return self.codebook.fields.get(self._plain.get(name, ""))

    def _assignment(self, assignment: str) -> tuple[str, Meaning]:
        """Read `Heading=name` or `Heading=name (unit)`, keeping a unit that the heading states."""
        heading, _, said = assignment.rpartition("=")
        target, unit = split_bracket(said.lower())
        if not key(heading) or len(heading) > LONGEST or target not in self.targets:
            raise bad_option(
                "column",
                assignment,
                'is not "Heading=name", with the name of a finding, such as pulse, or outcome.'
                + suggestion(target, sorted(self.targets)),
            )
        stated = unit or split_bracket(heading)[1] or re.split(r"[ _]", heading.strip())[-1]
        meaning = self.with_unit(target, stated)
        if unit and meaning is None:
            raise bad_option("column", assignment, f"names a unit that {target} does not have.")
        return key(heading), meaning or Meaning(target)
