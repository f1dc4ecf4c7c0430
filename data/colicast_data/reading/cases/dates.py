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
from colicast_data.reading.meaning.headings import DATE_ORDERS
from colicast_data.reading.table import Key, Table

_OF_AN_EXAM = {"exam", "examination", "examined", "seen", "observed", "observation", "recorded"}
_OF_AN_ADMISSION = {"admission", "admitted", "admit", "arrival", "arrived"}
_OF_AN_ADMISSION |= {"presented", "presentation"}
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
_JUST_A_NUMBER = re.compile(r"\d{1,3}|\d{5,7}|\d+[.,]\d+")
_SPREADSHEET_DAYS = range(20_000, 80_000)
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal()
_NO_DATE = datetime(1, 1, 1)
_YEARS = range(1951, 2200)
_CELLS_THAT_SHOW_DATES = 50
DAY = 86_400
"""In seconds."""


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
    of_a_time = _OF_AN_EXAM | _OF_AN_ADMISSION | _OF_ANY_TIME
    likely = [i for i in unread if words[i] & of_a_time and not words[i] & _OF_SOMETHING_ELSE]
    likely.sort(key=lambda i: (not words[i] & _OF_AN_EXAM, bool(words[i] & _OF_AN_ADMISSION)))
    holds = {i: mostly_holds(table.sample[i], "time" in words[i]) for i in likely}
    order = next((name for name in assigned if name in DATE_ORDERS), "date")
    day = assigned.get(order, next((i for i in likely if "date" in holds[i]), None))
    clock = assigned.get("time", next((i for i in likely if "time" in holds[i]), day))
    is_admission = day is None or (day != clock and bool(words[day] & _OF_AN_ADMISSION))
    return DateColumns(day, clock, order, is_admission)


def mostly_holds(cells: list[str], is_a_clock: bool = False) -> list[str]:
    """Return which of "date" and "time" most of a column's first cells hold."""
    given = [cell for cell in cells if not is_missing(cell)][:_CELLS_THAT_SHOW_DATES]
    days, seconds = read_moments(given, is_a_clock=is_a_clock)
    found = {"date": days[:, 0], "time": seconds}
    return [kind for kind, read in found.items() if 2 * np.isfinite(read).sum() > len(given)]


def read_moments(column: Column, order: str = "date", is_a_clock: bool = False) -> Moments:
    cells, index = distinct(column)
    parts = [_split(text_of(cell), is_a_clock) for cell in cells]
    days = _read_days([day for day, _ in parts], order)
    return Moments(days[index], np.array([seconds for _, seconds in parts])[index])


def _read_days(texts: list[str], order: str) -> Floats:
    """Read dates day first and month first, and keep one reading where the order is known."""
    days = np.array([_days(text) for text in texts]).reshape(-1, 2)
    day_first, month_first = days[:, [0, 0]], days[:, [1, 1]]
    if order != "date":
        return month_first if order == "date_month_first" else day_first
    # 25-01-02 may start with its year. Read the wrong way, a column is strewn over thirty years.
    known = ~np.isnan(days[:, 0])
    if known.any() and all(_TWO_DIGIT_PARTS.fullmatch(text) for text in texts if text):
        year_first = np.array([_days(f"20{text}") for text in texts])
        if np.ptp(year_first[known]) < np.ptp(days[known], axis=0).min():
            return year_first
    # One day over 12 shows the order of the whole column.
    pairs = list(filter(None, map(_DAY_AND_MONTH.fullmatch, set(texts))))
    is_day_first = any(int(pair[1]) > 12 for pair in pairs)
    is_month_first = any(int(pair[2]) > 12 for pair in pairs)
    if is_day_first == is_month_first:
        return days
    return day_first if is_day_first else month_first


def _split(text: str, is_a_clock: bool) -> tuple[str, float]:
    """Take the time of day off a cell."""
    text = tidy(text[:LONGEST])
    if serial := _SERIAL_WITH_A_TIME.fullmatch(text):
        return serial[1], round(float(f"0.{serial[2]}") * DAY)
    if is_a_clock and (bare := _BARE_CLOCK.fullmatch(text)):
        text = f"{bare[1]}:{bare[2]}"
    if (clock := _CLOCK.search(text)) is None:
        return text, nan
    hours = int(clock[1])
    if am_or_pm := clock[4]:
        hours = hours % 12 + (12 if am_or_pm == "p" else 0)
    minutes = 60 * hours + int(clock[2])
    if offset := _OFFSET.match(clock[5]):
        ahead = 60 * int(offset[2]) + int(offset[3])
        minutes -= ahead if offset[1] == "+" else -ahead
    return text[: clock.start()].strip(" ,"), 60 * minutes + int(clock[3] or 0)


@lru_cache(maxsize=2**14)
def _days(text: str) -> tuple[float, float]:
    with suppress(ValueError, OverflowError):
        if text.isdecimal() and int(text) in _SPREADSHEET_DAYS:
            return (_SPREADSHEET_EPOCH + int(text),) * 2
        one = other = parser.parse(text, default=_NO_DATE, ignoretz=True)
        if _DAY_AND_MONTH.fullmatch(text):
            one = parser.parse(text, default=_NO_DATE, ignoretz=True, dayfirst=True)
        if one.year in _YEARS and not _JUST_A_NUMBER.fullmatch(text):
            return one.toordinal(), other.toordinal()
    return nan, nan
