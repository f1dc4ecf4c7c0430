"""`/predict` and `/evaluate`."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from colicast_data.json_requests import JsonLinesError, JsonRequest, read_request
from colicast_model.evaluation import Evaluation
from colicast_service.answers import Answer, BatchAnswer
from colicast_service.http import work
from colicast_service.http.errors import documented
from colicast_service.http.uploads import Upload
from colicast_service.http.worker import ExchangeDep, WorkerDep
from colicast_service.options import EvaluateOptions, PredictOptions

router = APIRouter(tags=["Horses"], responses=documented(403, 404, 409, 413, 415, 422, 503))

NO_OPTIONS = PredictOptions()


@router.post(
    "/predict",
    response_model=Answer | BatchAnswer,
    responses={200: {"content": {"text/csv": {"schema": {"type": "string"}}}}},
)
async def predict(
    worker: WorkerDep, exchange: ExchangeDep, options: Annotated[PredictOptions, Query()]
) -> Response:
    """Estimate the chance of survival for one horse, a batch, or a table file.

    With `Accept: text/csv`, a table comes back with the answer's columns added.
    """
    upload = Upload(await exchange.body(), exchange.header(b"content-type"))
    request = None if options.are_for_a_table else _light_request(upload)
    if request and request.path is None and options is NO_OPTIONS:
        content = await worker.batcher.answer(request.horses[0])
        return Response(content, media_type="application/json")

    scorer = await worker.scorer(options.version)
    if request:
        reply = work.predict_json(request, scorer, options)
    else:
        as_csv = "text/csv" in exchange.header(b"accept")
        reply = await worker.uploads.run(work.predict_upload, upload, scorer.model, options, as_csv)
    worker.metrics.count_horses(reply.tally)
    return Response(reply.content, media_type=reply.media_type)


@router.post("/evaluate")
async def evaluate(
    worker: WorkerDep, exchange: ExchangeDep, options: Annotated[EvaluateOptions, Query()]
) -> Evaluation:
    """Report how well a version does on cases whose outcomes are known."""
    upload = Upload(await exchange.body(), exchange.header(b"content-type"))
    scorer = await worker.scorer(options.version)
    return await worker.uploads.run(work.evaluate_upload, upload, scorer.model, options)


def _light_request(upload: Upload) -> JsonRequest | None:
    try:
        return read_request(upload.body) if upload.is_light else None
    except JsonLinesError:
        return None
