"""`/predict` and `/evaluate`."""

from typing import Annotated

import orjson
from fastapi import APIRouter, Query, Request, Response

from colicast_data.limits import REQUEST_LIMITS
from colicast_model.operations.evaluate import Evaluation
from colicast_model.operations.predict import as_a_batch
from colicast_model.operations.predict import predict as predict_horses
from colicast_service.http import work
from colicast_service.http.errors import documented
from colicast_service.http.exchange import Exchange
from colicast_service.http.replies import AS_IT_CAME, CSV, HTML, JSON, Reply, asks_for
from colicast_service.http.shapes import Answer, BatchAnswer
from colicast_service.http.uploads import Upload
from colicast_service.http.worker import LARGEST_PARSED_HERE, ExchangeDep, Worker, WorkerDep
from colicast_service.options import EvaluateQuery, PredictQuery

router = APIRouter(tags=["Horses"], responses=documented(403, 404, 409, 413, 415, 422, 503))

_QUERIES_KEPT = 256


@router.post(
    "/predict",
    response_model=BatchAnswer | Answer,
    responses={200: {"content": {CSV: {"schema": {"type": "string"}}, AS_IT_CAME: {}}}},
)
async def predict(
    worker: WorkerDep,
    exchange: ExchangeDep,
    request: Request,
    options: Annotated[PredictQuery, Query()],
) -> Response:
    """Estimate the chance of survival for one horse, a batch, or a table file.

    A table comes back with the answer's columns added: as CSV with `Accept: text/csv`, and in its
    own format with `Accept: application/octet-stream`.
    """
    if not options.are_for_a_table:
        if len(worker.queries_seen) >= _QUERIES_KEPT:
            worker.queries_seen.clear()
        worker.queries_seen[request.scope["query_string"]] = options
    return await answer(worker, exchange, options)


async def answer(worker: Worker, exchange: Exchange, options: PredictQuery) -> Response:
    upload = Upload(await exchange.body(), exchange.header(b"content-type"))
    document = upload.request(options) if len(upload.body) <= LARGEST_PARSED_HERE else None
    if document and len(document.records) == 1:
        place = () if document.path is None else (*document.path, 0)
        fetched = await worker.serving.fetched(options.version)
        horse, version = await worker.batcher.answer(document.records[0], options, fetched, place)
        content = orjson.dumps(as_a_batch(horse, version, options) if place else horse)
        return Response(content, media_type=JSON)

    model = await worker.model(options.version)
    if document and worker.has_room_for(horses := len(document.records)):
        predictions = predict_horses(model, document, options, REQUEST_LIMITS)
        pieces = await worker.in_turns(predictions.json(), horses)
        reply = Reply(b"".join(pieces), predictions.tally)
    else:
        wanted = next((kind for kind in (CSV, AS_IT_CAME) if asks_for(kind, exchange)), None)
        reply = await worker.uploads.run(work.predicted, upload, model, options, wanted)
    if options.shows_the_caseload:
        worker.metrics.count_horses(reply.tally)
    return reply.response()


@router.post("/evaluate", response_model=Evaluation, responses={200: {"content": {HTML: {}}}})
async def evaluate(
    worker: WorkerDep, exchange: ExchangeDep, options: Annotated[EvaluateQuery, Query()]
) -> Response:
    """Audit a version on cases whose outcomes are known. `Accept: text/html` gives the report."""
    upload = Upload(await exchange.body(), exchange.header(b"content-type"))
    model, as_report = await worker.model(options.version), asks_for(HTML, exchange)
    return (await worker.uploads.run(work.evaluated, upload, model, options, as_report)).response()
