"""Describe the request bodies. Routes read those themselves, so FastAPI does not know them."""

from typing import Any, NamedTuple

from pydantic import TypeAdapter

from colicast_data.schema import EXAMPLE, Batch, Horse, Instances
from colicast_service.http.routes.models import VersionChoice
from colicast_service.http.tensors import InferenceRequest

_FILE = {"type": "string", "format": "binary"}
_TABLES = {
    "text/csv": {"schema": {"type": "string"}},
    "application/octet-stream": {"schema": _FILE},
    "multipart/form-data": {
        "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
    },
}
_VALUES = [2, 1, 38.5, 66, 28, 3, 3, 0, 2, 5, 4, 4, 0, 0, 0, 3, 5, 45, 8.4, 0, 0]
_HORSES = {
    "One horse, by name": EXAMPLE,
    "One horse, as 21 values": {"features": _VALUES},
    "A batch": {"instances": [EXAMPLE, _VALUES]},
}
_CASES = {"instances": [EXAMPLE | {"outcome": "died"}, {"pulse": 44, "outcome": "lived"}]}
_TENSOR = {"inputs": [{"name": "findings", "shape": [1, 21], "datatype": "FP64", "data": _VALUES}]}


class _Body(NamedTuple):
    shape: Any
    examples: dict[str, object]
    takes_tables: bool = False
    required: bool = True


_BODIES = {
    "/predict": _Body(Horse | Batch | Instances, {**_HORSES}, takes_tables=True),
    "/evaluate": _Body(Batch | Instances, {"Two cases": _CASES}, takes_tables=True),
    # The example has too few cases to train on, so trying it out can never replace a model.
    "/train": _Body(
        Batch | Instances, {"Clear this to use the bundled cases": _CASES}, True, required=False
    ),
    "/models/active": _Body(VersionChoice, {"The first version": {"version": "initial"}}),
    "/infer": _Body(InferenceRequest, {"One horse": _TENSOR}),
}


def describe_bodies(document: dict[str, Any]) -> dict[str, Any]:
    schemas, shared = TypeAdapter.json_schemas(
        [(ending, "validation", TypeAdapter(body.shape)) for ending, body in _BODIES.items()],
        ref_template="#/components/schemas/{model}",
    )
    document["components"]["schemas"] |= shared["$defs"]
    for path, operations in document["paths"].items():
        for ending in filter(path.endswith, _BODIES):
            body = _BODIES[ending]
            examples = {name: {"value": value} for name, value in body.examples.items()}
            as_json = {"schema": schemas[ending, "validation"], "examples": examples}
            content = {"application/json": as_json, **(_TABLES if body.takes_tables else {})}
            operation = operations.get("post") or operations["put"]
            operation["requestBody"] = {"required": body.required, "content": content}
    return document
