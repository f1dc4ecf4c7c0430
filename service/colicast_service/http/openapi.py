"""Describe the request bodies, and give every operation an example that works as it comes.

Routes read their bodies themselves, so FastAPI does not know them. A batch may also be a bare list,
which is left out here because generated clients fail on a body that may be a list.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from colicast_service.http.routes.models import VersionChoice
from colicast_service.http.shapes import EXAMPLE, Batch, Horse
from colicast_service.http.tensors import MODEL_NAME, InferenceRequest

_VALUES = [2, 1, 38.5, 66, 28, 3, 3, 0, 2, 5, 4, 4, 0, 0, 0, 3, 5, 45, 8.4, 0, 0]
_HORSES = {
    "One horse, by name": EXAMPLE,
    "One horse, as 21 values": {"features": _VALUES},
    "A batch": {"instances": [EXAMPLE, _VALUES]},
}
# Forty simulated cases, in which deaths grow more common as the pulse rises.
_ROWS = [(40 + 2 * n, 34 + n * 7 % 23, "died" if n > n * 17 % 50 else "lived") for n in range(40)]
_HEADINGS = ("pulse", "packed_cell_volume", "outcome")
_CASES = {"Simulated cases": {"instances": [dict(zip(_HEADINGS, r, strict=True)) for r in _ROWS]}}
_CASES_CSV = "".join(f"{','.join(map(str, row))}\n" for row in [_HEADINGS, *_ROWS])
_HORSES_CSV = "Horse,Pulse,Pain\nBella,88,severe_pain\nComet,44,alert\n"
_TENSOR = {"inputs": [{"name": "findings", "shape": [1, 21], "datatype": "FP64", "data": _VALUES}]}


class _Body(NamedTuple):
    shape: Any
    examples: Mapping[str, object]
    csv: str | None = None
    """An example, if the body may also be a table."""
    required: bool = True


_BODIES = {
    "/predict": _Body(Horse | Batch, _HORSES, _HORSES_CSV),
    "/evaluate": _Body(Batch, _CASES, _CASES_CSV),
    "/train": _Body(Batch, _CASES, _CASES_CSV, required=False),
    "/models/active": _Body(VersionChoice, {"Keep the active version": {"version": "active"}}),
    "/infer": _Body(InferenceRequest, {"One horse": _TENSOR}),
}
# Trying an example never changes which version answers.
_PARAMETERS = {
    ("path", "name"): MODEL_NAME,
    ("path", "version"): "active",
    ("query", "activate"): "never",
}


def with_bodies_and_examples(document: dict[str, Any]) -> dict[str, Any]:
    schemas, shared = TypeAdapter.json_schemas(
        [(ending, "validation", TypeAdapter(body.shape)) for ending, body in _BODIES.items()],
        ref_template="#/components/schemas/{model}",
    )
    document["components"]["schemas"] |= shared["$defs"]
    for path, operations in document["paths"].items():
        for ending in filter(path.endswith, _BODIES):
            operation = operations.get("post") or operations["put"]
            operation["requestBody"] = _described(_BODIES[ending], schemas[ending, "validation"])
        # What to delete is the user's to say.
        for method in operations.keys() - {"delete"}:
            for parameter in operations[method].get("parameters", []):
                if example := _PARAMETERS.get((parameter["in"], parameter["name"])):
                    parameter["example"] = example
    return document


def _described(body: _Body, schema: dict[str, Any]) -> dict[str, Any]:
    examples = {name: {"value": value} for name, value in body.examples.items()}
    content: dict[str, Any] = {"application/json": {"schema": schema, "examples": examples}}
    if body.csv:
        file = {"type": "string", "format": "binary"}
        form = {"type": "object", "properties": {"file": file}, "required": ["file"]}
        content["text/csv"] = {"schema": {"type": "string", "examples": [body.csv]}}
        content["application/octet-stream"] = {"schema": file}
        content["multipart/form-data"] = {"schema": form}
    return {"required": body.required, "content": content}
