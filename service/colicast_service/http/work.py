"""From a body to a reply, through one operation. A worker hands these to a child process."""

import io
from collections.abc import Iterator

import numpy as np

from colicast_data.arrays import Floats
from colicast_data.formats.json_documents import Document
from colicast_data.limits import REQUEST_LIMITS
from colicast_model.operations.evaluate import evaluate
from colicast_model.operations.options import PredictOptions, TrainOptions
from colicast_model.operations.predict import Predictions, predict
from colicast_model.operations.train import Trained, train
from colicast_model.version import Model, Version
from colicast_service.http import tensors
from colicast_service.http.replies import AS_IT_CAME, CSV, Reply, report_reply
from colicast_service.http.uploads import Upload
from colicast_service.options import EvaluateQuery

_NO_OPTIONS = PredictOptions()


def predicted(upload: Upload, model: Model, options: PredictOptions, wanted: str | None) -> Reply:
    predictions = predict(model, upload.source(options), options, REQUEST_LIMITS)
    if wanted is None or (grid := predictions.table.grid) is None:
        return Reply(b"".join(predictions.json()), predictions.tally)
    from colicast_data.formats.writing import write_delimited, writer_like
    from colicast_model.operations.scored_tables import scored_table

    write, ending = (write_delimited, ".csv") if wanted == CSV else (writer_like(grid), grid.ending)
    write(file := io.BytesIO(), *scored_table(predictions))
    name = (
        {"Content-Disposition": f'attachment; filename="scored{ending}"'}
        if wanted == AS_IT_CAME
        else None
    )
    return Reply(file.getvalue(), predictions.tally, wanted, name)


def evaluated(upload: Upload, model: Model, options: EvaluateQuery, as_report: bool) -> Reply:
    evaluation = evaluate(model, [upload.source(options)], options, REQUEST_LIMITS)
    return (
        report_reply(evaluation, model)
        if as_report
        else Reply(evaluation.model_dump_json().encode())
    )


def trained(
    upload: Upload, options: TrainOptions, base: Version | None, active: Version | None
) -> Trained:
    return train(
        [upload.source(options)] if upload.body else [], options, base, active, REQUEST_LIMITS
    )


def inferred(body: bytes, json_length: int, model: Model) -> Reply:
    tensor = tensors.read(body, json_length)
    predictions = tensor_predictions(tensor, model)
    return tensor_reply(tensor, predictions, list(chances(predictions)))


def tensor_predictions(tensor: tensors.Tensor, model: Model) -> Predictions:
    return predict(model, Document(tensor.horses, (tensors.INPUT,)), _NO_OPTIONS, REQUEST_LIMITS)


def chances(predictions: Predictions) -> Iterator[list[Floats]]:
    for _, _, answers in predictions.refused_at_a_fault():
        yield [answers.survival] + (
            [] if answers.surgical_lesion is None else [answers.surgical_lesion]
        )


def tensor_reply(
    tensor: tensors.Tensor, predictions: Predictions, blocks: list[list[Floats]]
) -> Reply:
    outputs = dict(zip(tensors.OUTPUTS, np.concatenate(blocks, axis=1), strict=False))
    return tensors.reply(tensor, predictions.model.name, outputs)._replace(tally=predictions.tally)
