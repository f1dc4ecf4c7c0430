"""How people spell names, words and numbers, and which of the differences count."""

import re
import unicodedata
from math import isnan
from typing import NamedTuple

LONGEST = 100
"""No heading, word or number is longer."""

_MISSING = frozenset(
    {"", "?", "-", ".", "na", "n/a", "n_a", "nan", "null", "#null!", "nd", "nr", "unknown"}
    | {"not examined", "not_examined", "not done", "not recorded", "n.d.", "n.a."}
)
_DASHES = str.maketrans("\u2212\u2013\u2014", "---")
_FOOTNOTE = re.compile("[¹²³⁰⁴-⁹①-⑳]")
# Signs that change what a word says, as in "normal ↓", and so must not be dropped as punctuation.
_SIGNS = str.maketrans({"≥": ">", "↑": "up", "↓": "down", "+": "plus"})

_DIGITS = r"\d{1,3}(?:[ '\u2019]\d{3})+(?:[.,]\d+)?|(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?"
_QUANTITY = re.compile(
    rf"(?P<bound>[<>≤≥]=?)? *(?P<number>[+-]?(?:{_DIGITS}))"
    rf"(?: *(?:-|to) *(?P<upto>{_DIGITS}))? *(?P<unit>[^\d.,]*)",
    re.ASCII,
)
_JUST = 1e-4
"""How far beyond its number a bound such as >4 is taken to be, as a share of that number."""


class Quantity(NamedTuple):
    number: float
    unit: str = ""
    is_rough: bool = False
    """Whether it stands for a range such as 2-3, or a bound such as >4."""


def tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES).strip(' \t\r\n\0"').casefold()


def key(text: str) -> str:
    """Reduce a name to what counts: not case, spacing, punctuation or footnote marks."""
    return re.sub(r"[^\w<>%]|_", "", tidy(_FOOTNOTE.sub("", text).replace("º", "")))


def word_key(text: str) -> str:
    """Reduce a cell's text likewise. Here signs count, and so does punctuation beside digits."""
    if (number := bare_number(text)) is not None:
        return str(number)
    marked = re.sub(r"[.,](?=\d)", "point", text.strip().translate(_DASHES))
    marked = re.sub(r"(?<=\d) *- *(?=\d)|-$", "dash", marked)
    return key(marked.translate(_SIGNS)) or marked


def words_in(text: str) -> list[str]:
    """Split a heading or a remark into words, also where only a capital parts them."""
    return re.findall(r"[^\W\d_]+", tidy(re.sub(r"(?<=[a-z])(?=[A-Z][a-zA-Z])", " ", text)))


def has_phrase(words: list[str], phrase: str) -> bool:
    return f" {' '.join(words_in(phrase))} " in f" {' '.join(words)} "


def split_bracket(heading: str) -> tuple[str, str]:
    """Split `Age (years)` into what stands before the bracket and inside it."""
    found = re.fullmatch(r"(?s)(.[^(\[]*)[(\[](.*)[)\]]", heading.strip())
    return (found[1].strip(), found[2].strip()) if found else (heading.strip(), "")


def is_missing(cell: str | float | None) -> bool:
    return tidy(cell) in _MISSING if isinstance(cell, str) else cell is None or isnan(cell)


def quantity(text: str) -> Quantity | None:
    """Read `38,5 °C`. A range is its middle, and a bound is just that side of its number."""
    # Normalised, the footnote mark of 1¹ would turn it into 11.
    if len(text) > LONGEST or _FOOTNOTE.search(text):
        return None
    found = _QUANTITY.fullmatch(tidy(text))
    if found is None or (found["unit"] and not key(found["unit"])):
        return None
    number, bound = _number(found["number"]), found["bound"]
    if found["upto"]:
        upto = _number(found["upto"])
        if bound or upto <= number:
            return None
        number = (number + upto) / 2
    elif bound in ("<", ">"):
        number += (abs(number) or 1) * (_JUST if bound == ">" else -_JUST)
    return Quantity(number, found["unit"], bool(bound or found["upto"]))


def bare_number(text: str) -> float | None:
    found = quantity(text)
    return found.number if found and not found.unit and not found.is_rough else None


def _number(digits: str) -> float:
    return float(re.sub("[ '\u2019]", "", digits).replace(",", "."))
