"""JSON in, horses out: parse a request, check its shape, and word what is wrong with it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from colicast_data.cells import Cell
from colicast_data.findings import POSITIONAL
from colicast_data.limits import Limits
from colicast_data.problems import BadInputError, Problem, printable, shown, suggestion
from colicast_data.schema import FORM_NAMES, HORSE_KEYS, Batch, Horse, Instance, Instances

Place = tuple[str | int, ...]

_HORSE, _INSTANCES, _BATCH = (TypeAdapter(shape).validator for shape in (Horse, Instances, Batch))
_STARTS_A_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[")
_HAS_INSTANCES = re.compile(rb'"instances"\s*:')
_NEXT_LINE = re.compile(rb"[\r\n][{\[]")
_MOST_ERRORS = 1000
_FORMS = '{"pulse": 88, ...}, {"features": [21 values]} or {"instances": [...]}'


class JsonRequest(NamedTuple):
    horses: list[Instance]
    path: Place | None
    """Where the list of horses stands in the body. None if the body is one horse."""
    labels: list[Cell] | None = None

    def place(self, row: int) -> Place:
        return () if self.path is None else (*self.path, row)


class JsonLinesError(BadInputError):
    """The body holds a JSON value on each line, which makes it a table file."""


def parse_json(body: bytes) -> object:
    try:
        return from_json(body.removeprefix(BOM_UTF8))
    except ValueError as error:
        raise _not_json(body, str(error)) from None


def validate_json(validator: Any, body: bytes) -> Any:
    """Parse and check in one pass, which builds each Python object only once."""
    try:
        return validator.validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        if error.error_count() > _MOST_ERRORS:
            raise BadInputError(
                f"The body has over {_MOST_ERRORS} faults. /docs shows its forms."
            ) from None
        errors = error.errors(include_url=False)
    if errors[0]["type"] == "json_invalid":
        raise _not_json(body, errors[0]["ctx"]["error"])
    raise BadInputError(_problems(errors))


def check_size(body: bytes, limits: Limits) -> None:
    """Refuse JSON with more parts than the most horses could need, before it is parsed.

    Parsed, each bracket and comma takes up to a hundred times its own size.
    """
    brackets, commas = body.count(b"[") + body.count(b"{"), body.count(b",")
    limits.check(horses=max((brackets - 3) // 2, commas // (len(HORSE_KEYS) + 1)))


def read_request(body: bytes) -> JsonRequest:
    if not body:
        raise BadInputError(f"The body is empty. Send a table file, or {_FORMS}.")
    if _STARTS_A_LIST.match(body):
        return JsonRequest(validate_json(_INSTANCES, body), ())
    if _HAS_INSTANCES.search(body):
        batch = validate_json(_BATCH, body)
        return JsonRequest(batch["instances"], ("instances",), batch.get("labels"))
    return JsonRequest([validate_json(_HORSE, body)], None)


def problem_at(place: Place, cause: str, kind: str = "value_error") -> Problem:
    place = tuple(printable(step[:60]) if isinstance(step, str) else step for step in place)
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return Problem(("body", *place), f"{path.lstrip('.') or 'body'}: {cause}", kind)


def _not_json(body: bytes, cause: str) -> BadInputError:
    if not body:
        return BadInputError("The body is empty. /docs shows its forms.")
    cause = cause.replace("recursion limit exceeded", "brackets are nested too deeply")
    several = cause.startswith("trailing characters") and _NEXT_LINE.search(body)
    problem = Problem(("body",), f"This is not valid JSON: {cause}.", "json_invalid")
    return (JsonLinesError if several else BadInputError)([problem])


def _problems(errors: list[ErrorDetails]) -> Iterator[Problem]:
    """pydantic reports each form that it tried. Keep the errors of the form that was meant."""
    meant = [error for error in errors if not _is_other_form(error)]
    for error in meant or errors[-1:]:
        place = tuple(step for step in error["loc"] if step not in FORM_NAMES)
        yield problem_at(place, _cause(error), error["type"])


def _is_other_form(error: ErrorDetails) -> bool:
    is_at_a_choice = bool(error["loc"]) and error["loc"][-1] in FORM_NAMES
    return is_at_a_choice and error["type"] in ("list_type", "dict_type")


def _cause(error: ErrorDetails) -> str:
    value, bounds = error["input"], error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden" if error["loc"][-1] in HORSE_KEYS:
            return 'this key goes inside each horse, not beside "instances".'
        case "extra_forbidden" if error["loc"][-1] in Batch.__annotations__:
            return 'this key goes at the top of the body, as in {"instances": [], "labels": []}.'
        case "extra_forbidden":
            hint = suggestion(str(error["loc"][-1]), [*HORSE_KEYS, "instances", "labels"])
            return f"this key is not known here.{hint or ' /docs lists the findings.'}"
        case "too_short" | "too_long" if POSITIONAL in (
            bounds.get("min_length"),
            bounds.get("max_length"),
        ):
            return f"there are {len(value)} values, and {POSITIONAL} are needed, in order."
        case "too_short" if not value:
            return "the list is empty."
        case "dict_type" if error["loc"][-1:] in ((), (FORM_NAMES[1],)):
            return f"{shown(value)} is not a horse. Send {_FORMS}."
        case "wrong_type":
            return f"{shown(value)} is not {error['msg']}."
        case "missing":
            return "this is required."
        case _:
            return f"{shown(value)} does not fit. {error['msg']}."
