"""From a request's body to its answer. These run in the worker or, if heavy, in a child process."""

import io
from contextlib import suppress
from typing import NamedTuple

import orjson

from colicast_data.cases import Cases
from colicast_data.findings import NAMES
from colicast_data.json_records import to_cases, to_records
from colicast_data.json_requests import JsonLinesError, JsonRequest, check_size, read_request
from colicast_data.limits import REQUEST_LIMITS
from colicast_data.reading_options import Columns, ReadingOptions
from colicast_model.evaluation import Evaluation, evaluate
from colicast_model.model import Model, Version
from colicast_model.predictor_tally import Tally, tally
from colicast_service.answers import Answer, BatchAnswer, Scorer
from colicast_service.http.uploads import Upload
from colicast_service.options import PredictOptions, TrainOptions
from colicast_service.store import publishing


class Reply(NamedTuple):
    content: bytes
    tally: Tally
    media_type: str = "application/json"


def answer_horses(
    request: JsonRequest, scorer: Scorer, codes: bool = False, explained: bool = False
) -> tuple[list[Answer], Tally]:
    answers = scorer.answer(to_records(request, codes), explained)
    objects = answers.objects()
    for answer, horse in zip(objects, request.horses, strict=True):
        if isinstance(horse, dict) and "id" in horse:
            answer["id"] = horse["id"]
    if request.path is None:
        version = scorer.model.name
        for answer in objects:
            answer["model_version"] = version
    return objects, tally(answers.survival, answers.missing, NAMES)


def predict_json(request: JsonRequest, scorer: Scorer, options: PredictOptions) -> Reply:
    answers, counts = answer_horses(request, scorer, options.codes, options.explain)
    batch = BatchAnswer(model_version=scorer.model.name, predictions=answers)
    return Reply(orjson.dumps(answers[0] if request.path is None else batch), counts)


def predict_upload(upload: Upload, model: Model, options: PredictOptions, as_csv: bool) -> Reply:
    if request := _json_request(upload, options):
        return predict_json(request, Scorer(model), options)
    from colicast_data.files.table import Table
    from colicast_data.formats.writing import write_delimited
    from colicast_service.scored_tables import ScoredTable

    scored = ScoredTable(
        Table(upload.file(), options, REQUEST_LIMITS), Scorer(model), options.explain
    )
    if as_csv:
        write_delimited(file := io.BytesIO(), scored.headings, scored.blocks())
        return Reply(file.getvalue(), scored.tally, "text/csv")
    batch = BatchAnswer(
        model_version=model.name, predictions=list(scored.objects()), columns=scored.table.columns
    )
    return Reply(orjson.dumps(batch, default=dict), scored.tally)


def evaluate_upload(upload: Upload, model: Model, options: ReadingOptions) -> Evaluation:
    cases, columns = _cases(upload, options)
    return evaluate(model, cases, columns)


def train_upload(upload: Upload, options: TrainOptions, base: Version | None) -> publishing.Trained:
    cases, columns = _cases(upload, options) if upload.body else (None, None)
    return publishing.prepare(cases, columns, options, base)


def _json_request(upload: Upload, options: ReadingOptions) -> JsonRequest | None:
    if upload.is_json and not options.are_for_a_table:
        check_size(upload.body, REQUEST_LIMITS)
        with suppress(JsonLinesError):
            request = read_request(upload.body)
            REQUEST_LIMITS.check(horses=len(request.horses))
            return request
    return None


def _cases(upload: Upload, options: ReadingOptions) -> tuple[Cases, Columns | None]:
    if request := _json_request(upload, options):
        return to_cases(request, options.codes), None
    from colicast_data.files.labelled import read_cases
    from colicast_data.files.table import Table

    table = Table(upload.file(), options, REQUEST_LIMITS, labelled=True)
    return read_cases(table), table.columns
