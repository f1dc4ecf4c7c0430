"""What a clinic adds to the built-in codebook. This is all of a codebook that a version stores."""

from dataclasses import dataclass, field, replace

from colicast_data.codebook.findings import Field, Graded, Level, Measured, Unit
from colicast_data.codebook.spelling import key, split_bracket

OWN_GROUP = "This clinic's own"
LARGEST = 1e24
MOST_FINDINGS, MOST_LEVELS, MOST_LEVELS_IN_ALL = 20, 20, 200
MOST_WORDS = 500
"""Words, headings and ignored columns together."""

_UNITS_BY_MINUTES = {
    1 / 60: ("seconds", "second", "secs", "sec", "s"),
    1: ("minutes", "minute", "mins", "min"),
    60: ("hours", "hour", "hrs", "hr", "h"),
    24 * 60: ("days", "day", "d"),
}


@dataclass(frozen=True)
class OwnFinding:
    """A column that was learned: a number, or else one of `levels`."""

    name: str
    heading: str
    unit: str = ""
    levels: tuple[str, ...] = ()

    def declared(self) -> Field:
        title = split_bracket(self.heading)[0]
        if self.levels:
            levels = tuple(Level(label, label) for label in self.levels)
            return Graded(self.name, title, levels, group=OWN_GROUP, is_own=True)
        unit, *others = _units_for(self.unit)
        number = Measured(self.name, title, unit, -LARGEST, LARGEST)
        return replace(number, stated_units=tuple(others), group=OWN_GROUP, is_own=True)


def _units_for(symbol: str) -> list[Unit]:
    """Return the unit and, if it is one of time, the others that convert to it."""
    times = _UNITS_BY_MINUTES.items()
    for minutes, spellings in times:
        if key(symbol) in spellings:
            others = [Unit(names[0], names, minutes / n) for n, names in times if n != minutes]
            return [Unit(symbol, spellings), *others]
    return [Unit(symbol)]


@dataclass(frozen=True)
class Word:
    """Under this heading, this text is this label. With no label it is not examined."""

    heading: str
    text: str
    label: str

    def __str__(self) -> str:
        return f"{self.heading}:{self.text}={self.label}"


@dataclass(frozen=True)
class Additions:
    findings: tuple[OwnFinding, ...] = ()
    headings: dict[str, str] = field(default_factory=dict)
    """From a heading to what it holds, as the `column` option writes it."""
    words: tuple[Word, ...] = ()
    ignored: tuple[str, ...] = ()
    """Headings that raise no doubt."""
