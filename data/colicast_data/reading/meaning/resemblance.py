"""Which finding a column looks like, when its heading is not known. It is asked, never assumed."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from difflib import get_close_matches

from colicast_data.codebook.codebook import Codebook
from colicast_data.codebook.findings import Field, Graded
from colicast_data.codebook.spelling import (
    LONGEST,
    has_phrase,
    is_missing,
    key,
    split_bracket,
    words_in,
)
from colicast_data.reading.meaning.headings import specimen_in

_FLUID = "Abdominocentesis"
"""A heading has to name this specimen: protein or lactate alone is the blood's."""
_SHORTEST_TO_MISSPELL, _LEAST_SIMILARITY = 4, 0.82
_A_UNIT = re.compile(r"\b(mm|hr|Hr)\b")
_TOO_COMMON = frozenset({"yes", "no", "y", "n", "true", "false", "none", "nil", "normal", "other"})


def resembled(
    heading: str, cells: list[str], codebook: Codebook, held: Container[str] = ()
) -> str | None:
    """Return the finding, of those not `held`, that an unread column looks like."""
    names = _resemblances(heading[:LONGEST], cells, codebook)
    return next((name for name in names if name not in held), None)


def _resemblances(heading: str, cells: list[str], codebook: Codebook) -> Iterator[str]:
    specimen = specimen_in(words_in(heading), codebook)
    if specimen:
        fields = [f for f in codebook.findings if f.group == specimen]
    else:
        fields = [f for f in codebook.findings if f.group != _FLUID or isinstance(f, Graded)]
        yield from _by_spelling(heading, fields)
    fields = [f for f in fields if f.name not in codebook.treatments]
    yield from _by_phrase(heading, [f for f in fields if specimen or f.group != _FLUID])
    yield from _by_labels(cells, fields, codebook)


def _by_spelling(heading: str, fields: list[Field]) -> list[str]:
    names = {key(spelling): field.name for field in fields for spelling in field.headings}
    long_enough = [spelling for spelling in names if len(spelling) >= _SHORTEST_TO_MISSPELL]
    stem = key(split_bracket(heading)[0])
    nearest = get_close_matches(stem, long_enough, n=1, cutoff=_LEAST_SIMILARITY)
    # A known heading without its first word is not a misspelling of it.
    return [names[near] for near in nearest if near == stem or not near.endswith(stem)]


def _by_phrase(heading: str, fields: list[Field]) -> list[str]:
    """The longest heading or telling word that stands within this heading decides."""
    # In a bracket, mm and hr are units, and only MM and HR the findings.
    name, bracket = split_bracket(heading)
    words, found = words_in(f"{name} {_A_UNIT.sub('', bracket)}"), dict[str, str]()
    for field in fields:
        # The fluid's headings all hold the specimen's name, so they tell nothing apart.
        for phrase in (() if field.group == _FLUID else field.headings) + field.telling_words:
            if has_phrase(words, phrase) if words_in(phrase) else phrase in heading:
                found.setdefault(phrase, field.name)
    return [found[max(found, key=len)]] if found else []


def _by_labels(cells: list[str], fields: list[Field], codebook: Codebook) -> Iterator[str]:
    """Most cells are a finding's labels, and some label is that finding's alone."""
    graded = [field for field in codebook.built_in if isinstance(field, Graded)]

    def is_peculiar(label: str) -> bool:
        owners = [field for field in graded if field.code_of(label)]
        return len(owners) == 1 and key(label) not in _TOO_COMMON and not re.search(r"\d", label)

    given = Counter(cell for cell in cells if not is_missing(cell))
    for field in (field for field in graded if field in fields):
        labels = [cell for cell in given if field.code_of(cell)]
        are_most = 2 * sum(given[label] for label in labels) > given.total()
        if are_most and any(map(is_peculiar, labels)):
            yield field.name
