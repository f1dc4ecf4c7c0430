"""JSON in, horses out: parse a request, check its shape, and word what is wrong with it."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, from_json

from colicast_data.cells import Cell
from colicast_data.findings import POSITIONAL
from colicast_data.limits import UNLIMITED, Limits
from colicast_data.problems import BadInputError, Problem, printable, shown, suggestion
from colicast_data.schema import HORSE_KEYS, Batch, Horse, Instance, Instances

Place = tuple[str | int, ...]

_HORSE, _INSTANCES, _BATCH = (TypeAdapter(shape).validator for shape in (Horse, Instances, Batch))
_MOST_KEYS = 1000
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
        cause = str(error)
    if cause.startswith("recursion limit"):
        cause = "brackets are nested too deeply" + cause.removeprefix("recursion limit exceeded")
    several = cause.startswith("trailing characters") and " line 1 " not in cause
    problem = Problem(("body",), f"This is not valid JSON: {cause}.", "json_invalid")
    raise (JsonLinesError if several else BadInputError)([problem])


def check_size(body: bytes, limits: Limits) -> None:
    """Refuse JSON with more parts than the most horses could need, before it is parsed.

    Parsed, each bracket and comma takes up to a hundred times its own size.
    """
    brackets, commas = body.count(b"[") + body.count(b"{"), body.count(b",")
    limits.check(horses=max((brackets - 3) // 2, commas // (len(HORSE_KEYS) + 1)))


def read_request(body: bytes, limits: Limits = UNLIMITED) -> JsonRequest:
    document = parse_json(body)
    try:
        if isinstance(document, list):
            limits.check(horses=len(document))
            return JsonRequest(_INSTANCES.validate_python(document), ())
        if not isinstance(document, dict) or len(document) > _MOST_KEYS:
            raise BadInputError(f"The body is not a horse. Send {_FORMS}.")
        if "instances" not in document:
            return JsonRequest([_HORSE.validate_python(document)], None)
        if isinstance(document["instances"], list):
            limits.check(horses=len(document["instances"]))
        batch = _BATCH.validate_python(document)
        return JsonRequest(batch["instances"], ("instances",), batch.get("labels"))
    except ValidationError as error:
        raise BadInputError(_problems(error.errors(include_url=False))) from None


def problem_at(place: Place, cause: str, kind: str = "value_error") -> Problem:
    place = tuple(printable(step[:60]) if isinstance(step, str) else step for step in place)
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
    return Problem(("body", *place), f"{path.lstrip('.') or 'body'}: {cause}", kind)


def _problems(errors: list[ErrorDetails]) -> Iterator[Problem]:
    for error in errors:
        place, kind = list(error["loc"]), error["type"]
        # pydantic tries each horse as a list and as an object, and names the try in the place.
        attempt = 2 if place[:1] == ["instances"] else 1
        if len(place) > attempt and isinstance(place[attempt - 1], int):
            del place[attempt]
            if len(place) == attempt and kind in ("list_type", "dict_type"):
                if kind == "dict_type" and not isinstance(error["input"], list):
                    cause = f"{shown(error['input'])} is not a horse. Send {_FORMS}."
                    yield problem_at(tuple(place), cause, kind)
                continue
        yield problem_at(tuple(place), _cause(error), kind)


def _cause(error: ErrorDetails) -> str:
    value: Any = error["input"]
    match error["type"]:
        case "extra_forbidden":
            hint = suggestion(str(error["loc"][-1]), [*HORSE_KEYS, "instances", "labels"])
            return f"this key is not known here.{hint or ' /docs lists the findings.'}"
        case "too_short" | "too_long" if value or error["ctx"].get("min_length") != 1:
            return f"there are {len(value)} values, and {POSITIONAL} are needed, in order."
        case "too_short":
            return "the list holds no horse. Give at least one."
        case "wrong_type":
            return f"{shown(value)} is not {error['msg']}."
        case _:
            return f"{shown(value)} does not fit. {error['msg']}."
