"""The routes of the Open Inference Protocol (KServe V2), for KServe and Triton clients."""

import re
from functools import lru_cache
from importlib.metadata import version as installed_version
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Request, Response

from colicast_data.codebook.codebook import POSITIONAL
from colicast_data.problems import BadInputError, shown
from colicast_model.version import Model
from colicast_service.http import tensors, work
from colicast_service.http.errors import InferenceError, documented
from colicast_service.http.exchange import Exchange
from colicast_service.http.tensors import MODEL_NAME, OUTPUTS, InferenceResponse
from colicast_service.http.worker import LARGEST_PARSED_HERE, ExchangeDep, Worker, WorkerDep
from colicast_service.options import PredictQuery

router = APIRouter(
    prefix="/v2",
    tags=["Open Inference Protocol"],
    responses=documented(400, 403, 404, 409, 413, 415, 422, 503, model=InferenceError),
)


async def _model(worker: WorkerDep, request: Request, name: str) -> Model:
    if name != MODEL_NAME:
        raise HTTPException(404, f"There is no model {shown(name)}. This one is {MODEL_NAME}.")
    return await worker.model(request.path_params.get("version"))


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
    return await answer(worker, exchange, model.name)


async def answer(worker: Worker, exchange: Exchange, version: str | None) -> Response:
    body = await exchange.body()
    length = exchange.headers.get(b"inference-header-content-length")
    if length is not None and not re.fullmatch(rb"[0-9]{1,9}", length):
        raise BadInputError("Inference-Header-Content-Length must be a number of bytes.")
    json_length = len(body) if length is None else int(length)

    request = tensors.read(body, json_length) if json_length <= LARGEST_PARSED_HERE else None
    if request and len(request.horses) == 1:
        fetched = await worker.serving.fetched(version)
        horse, answered_by = await worker.batcher.answer(
            request.horses[0].tolist(), _options(version), fetched, (tensors.INPUT, 0)
        )
        outputs = {name: np.array([horse[name]]) for name in OUTPUTS if horse[name] is not None}
        return tensors.reply(request, answered_by, outputs).response()
    model = await worker.model(version)
    if request and worker.has_room_for(horses := len(request.horses)):
        predictions = work.tensor_predictions(request, model)
        blocks = await worker.in_turns(work.chances(predictions), horses)
        reply = work.tensor_reply(request, predictions, blocks)
    else:
        reply = await worker.uploads.run(work.inferred, body, json_length, model)
    worker.metrics.count_horses(reply.tally)
    return reply.response()


@lru_cache(maxsize=64)
def _options(version: str | None) -> PredictQuery:
    return PredictQuery(version=version, fields=",".join(OUTPUTS))


async def _declares_version(version: str) -> None:
    """Puts the path's `version` in the schema. `_model` reads it where a route has it."""


for _path, _extra in [
    ("/models/{name}", []),
    ("/models/{name}/versions/{version}", [Depends(_declares_version)]),
]:
    router.post(f"{_path}/infer", dependencies=_extra, response_model=InferenceResponse)(infer)
    router.get(f"{_path}/ready", dependencies=_extra)(model_ready)
    router.get(_path, dependencies=_extra)(model_metadata)
