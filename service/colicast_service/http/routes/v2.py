"""The routes of the Open Inference Protocol (KServe V2), for KServe and Triton clients."""

import re
from importlib.metadata import version as installed_version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from colicast_data.findings import POSITIONAL
from colicast_data.problems import BadInputError, shown
from colicast_model.model import Model
from colicast_service.http import tensors
from colicast_service.http.errors import InferenceError, documented
from colicast_service.http.tensors import MODEL_NAME, InferenceResponse
from colicast_service.http.uploads import SMALL_BODY
from colicast_service.http.worker import ExchangeDep, WorkerDep

router = APIRouter(
    prefix="/v2",
    tags=["Open Inference Protocol"],
    responses=documented(400, 403, 404, 409, 413, 415, 422, 503, model=InferenceError),
)


async def _model(worker: WorkerDep, request: Request, name: str) -> Model:
    if name != MODEL_NAME:
        raise HTTPException(404, f"There is no model {shown(name)}. This one is {MODEL_NAME}.")
    return (await worker.scorer(request.path_params.get("version"))).model


ModelDep = Annotated[Model, Depends(_model)]


@router.get("")
async def server_metadata() -> dict[str, Any]:
    extensions = ["binary_tensor_data"]
    return {"name": "colicast", "version": installed_version("colicast"), "extensions": extensions}


@router.get("/health/live")
async def server_live() -> dict[str, bool]:
    return {"live": True}


@router.get("/health/ready")
async def server_ready() -> dict[str, bool]:
    """A worker takes requests only once it has a model, and never gives that up."""
    return {"ready": True}


async def model_metadata(model: ModelDep) -> dict[str, Any]:
    outputs = ["survival_probability"]
    if model.predictor.surgical_lesion:
        outputs.append("surgical_lesion_probability")
    return {
        "name": MODEL_NAME,
        "versions": [model.name],
        "platform": "colicast_joblib",
        "inputs": [{"name": "findings", "datatype": "FP64", "shape": [-1, POSITIONAL]}],
        "outputs": [{"name": name, "datatype": "FP64", "shape": [-1]} for name in outputs],
    }


async def model_ready(_: ModelDep) -> dict[str, Any]:
    return {"name": MODEL_NAME, "ready": True}


async def infer(worker: WorkerDep, exchange: ExchangeDep, model: ModelDep) -> Response:
    """Score an n x 21 tensor named `findings`, FP32 or FP64, in JSON or binary."""
    body = await exchange.body()
    json_length = exchange.header(b"inference-header-content-length") or str(len(body))
    if not re.fullmatch(r"[0-9]{1,9}", json_length):
        raise BadInputError("Inference-Header-Content-Length must be a number of bytes.")
    if len(body) <= SMALL_BODY:
        reply = tensors.infer(body, int(json_length), model)
    else:
        reply = await worker.uploads.run(tensors.infer, body, int(json_length), model)
    worker.metrics.count_horses(reply.tally)
    return Response(reply.content, media_type=reply.media_type)


async def _declares_version(version: str) -> None:
    """Puts the path's `version` in the schema. `_model` reads it where a route has it."""


for _path, _extra in [
    ("/models/{name}", []),
    ("/models/{name}/versions/{version}", [Depends(_declares_version)]),
]:
    router.post(f"{_path}/infer", dependencies=_extra, response_model=InferenceResponse)(infer)
    router.get(f"{_path}/ready", dependencies=_extra)(model_ready)
    router.get(_path, dependencies=_extra)(model_metadata)
