"""JSON: one record, a list of records, or `{"instances": [...]}`. Requests and files share this."""

import re
from codecs import BOM_UTF8
from functools import reduce
from itertools import repeat
from operator import iadd
from typing import Annotated, Any, NamedTuple, NotRequired, TypeVar

from jiter import from_json
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, Place, problem_at, shown

Shape = TypeVar("Shape")

_NEXT_LINE = re.compile(rb"[\r\n][{\[]")
_MOST_VALUES_IN_A_RECORD = 64


@with_config(ConfigDict(strict=True))
class _Batch(TypedDict):
    instances: Annotated[list[Any], Field(min_length=1)]
    labels: NotRequired[list[Any] | None]


_BATCH = TypeAdapter(_Batch)


class Document(NamedTuple):
    records: Any
    """A list, or a matrix with a row for each record."""
    path: Place | None
    """Where the list of records stands. None if the document is one record."""
    labels: list[Any] | None = None
    """A further column, given beside the records."""


class JsonLinesError(BadInputError):
    """The text holds a JSON value on each line."""


def parse(content: bytes) -> Any:
    try:
        return from_json(content.removeprefix(BOM_UTF8), catch_duplicate_keys=True)
    except ValueError as error:
        cause = str(error).replace("recursion limit exceeded", "brackets are nested too deeply")
    if not content:
        raise BadInputError("The body is empty. /docs shows its forms.")
    several = cause.startswith("trailing characters") and _NEXT_LINE.search(content)
    problem = problem_at((), f"this is not valid JSON: {cause[:200]}.", "json_invalid")
    raise (JsonLinesError if several else BadInputError)([problem])


def check_size(content: bytes, limits: Limits) -> None:
    """Refuse JSON with more parts than the most records could need, before it is parsed.

    Parsed, each bracket and comma takes up to a hundred times its own size.
    """
    if len(content) > 2 * limits.horses:
        brackets, commas = content.count(b"[") + content.count(b"{"), content.count(b",")
        limits.check(horses=max((brackets - 3) // 2, commas // _MOST_VALUES_IN_A_RECORD))


def document_of(value: Any, other_keys: bool = False) -> Document:
    """Find the records. Keys beside `instances` are refused, unless there may be `other_keys`."""
    if isinstance(value, list):
        if not value:
            raise BadInputError([problem_at((), "the list is empty.")])
        return Document(value, ())
    if not isinstance(value, dict) or "instances" not in value:
        return Document([value], None)
    batch = validated(_BATCH, value, extra="ignore" if other_keys else "forbid")
    records, labels = batch["instances"], batch.get("labels")
    if labels is not None and len(labels) != len(records):
        cause = f"there are {len(labels)} labels for {len(records)} instances. Give one for each."
        raise BadInputError([problem_at(("labels",), cause)])
    return Document(records, ("instances",), labels)


def end_to_end(lists: list[list[Any]]) -> list[Any]:
    return reduce(iadd, lists, [])


def column_of(records: list[dict[str, Any]], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name)))


def validated(shape: TypeAdapter[Shape], value: object, **settings: Any) -> Shape:
    try:
        return shape.validate_python(value, **settings)
    except ValidationError as error:
        errors = error.errors(include_url=False)
    raise BadInputError(problem_at(e["loc"], _cause(e), e["type"]) for e in errors)


def _cause(error: ErrorDetails) -> str:
    match error["type"]:
        case "extra_forbidden":
            return 'only "labels" goes beside "instances". Other keys go inside each horse.'
        case "too_short" if not error["input"]:
            return "the list is empty."
        case "missing":
            return "this is required."
        case _:
            return f"{shown(error['input'])} does not fit. {error['msg']}."
