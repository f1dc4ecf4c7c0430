"""A JSON or JSON Lines file as a grid, so that its keys can be any headings."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from colicast_data.codebook.codebook import POSITIONAL, Codebook
from colicast_data.codebook.findings import Graded
from colicast_data.formats.columns import text_of
from colicast_data.formats.grid import Grid, Row, check_width, grid_of
from colicast_data.formats.json_documents import JsonLinesError, check_size, document_of, parse
from colicast_data.formats.text import opened_as_text
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError
from colicast_data.reading.table import FEATURES


def json_grid(file: BinaryIO, limits: Limits, codebook: Codebook) -> Grid:
    records = _records(file, limits, codebook)
    names: dict[str, None] = {}
    if any(isinstance(record, dict) for record in records()):
        for number, record in enumerate(records(), 1):
            names.update(dict.fromkeys(_by_name(record, number, codebook)))
            check_width(len(names))
            limits.check(horses=number)

    def rows() -> Iterator[Row]:
        yield list(names)
        for number, record in enumerate(records(), 1):
            if names or not isinstance(record, list):
                record = map(_by_name(record, number, codebook).get, names)
            # An object with no values is still a horse, and must not vanish as an empty row.
            row = list(map(text_of, record))
            yield row if any(row) else ["null"] * len(row)

    return grid_of(rows, first_number=0)


def _records(file: BinaryIO, limits: Limits, codebook: Codebook) -> Callable[[], Iterable[Any]]:
    """Return a function that runs through the file's records. JSON Lines are never held whole."""

    def lines() -> Iterator[Any]:
        with opened_as_text(file) as text:
            for number, line in enumerate(text, 1):
                try:
                    yield from [parse(line.rstrip().encode())] if line.strip() else []
                except BadInputError as error:
                    cause = error.problems[0]["cause"].removeprefix("this ").replace("line 1 ", "")
                    raise BadInputError(f"line {number} {cause}") from None

    with opened_as_text(file) as text:
        content = text.read(2**16).encode()
        try:
            parse(content)
        except JsonLinesError:
            return lines
        except BadInputError:
            pass  # The document goes on past its first part.
        content += text.read().encode()
    check_size(content, limits)
    records, _, labels = document_of(parse(content), other_keys=True)
    if labels is not None:
        pairs = enumerate(zip(records, labels, strict=True), 1)
        records = [
            _by_name(record, n, codebook) | {"labels": label} for n, (record, label) in pairs
        ]
    return lambda: records


def _by_name(horse: object, number: int, codebook: Codebook) -> dict[str, Any]:
    """Spell out the 21-value form, so that it can share a table with horses given by name."""
    if not isinstance(horse, dict):
        horse = {FEATURES: horse}
    if FEATURES not in horse:
        return horse
    values = horse[FEATURES]
    if not isinstance(values, list) or len(values) != POSITIONAL:
        raise BadInputError(
            f"row {number}: a horse is an object, or a list of {POSITIONAL} values."
        )
    named = {name: value for name, value in horse.items() if name != FEATURES}
    for finding, value in zip(codebook.findings, values, strict=False):
        if finding.name in named:
            raise BadInputError(f'row {number}: give "features" or findings by name, not both.')
        if isinstance(finding, Graded) and value is not True:
            levels = enumerate(finding.coded, 1)
            labels = (lv.label for code, lv in levels if value and value in (code, lv.other_code))
            value = next(labels, value)
        named[finding.name] = None if value == 0 and value is not False else value
    return named
