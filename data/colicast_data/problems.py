"""What is wrong with an input, worded for the person who has to fix it."""

import json
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import TYPE_CHECKING, Annotated, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

if TYPE_CHECKING:
    from colicast_data.reading.options import Columns

MAX_LISTED = 20
"""How many faults of single cells a refusal lists. Doubts are all listed."""
_MAX_SHOWN, _MAX_KEY, _MAX_HEADING = 40, 60, 100
"""How many characters of a value, a JSON key and a heading are repeated to the user."""

Place = tuple[str | int, ...]


class Choice(TypedDict):
    """One way to settle a doubt: send the input again with this option."""

    title: str
    option: str
    value: str


class Problem(TypedDict):
    """One fault or doubt, in the shape of an entry of FastAPI's 422 answer."""

    loc: Sequence[str | int]
    msg: str
    type: Annotated[str, Field(description="`ambiguous` marks a doubt.")]
    cause: NotRequired[Annotated[str, Field(description="`msg` without the place.")]]
    count: NotRequired[Annotated[int, Field(description="How many rows a doubt is about.")]]
    choices: NotRequired[list[Choice]]
    id: NotRequired[Annotated[str, Field(description="The id or name in a case's bad row.")]]


class BadInputError(ValueError):
    """The input cannot be used. `problems` names each place and cause."""

    columns: "Columns | None" = None
    """How a table's columns were taken, if the reading got that far."""
    bad_rows: int | None = None
    """How many rows of cases are at fault, listed or not. Known once no doubt is left."""

    def __init__(self, faults: Iterable[Problem] | str, doubts: Sequence[Problem] = ()) -> None:
        if isinstance(faults, str):
            faults = [about_the_whole(faults, "value_error")]
        self.problems = [*doubts, *islice(faults, MAX_LISTED)]
        super().__init__((), self.problems)

    def __str__(self) -> str:
        lines = []
        for problem in self.problems:
            choices = [f"  {c['option']}={c['value']!r}" for c in problem.get("choices", [])]
            lines += [problem["msg"], *choices]
        return "\n".join(lines)


class NoTableError(BadInputError):
    """Nothing in a sheet looks like a table of horses."""


class TooLargeError(ValueError):
    """The input is past a stated limit."""


def problem_at(place: Place, cause: str, kind: str = "value_error", part: str = "body") -> Problem:
    """Name a place in a JSON document, or an option, as a program would write it."""
    place = tuple(printable(step[:_MAX_KEY]) if isinstance(step, str) else step for step in place)
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    message = f"{path.lstrip('.') or part}: {cause}"
    return Problem(loc=(part, *place), msg=message, type=kind, cause=cause)


def problem_in(row: int | None, heading: str | None, cause: str) -> Problem:
    """Name a table's row, its column, or both, as a spreadsheet shows them."""
    steps: dict[str | int, str] = {} if row is None else {row: f"row {row}"}
    if heading is not None:
        steps[printable(heading.strip()[:_MAX_HEADING])] = f"column {shown(heading.strip())}"
    message = f"{', '.join(steps.values())}: {cause}" if steps else cause
    return Problem(loc=("body", *steps), msg=message, type="value_error", cause=cause)


def doubt(
    heading: str | None, cause: str, choices: Iterable[Choice] = (), count: int | None = None
) -> Problem:
    problem = problem_in(None, heading, cause)
    problem["type"], problem["choices"] = "ambiguous", list(choices)
    if count is not None:
        problem["count"] = count
    return problem


def about_the_whole(cause: str, kind: str) -> Problem:
    return Problem(loc=("body",), msg=cause, type=kind)


def choice(title: str, option: str, value: str) -> Choice:
    return Choice(title=title, option=option, value=value)


def bad_option(name: str, value: str, cause: str) -> BadInputError:
    return BadInputError([problem_at((name,), f"{shown(value)} {cause}", part="query")])


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if round(count) == 1 else 's'}"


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


def suggestion(word: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(word[:_MAX_SHOWN].lower(), known, n=1)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
