"""What a heading names: a finding, an outcome, an identifier, or nothing that is used."""

import re
from typing import NamedTuple

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Graded, Measured, Unit
from colicast_data.codebook.outcomes import OUTCOMES
from colicast_data.codebook.spelling import LONGEST, has_phrase, key, split_bracket, words_in
from colicast_data.problems import bad_option, suggestion
from colicast_data.reading.options import ReadingOptions


def _numbered(*things: str) -> tuple[str, ...]:
    return tuple(
        f"{thing} {n}" for thing in things for n in ("id", "no", "nr", "num", "number", "ref")
    )


CASE_WORDS = ("case", "admission", "episode", "visit", "encounter", "consult", "accession")
OTHER_COLUMNS = {
    "id": (),
    "case": (*_numbered(*CASE_WORDS), *CASE_WORDS[1:]),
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
DATE_ORDERS = ("date", "date_day_first", "date_month_first")
"""Only the `column` option gives a column one of these meanings, or `time`, or `died`."""

_SPANS = frozenset({"hours", "h", "days", "d", "weeks", "months", "years"})
_LATER = ("post", "postop", "after", "discharge", "recheck", "follow up")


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
        self.targets = {*codebook.fields, *OTHER_COLUMNS, *OUTCOMES, *DATE_ORDERS, "time"}
        self.ignored = {key(heading) for heading in options.ignore}
        self.given = dict(map(self._assignment, options.column))
        stored = codebook.additions.headings.items()
        self.remembered = dict(self._assignment(f"{heading}={said}") for heading, said in stored)
        if options.codes:
            # The numbers under Age are then codes, even if they were years in the training.
            for heading, target in self._plain.items():
                if isinstance(codebook.fields.get(target), Graded):
                    self.remembered.pop(heading, None)

    def meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST or (name := key(heading)) in self.ignored:
            return None
        return self.given.get(name) or self.remembered.get(name) or self.usual(heading)

    def usual(self, heading: str) -> Meaning | None:
        """Read `HR`, `Age (years)` or `temp_f`, as if no option had ever been given."""
        if len(heading) > LONGEST:
            return None
        whole = key(heading)
        if whole in self._plain:
            return Meaning(self._plain[whole])
        for end in range(len(whole) - 1, 0, -1):
            target, unit = self._plain.get(whole[:end]), whole[end:]
            if target and (found := self.with_unit(target, unit)):
                return found
        name, bracket = split_bracket(heading)
        if not bracket or (target := self._plain.get(key(name))) is None:
            return None
        if target in OUTCOMES and not _SPANS.isdisjoint(words_in(bracket)):
            return None  # Survival at 30 days is not the outcome of the stay.
        if self.is_foreign(bracket, name):
            return self.usual(f"{bracket} {name}")
        # Brackets may also repeat the name, as in "Heart rate (HR)", or explain a level or outcome.
        is_measured = isinstance(self.codebook.fields.get(target), Measured)
        if is_measured and self._plain.get(key(bracket)) != target:
            return Meaning(target, unknown_unit=bracket)
        return Meaning(target)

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
        """Return the finding that each cell of a row names, by position."""
        found = ((i, self.meaning(cell)) for i, cell in enumerate(row) if cell)
        return {i: m.target for i, m in found if m and m.target in self.codebook.fields}

    def is_foreign(self, group: str, heading: str) -> bool:
        """Say whether a group makes a heading another specimen's, or a later examination's."""
        found = self.usual(heading)
        if found is None or (field := self.codebook.fields.get(found.target)) is None:
            return False
        words = words_in(group[:LONGEST])
        specimen = specimen_in(words, self.codebook)
        is_another = field.group in self.codebook.specimens and specimen not in (None, field.group)
        return is_another or any(has_phrase(words, phrase) for phrase in _LATER)

    def _assignment(self, assignment: str) -> tuple[str, Meaning]:
        """Read `Heading=name` or `Heading=name (unit)`, keeping a unit that the heading states."""
        heading, _, said = assignment.rpartition("=")
        target, unit = split_bracket(said.lower())
        if not heading or target not in self.targets:
            raise bad_option(
                "column",
                assignment,
                'is not "Heading=name", with the name of a finding, such as pulse, or outcome.'
                + suggestion(target, sorted(self.targets)),
            )
        if not can_be_named(heading):
            cause = f"needs a heading of up to {LONGEST} characters, with a letter or digit."
            raise bad_option("column", assignment, f"{cause} Rename the column.")
        stated = unit or split_bracket(heading)[1] or re.split(r"[ _]", heading.strip())[-1]
        meaning = self.with_unit(target, stated)
        if unit and meaning is None:
            raise bad_option("column", assignment, f"names a unit that {target} does not have.")
        return key(heading), meaning or Meaning(target)


def can_be_named(heading: str) -> bool:
    """Say whether an option can give this heading a meaning."""
    return len(heading) <= LONGEST and bool(key(heading))


def specimen_in(words: list[str], codebook: Codebook) -> str | None:
    """Return the specimen that some words name. Of several, the codebook's last wins."""
    for specimen, phrases in reversed(codebook.specimens.items()):
        if any(has_phrase(words, phrase) for phrase in phrases):
            return specimen
    return None
