"""JSON and JSON Lines files: any form of a request, and records with other keys beside them."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from pydantic_core import from_json

from colicast_data.findings import FINDINGS, POSITIONAL, Graded
from colicast_data.formats.grid import Grid, Row, check_width, grid_of, text_of
from colicast_data.formats.text import opened_as_text
from colicast_data.json_requests import JsonLinesError, check_size, parse_json
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, shown


def json_grid(file: BinaryIO, limits: Limits) -> Grid:
    horses = _horses(file, limits)
    names: dict[str, None] = {}
    if any(isinstance(horse, dict) for horse in horses()):
        for number, horse in enumerate(horses(), 1):
            names.update(dict.fromkeys(_by_name(horse, number)))
            check_width(len(names))
            limits.check(horses=number)

    def rows() -> Iterator[Row]:
        yield list(names)
        for number, horse in enumerate(horses(), 1):
            if names or not isinstance(horse, list):
                horse = map(_by_name(horse, number).get, names)
            # An object with no values is still a horse, and must not vanish as an empty row.
            row = [_text(value) for value in horse]
            yield row if any(row) else ["null"] * len(row)

    return grid_of(rows, first_number=0)


def _horses(file: BinaryIO, limits: Limits) -> Callable[[], Iterable[Any]]:
    """Return a function that runs through the file's horses. JSON Lines are never held whole."""

    def lines() -> Iterator[Any]:
        with opened_as_text(file) as text:
            for number, line in enumerate(text, 1):
                try:
                    yield from [from_json(line.rstrip())] if line.strip() else []
                except ValueError as error:
                    cause = str(error).replace("line 1 ", "")
                    raise BadInputError(f"line {number} is not valid JSON: {cause}.") from None

    with opened_as_text(file) as text:
        content = text.read(2**16).encode()
        try:
            parse_json(content)
        except JsonLinesError:
            return lines
        except BadInputError:
            pass  # The document goes on past its first part.
        content += text.read().encode()
    check_size(content, limits)
    horses = _listed(parse_json(content))
    return lambda: horses


def _listed(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if "instances" not in document:
        return [document]
    horses, labels = document["instances"], document.get("labels")
    if not isinstance(horses, list):
        raise BadInputError(f'"instances" is {shown(horses)}, and must be a list of horses.')
    if labels is None:
        return horses
    if not isinstance(labels, list) or len(labels) != len(horses):
        raise BadInputError(
            f'"labels" must be a list of {len(horses)} outcomes, one for each horse.'
        )
    pairs = enumerate(zip(horses, labels, strict=True), 1)
    return [_by_name(horse, number) | {"outcome": label} for number, (horse, label) in pairs]


def _by_name(horse: object, number: int) -> dict[str, Any]:
    """Spell out the 21-value form, so that it can share a table with horses given by name."""
    if not isinstance(horse, dict):
        horse = {"features": horse}
    if "features" not in horse:
        return horse
    values = horse["features"]
    if not isinstance(values, list) or len(values) != POSITIONAL:
        raise BadInputError(
            f"row {number}: a horse is an object, or a list of {POSITIONAL} values."
        )
    named = {name: value for name, value in horse.items() if name != "features"}
    for finding, value in zip(FINDINGS, values, strict=False):
        if finding.name in named:
            raise BadInputError(f'row {number}: give "features" or findings by name, not both.')
        if isinstance(finding, Graded) and value is not True:
            levels = enumerate(finding.levels, 1)
            labels = (lv.label for code, lv in levels if value and value in (code, lv.other_code))
            value = next(labels, value)
        named[finding.name] = None if value == 0 and value is not False else value
    return named


def _text(value: object) -> str:
    return (
        json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else text_of(value)
    )
