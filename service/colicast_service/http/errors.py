"""Every refusal's status and body, and how OpenAPI describes them."""

from typing import Any

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from colicast_data.problems import BadInputError, Problem, TooLargeError, problem_at, shown
from colicast_data.reading.options import Columns
from colicast_service.runtime.jobs import AbandonedError, BusyError
from colicast_service.store.errors import (
    ConflictError,
    DamagedError,
    NoSuchVersionError,
    StoreError,
)

_STATUS: dict[type[Exception], int] = {
    NoSuchVersionError: 404,
    ConflictError: 409,
    DamagedError: 409,
    TooLargeError: 413,
    AbandonedError: 499,
    BusyError: 503,
    StoreError: 503,
}
REFUSALS: tuple[type[Exception], ...] = (
    *_STATUS,
    BadInputError,
    RequestValidationError,
    HTTPException,
)

_MEANINGS = {
    400: "The request cannot be used.",
    401: "The token is missing or wrong.",
    403: "The request comes from another site, or names a foreign Host.",
    404: "There is no such version.",
    409: "The version is damaged, or the store's state forbids the change.",
    413: "The body is past a limit.",
    415: "The body is compressed.",
    422: "The input cannot be used. Each entry names a place and a cause.",
    503: "The service is busy, or the store cannot be reached. See Retry-After.",
}


class Refusal(BaseModel):
    detail: str


class InputRefusal(BaseModel):
    detail: list[Problem]
    columns: Columns | None = Field(None, description="Given if a table's header was read.")
    bad_rows: int | None = Field(
        None, description="How many rows of cases are at fault, given once no doubt is left."
    )


class InferenceError(BaseModel):
    error: str


def documented(*statuses: int, model: type[BaseModel] | None = None) -> dict[int | str, Any]:
    return {
        status: {
            "description": _MEANINGS[status],
            "model": model or (InputRefusal if status == 422 else Refusal),
        }
        for status in statuses
    }


def response_to(error: Exception, path: str) -> Response:
    # Its frames hold the body, and often the error too: a cycle that would keep both in memory.
    error.__traceback__ = None
    if isinstance(error, RequestValidationError):
        error = BadInputError(map(_option_problem, error.errors()))
    detail: object = str(error)
    headers: dict[str, str] = {}
    of_a_table: dict[str, object] = {}
    if isinstance(error, BadInputError):
        status, detail = 422, error.problems
        if error.columns:
            of_a_table = {"columns": dict(error.columns), "bad_rows": error.bad_rows}
    elif isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
    else:
        status = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
    if status == 503:
        headers["Retry-After"] = "2"
    if path == "/v2" or path.startswith("/v2/"):
        text = detail if isinstance(detail, str) else str(error)
        return JSONResponse({"error": text}, 400 if status == 422 else status, headers)
    return JSONResponse({"detail": detail, **of_a_table}, status, headers)


def _option_problem(error: dict[str, Any]) -> Problem:
    """FastAPI's own answer echoes the input whole, which may not even be valid JSON."""
    part, *place = error["loc"]
    if error["type"] == "extra_forbidden":
        cause = "this option is not known here. /docs lists the options."
    else:
        cause = f"{shown(error['input'])} does not fit. {error['msg']}."
    return problem_at(tuple(place), cause, error["type"], part)
