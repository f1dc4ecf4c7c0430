"""A cell's value as text, with what its number format adds to it.

An age may show as 3 months, a PCV as 45% and a case number as 00731, and be stored as 3, 0.45 and
731. The formats are those of ECMA-376, part 1, 18.8.31. Their rounding is not applied.
"""

import operator
import re
from datetime import datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from colicast_data.formats.columns import text_of

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[+-]0+|.', re.IGNORECASE | re.DOTALL)
_DIGITS = re.compile(r"[0#?@]|general|e[+-]0+", re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>=]+)\s*(-?\d*\.?\d+)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_LONGEST_FORMAT = 255


class _Section(NamedTuple):
    """One of the parts of a format that semicolons divide."""

    condition: tuple[str, float] | None
    before: str
    mask: list[str]
    """The tokens from the first digit to the last."""
    after: str
    scale: float


def value_text(value: object, number_format: str = "General") -> str:
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return _digits(value) if number_format == "General" else _formatted(value, number_format)
    if isinstance(value, datetime) and value.time() == time() and not _shows_hours(number_format):
        return str(value.date())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return text_of(value)


def _digits(number: float) -> str:
    """A spreadsheet keeps 15 digits. A longer number may be a case number, and keeps them all."""
    if 1e15 <= abs(number) < 1e21:
        return str(int(Decimal(repr(number))))
    return f"{number:.15g}"


def _formatted(number: float, number_format: str) -> str:
    section = _section_for(number, _sections(number_format[:_LONGEST_FORMAT]))
    if not section.mask:
        # A word may stand for the number, as in [=1]"foal". A dash for 0 is only a style.
        return section.before.strip() if re.search(r"\w", section.before) else _digits(number)
    before, after = section.before, section.after
    if number < 0:
        before, after = before.rstrip("-( "), after.lstrip("-)")
    digits = _masked(_digits(abs(number) * section.scale), section.mask)
    return f"{before}{'-' * (number < 0)}{digits}{after}".strip()


def _section_for(number: float, sections: tuple[_Section, ...]) -> _Section:
    """Unless they state conditions, the sections are for positive, negative and zero."""
    implied = [(">=" if len(sections) == 2 else ">", 0.0), ("<", 0.0)]
    for section, default in zip(sections[:-1], implied, strict=False):
        comparison, bound = section.condition or default
        if _COMPARISONS[comparison](number, bound):
            return section
    last = sections[-1]
    if last.condition and not _COMPARISONS[last.condition[0]](number, last.condition[1]):
        return _sections("General")[0]
    return last


def _masked(digits: str, mask: list[str]) -> str:
    """Fill a mask such as 00000 or 00-0000 from the right. Decimals and fractions stay plain."""
    if not digits.isdigit() or any(token[0] in ".?eE" for token in mask):
        return digits
    left, shown = list(digits), ""
    for token in reversed(mask):
        if not _DIGITS.fullmatch(token):
            shown = _literal(token) + shown
        elif left or token == "0":
            shown = (left.pop() if left else "0") + shown
    # Spaces between the digits only group them.
    return "".join(left) + shown.replace(" ", "")


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    # The fourth section, or an earlier last one with @, is for text.
    return tuple(map(_section, [parts[0], *(part for part in parts[1:3] if "@" not in part)]))


def _section(tokens: list[str]) -> _Section:
    stated = filter(None, map(_CONDITION.fullmatch, tokens))
    condition = next(((m[1], float(m[2])) for m in stated if m[1] in _COMPARISONS), None)
    places = [at for at, token in enumerate(tokens) if _DIGITS.fullmatch(token)]
    if not any(tokens[at] != "?" for at in places) and "/" not in tokens:
        places = []  # Question marks alone only leave room.
    start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    # Each comma after the digits divides by a thousand, so that 1500 shows as 1.5 L.
    thousands = next((n for n, token in enumerate(tokens[end:]) if token != ","), len(tokens[end:]))
    before, after = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[end:]))
    mask = ["General"] if places and "." in tokens[:start] else tokens[start:end]
    scale = 10 ** (2 * tokens.count("%") - 3 * thousands)
    return _Section(condition, before, mask, after, scale)


def _literal(token: str) -> str:
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if token[0] in "_*.,?":
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")


def _shows_hours(number_format: str) -> bool:
    return re.search(r"h+\]?[:.]m", number_format, re.IGNORECASE) is not None
