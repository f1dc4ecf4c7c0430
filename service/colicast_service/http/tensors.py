"""The messages of the Open Inference Protocol: a tensor of findings in, tensors of answers out."""

from typing import Annotated, Any, Literal, NamedTuple, NotRequired, get_args

import numpy as np
import orjson
from pydantic import Field, StrictInt, TypeAdapter
from typing_extensions import TypedDict

from colicast_data.arrays import Floats
from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.formats.columns import numbers_of
from colicast_data.formats.json_documents import check_size, end_to_end, parse, validated
from colicast_data.limits import REQUEST_LIMITS
from colicast_data.problems import BadInputError, shown
from colicast_service.http.replies import AS_IT_CAME, Reply

_Output = Literal["survival_probability", "surgical_lesion_probability"]

MODEL_NAME, INPUT, OUTPUTS = "colic", "findings", get_args(_Output)
_TYPES: dict[str, np.dtype[Any]] = {"FP32": np.dtype("<f4"), "FP64": np.dtype("<f8")}


class InputTensor(TypedDict):
    name: Literal["findings"]
    shape: Annotated[list[StrictInt], Field(min_length=2, max_length=2)]
    datatype: Literal["FP32", "FP64"]
    parameters: NotRequired[dict[str, Any] | None]
    data: NotRequired[Annotated[list[Any], Field(description="Numbers, flat or in rows.")]]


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


class Tensor(NamedTuple):
    horses: Floats
    request: InferenceRequest


def read(body: bytes, json_length: int) -> Tensor:
    """`body` is JSON up to `json_length`, and then the bytes of a binary tensor, if any."""
    check_size(header := body[:json_length], REQUEST_LIMITS)
    request = validated(_REQUEST, parse(header))
    return Tensor(_values(request["inputs"][0], body[json_length:]), request)


def reply(tensor: Tensor, version: str, available: dict[str, Floats]) -> Reply:
    """Answer with the outputs that were asked for, in binary where that was."""
    request, outputs, binary = tensor.request, [], []
    all_binary = (request.get("parameters") or {}).get("binary_data_output", False)
    everything: list[Any] = [{"name": name} for name in available]
    for wanted in request.get("outputs") or everything:
        if (values := available.get(wanted["name"])) is None:
            raise BadInputError(f"Version {version} has no output {wanted['name']}.")
        output = {"name": wanted["name"], "shape": values.shape, "datatype": "FP64"}
        if (wanted.get("parameters") or {}).get("binary_data", all_binary):
            binary.append(values.astype(_TYPES["FP64"]).tobytes())
            output["parameters"] = {"binary_data_size": values.nbytes}
        else:
            output["data"] = values
        outputs.append(output)
    answer = {"model_name": MODEL_NAME, "model_version": version, "outputs": outputs}
    if (own_id := request.get("id")) is not None:
        answer["id"] = own_id
    header = orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)
    if not binary:
        return Reply(header)
    length = {"Inference-Header-Content-Length": str(len(header))}
    return Reply(b"".join([header, *binary]), media_type=AS_IT_CAME, headers=length)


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
        data = tensor["data"]
        if len(data) == shape[0] and all(
            type(row) is list and len(row) == POSITIONAL for row in data
        ):
            data = end_to_end(data)
        if len(data) != count or isinstance(data[0], list):
            raise BadInputError(
                f"The data of findings must be {shape[0]} rows of {POSITIONAL} values."
            )
        if (numbers := numbers_of(data)) is None:
            at = next(i for i, value in enumerate(data) if numbers_of([value]) is None)
            raise BadInputError(f"inputs[0].data[{at}]: {shown(data[at])} is not a number or null.")
        values = numbers
    if dtype.itemsize == 4:
        # As FP32, 89.6 is 89.599998, which is out of range. No finding has more than four decimals.
        with np.errstate(all="ignore"):
            values = values.astype(np.float64).round(4)
    return values.reshape(shape)
