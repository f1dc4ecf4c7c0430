"""The messages of the Open Inference Protocol: a tensor of findings in, tensors of answers out."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, Literal, NotRequired

import numpy as np
import orjson
from pydantic import Field, StrictFloat, StrictInt, Tag, TypeAdapter
from typing_extensions import TypedDict

from colicast_data.arrays import Floats
from colicast_data.findings import NAMES, POSITIONAL
from colicast_data.json_records import row_problems
from colicast_data.json_requests import check_size, validate_json
from colicast_data.limits import REQUEST_LIMITS
from colicast_data.problems import BadInputError, Problem
from colicast_data.records import Records, check, positional_entries
from colicast_data.schema import FORM_NAMES
from colicast_model.model import Model
from colicast_model.predictor_tally import tally
from colicast_service.http.work import Reply

MODEL_NAME = "colic"
_TYPES: dict[str, np.dtype[Any]] = {"FP32": np.dtype("<f4"), "FP64": np.dtype("<f8")}

_Flat = Annotated[list[StrictFloat | None], Field(fail_fast=True), Tag(FORM_NAMES[0])]
_Nested = Annotated[list[_Flat], Field(fail_fast=True), Tag(FORM_NAMES[2])]
_Output = Literal["survival_probability", "surgical_lesion_probability"]


class InputTensor(TypedDict):
    name: Literal["findings"]
    shape: Annotated[list[StrictInt], Field(min_length=2, max_length=2)]
    datatype: Literal["FP32", "FP64"]
    parameters: NotRequired[dict[str, Any] | None]
    data: NotRequired[Annotated[_Flat | _Nested, Field(union_mode="left_to_right")]]


class RequestedOutput(TypedDict):
    name: _Output
    parameters: NotRequired[dict[str, Any] | None]


class InferenceRequest(TypedDict):
    """One n x 21 input, read as the 21-value form."""

    id: NotRequired[Annotated[str, Field(max_length=1000)] | None]
    parameters: NotRequired[dict[str, Any] | None]
    inputs: Annotated[list[InputTensor], Field(min_length=1, max_length=1)]
    outputs: NotRequired[Annotated[list[RequestedOutput], Field(max_length=2)] | None]


class OutputTensor(TypedDict):
    name: _Output
    shape: list[int]
    datatype: Literal["FP64"]
    data: list[float]


class InferenceResponse(TypedDict):
    model_name: str
    model_version: str
    id: NotRequired[str]
    outputs: list[OutputTensor]


_REQUEST = TypeAdapter(InferenceRequest)


def infer(body: bytes, json_length: int, model: Model) -> Reply:
    """`body` is JSON up to `json_length`, and then the bytes of a binary tensor, if any."""
    check_size(header := body[:json_length], REQUEST_LIMITS)
    request: InferenceRequest = validate_json(_REQUEST, header)
    records = _records(_values(request["inputs"][0], body[json_length:]))
    scores = model.predictor.score(records.values)
    available: dict[_Output, Floats] = {"survival_probability": scores.survival}
    if scores.surgical_lesion is not None:
        available["surgical_lesion_probability"] = scores.surgical_lesion
    names = [output["name"] for output in request.get("outputs") or []] or list(available)
    if absent := set(names) - available.keys():
        raise BadInputError(f"Version {model.name} has no output {min(absent)}.")
    shape = [len(scores.survival)]
    answer: dict[str, object] = {"model_name": MODEL_NAME, "model_version": model.name}
    if request.get("id") is not None:
        answer["id"] = request["id"]
    answer["outputs"] = [
        {"name": name, "shape": shape, "datatype": "FP64", "data": available[name]}
        for name in names
    ]
    content = orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)
    return Reply(content, tally(scores.survival, np.isnan(records.values), NAMES))


def _values(tensor: InputTensor, binary: bytes) -> Floats:
    shape, dtype = tuple(tensor["shape"]), _TYPES[tensor["datatype"]]
    if shape[0] < 1 or shape[1] != POSITIONAL:
        raise BadInputError(f"findings has the shape {list(shape)}, and must be [n, {POSITIONAL}].")
    REQUEST_LIMITS.check(horses=shape[0])
    count = shape[0] * shape[1]
    if "data" not in tensor:
        if len(binary) != count * dtype.itemsize:
            raise BadInputError(
                f"findings needs `data`, or {count * dtype.itemsize} bytes after the JSON, whose "
                f"length is in Inference-Header-Content-Length. There are {len(binary)}."
            )
        values = np.frombuffer(binary, dtype)
    else:
        data: list[Any] = tensor["data"]
        if data and isinstance(data[0], list) and all(len(row) == POSITIONAL for row in data):
            data = list(chain.from_iterable(data))
        if len(data) != count or isinstance(data[0], list):
            raise BadInputError(
                f"The data of findings must be {shape[0]} rows of {POSITIONAL} values."
            )
        values = np.fromiter(data, np.float64, count)
    with np.errstate(all="ignore"):
        values = values.astype(np.float64, copy=False).reshape(shape)
        # As FP32, 89.6 is 89.599998, which is out of range. No finding has more than four decimals.
        return values.round(4) if dtype.itemsize == 4 else values


def _records(values: Floats) -> Records:
    records = check(positional_entries(values))

    def problems() -> Iterator[Problem]:
        for row in np.flatnonzero(records.faulty).tolist():
            yield from row_problems(
                values[row].tolist(), ("findings", row), records, row, codes=True
            )

    if records.faulty.any():
        raise BadInputError(problems())
    return records
