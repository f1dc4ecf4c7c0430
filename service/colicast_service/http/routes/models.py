"""`/train` and `/models`."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, TypeAdapter
from starlette.concurrency import run_in_threadpool

from colicast_data.codebook.schema import findings_schema
from colicast_data.formats.json_documents import parse, validated
from colicast_model.operations.options import TrainOptions
from colicast_service.http import work
from colicast_service.http.errors import documented
from colicast_service.http.replies import HTML, asks_for, report_reply
from colicast_service.http.uploads import Upload
from colicast_service.http.worker import ExchangeDep, WorkerDep, require_token
from colicast_service.store import publishing
from colicast_service.store.catalogue import Catalogue, StoredCard, card_of, catalogue_of
from colicast_service.store.publishing import TrainingAnswer

router = APIRouter(tags=["Models"], responses=documented(403, 404, 409, 422, 503))
_TOKEN = [Depends(require_token)]


class VersionChoice(BaseModel):
    version: str


_CHOICE = TypeAdapter(VersionChoice)


@router.post("/train", status_code=201, dependencies=_TOKEN, responses=documented(401, 413, 415))
async def train(
    worker: WorkerDep, exchange: ExchangeDep, options: Annotated[TrainOptions, Query()]
) -> TrainingAnswer:
    """Train on a table, on JSON cases or, with an empty body, on the bundled cases."""
    upload = Upload(await exchange.body(), exchange.header(b"content-type"))
    result = "failed"
    try:
        base, active = await run_in_threadpool(publishing.base_and_active, worker.store, options)
        trained = await worker.trainings.run(work.trained, upload, options, base, active)
        answer = await run_in_threadpool(publishing.publish, worker.store, trained)
        result = "activated" if answer.active else "saved"
    finally:
        worker.metrics.count_training(result)
    await run_in_threadpool(worker.serving.refresh)
    return answer


@router.get("/models")
def list_versions(worker: WorkerDep) -> Catalogue:
    return catalogue_of(worker.store)


@router.put("/models/active", dependencies=_TOKEN, responses=documented(401, 413, 415))
async def activate(worker: WorkerDep, exchange: ExchangeDep) -> StoredCard:
    """Activate a version. This is also the rollback."""
    version = validated(_CHOICE, parse((await exchange.body())[:1000])).version
    # Read first, so that a store that fails afterwards cannot make a success look like a failure.
    card = await run_in_threadpool(card_of, worker.store, version)
    await run_in_threadpool(worker.store.activate, version)
    await run_in_threadpool(worker.serving.refresh)
    return card.model_copy(update={"active": True})


@router.get(
    "/models/{version}", response_model=StoredCard, responses={200: {"content": {HTML: {}}}}
)
def show_card(worker: WorkerDep, exchange: ExchangeDep, version: str) -> StoredCard | Response:
    """`active` works as a version. With `Accept: text/html`, the card comes as a report."""
    if asks_for(HTML, exchange):
        stored = worker.store.load(version)
        return report_reply(stored.card, stored).response()
    return card_of(worker.store, version)


@router.get("/models/{version}/findings")
def show_findings(worker: WorkerDep, version: str) -> dict[str, Any]:
    """The findings that a version takes by name, as a JSON Schema."""
    predictor = worker.store.load(version).predictor
    return findings_schema(
        predictor.codebook, set(predictor.codebook.names).difference(predictor.preparation.seen)
    )


@router.delete("/models/{version}", status_code=204, dependencies=_TOKEN, responses=documented(401))
def delete(worker: WorkerDep, version: str) -> None:
    """Delete a version that is not active."""
    worker.store.delete(version)
    worker.serving.refresh()
