"""When each examination was made, from a table's dates and times as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from math import nan
from typing import NamedTuple

import numpy as np
from dateutil import parser

from colicast_data.arrays import Floats
from colicast_data.codebook.spelling import LONGEST, is_missing, tidy, words_in
from colicast_data.formats.columns import Column, distinct, text_of
from colicast_data.reading.table import Key, Table

_OF_AN_EXAM = {"exam", "examination", "examined", "seen", "observed", "observation", "recorded"}
_OF_AN_ADMISSION = {
    "admission",
    "admitted",
    "admit",
    "arrival",
    "arrived",
    "presented",
    "presentation",
}
_OF_ANY_TIME = {"date", "time", "datetime", "timestamp", "when", "visit", "day"}
_OF_SOMETHING_ELSE = {
    *("birth", "born", "dob", "foaled", "discharge", "discharged", "death", "died", "outcome"),
    *("euthanasia", "surgery", "duration", "onset", "since", "to", "export", "exported", "printed"),
    *("modified", "updated", "invoice", "follow", "last", "next", "end"),
}

_CLOCK = re.compile(
    r"t?(?<![\d:])(\d{1,2})[:h](\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\.?)?(.*)"
)
_OFFSET = re.compile(r" ?([+-])(\d\d):?(\d\d)")
_TWO_DIGIT_PARTS = re.compile(r"\d\d-\d\d-\d\d")
_BARE_CLOCK = re.compile(r"(\d{1,2})\.?(\d\d)")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(?:\d\d){1,2}\.?")
_SERIAL_WITH_A_TIME = re.compile(r"(\d{5}|0)[.,](\d{3,}|(?<=\d{5}[.,])\d+)")
_SPREADSHEET_DAYS = range(20_000, 80_000)
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal()
_NO_DATE = datetime(1, 1, 1)


class Moments(NamedTuple):
    days: Floats
    """An ordinal for each row, read day first and month first. They differ only while in doubt."""
    seconds: Floats
    """Since midnight."""


class DateColumns(NamedTuple):
    day: Key | None
    clock: Key | None
    order: str = "date"
    may_pass_midnight: bool = False
    """Whether the day is the admission's, or missing, and so the same for every examination."""


def date_columns(table: Table, assigned: dict[str, Key], unread: list[Key]) -> DateColumns:
    """Choose the columns that best say when the examination was, unless they are `assigned`."""
    words = {i: set(words_in(table.headings[i][:LONGEST])) for i in table.headings}
    ranked = sorted(
        (i for i in unread if words[i] & (_OF_AN_EXAM | _OF_AN_ADMISSION | _OF_ANY_TIME)),
        key=lambda i: (not words[i] & _OF_AN_EXAM, bool(words[i] & _OF_AN_ADMISSION)),
    )
    held = {
        i: shares(table.sample[i], "time" in words[i])
        for i in ranked
        if not words[i] & _OF_SOMETHING_ELSE
    }
    order = next((name for name in assigned if name.startswith("date")), "date")
    day = assigned.get(order, next((i for i, (days, _) in held.items() if days > 0.5), None))
    clock = assigned.get("time", next((i for i, (_, clocks) in held.items() if clocks > 0.5), day))
    is_admission = day is None or (day != clock and bool(words[day] & _OF_AN_ADMISSION))
    return DateColumns(day, clock, order, is_admission)


def shares(cells: list[str], is_a_clock: bool = False) -> tuple[float, float]:
    """Return the shares of some cells that hold a day, and a time of day."""
    given = [cell for cell in cells if not is_missing(cell)][:50]
    days, seconds = read_moments(given, is_a_clock=is_a_clock)
    return (~np.isnan(days[:, 0])).sum() / (len(given) or 1), (~np.isnan(seconds)).sum() / (
        len(given) or 1
    )


def read_moments(column: Column, order: str = "date", is_a_clock: bool = False) -> Moments:
    cells, index = distinct(column)
    parts = [_split(text_of(cell), is_a_clock) for cell in cells]
    days = np.array([_days(day) for day, _ in parts]).reshape(-1, 2)
    seconds = np.array([seconds for _, seconds in parts])
    # 25-01-02 may start with its year. Read the wrong way, a column is strewn over thirty years.
    if order == "date" and all(_TWO_DIGIT_PARTS.fullmatch(day) for day, _ in parts if day):
        year_first, known = np.array([_days(f"20{day}") for day, _ in parts]), ~np.isnan(days[:, 0])
        if known.any() and np.ptp(year_first[known]) < np.ptp(days[known], axis=0).min():
            return Moments(year_first[index], seconds[index])
    # One day over 12 shows the order of the whole column.
    pairs = [found for day in {day for day, _ in parts} if (found := _DAY_AND_MONTH.fullmatch(day))]
    day_first, month_first = (any(int(pair[i]) > 12 for pair in pairs) for i in (1, 2))
    if order != "date" or day_first != month_first:
        days[:] = days[:, [int(month_first if order == "date" else order == "date_month_first")]]
    return Moments(days[index], seconds[index])


def _split(text: str, is_a_clock: bool) -> tuple[str, float]:
    """Take the time of day off a cell."""
    text = tidy(text[:LONGEST])
    if serial := _SERIAL_WITH_A_TIME.fullmatch(text):
        return serial[1], round(float(f"0.{serial[2]}") * 24 * 3600)
    if is_a_clock and (bare := _BARE_CLOCK.fullmatch(text)):
        text = f"{bare[1]}:{bare[2]}"
    if (clock := _CLOCK.search(text)) is None:
        return text, nan
    hours = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    minutes = 60 * hours + int(clock[2])
    if offset := _OFFSET.match(clock[5]):
        minutes -= int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3]))
    return text[: clock.start()].strip(" ,"), 60 * minutes + int(clock[3] or 0)


@lru_cache(maxsize=2**14)
def _days(text: str) -> tuple[float, float]:
    with suppress(ValueError, OverflowError):
        if text.isdecimal() and int(text) in _SPREADSHEET_DAYS:
            return (_SPREADSHEET_EPOCH + int(text),) * 2
        orders = (True, False) if _DAY_AND_MONTH.fullmatch(text) else (False, False)
        one, other = (
            parser.parse(text, default=_NO_DATE, dayfirst=o, ignoretz=True) for o in orders
        )
        if 1950 < one.year < 2200 and not re.fullmatch(r"\d{1,3}|\d{5,7}|\d+[.,]\d+", text):
            return one.toordinal(), other.toordinal()
    return nan, nan
