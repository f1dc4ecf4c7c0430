"""What is wrong with an input, worded for the person who has to fix it."""

import json
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

MAX_LISTED = 20
_MAX_SHOWN = 40


class Problem(NamedTuple):
    """One fault, in the shape of an entry of FastAPI's 422 answer."""

    loc: tuple[str | int, ...]
    msg: str
    type: str = "value_error"


class BadInputError(ValueError):
    """The input cannot be used. Only the first problems are ever worked out."""

    def __init__(self, problems: Iterable[Problem] | str) -> None:
        if isinstance(problems, str):
            problems = [Problem(("body",), problems)]
        self.problems = list(islice(problems, MAX_LISTED))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(problem.msg for problem in self.problems)


class TooLargeError(ValueError):
    """The input is past a stated limit."""


def shown(value: object) -> str:
    """Return a user's value, short and with nothing that a terminal or a log would act on."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    if isinstance(value, float):
        return f"{value:.10g}".replace("inf", "infinity")
    text = json.dumps(value, ensure_ascii=False, default=str)
    if len(text) > _MAX_SHOWN:
        text = text[:_MAX_SHOWN] + "..."
    return printable(text)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def suggestion(word: str, known: Sequence[str]) -> str:
    nearest = get_close_matches(word[:_MAX_SHOWN].lower(), known, n=1)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
