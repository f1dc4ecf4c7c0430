"""Use the package that openapi-python-client made, as `api`. Arguments: URL, token, file."""

import io
import json
import sys
from pathlib import Path

from api import AuthenticatedClient, models
from api.api.horses import evaluate_evaluate_post as evaluate
from api.api.horses import predict_predict_post as predict
from api.api.models import list_versions_models_get as versions
from api.api.models import train_train_post as train
from api.types import File

client, content = AuthenticatedClient(sys.argv[1], sys.argv[2]), Path(sys.argv[3]).read_bytes()
horse = models.Horse.from_dict({"pulse": 88, "pain": "severe_pain"})


def file():
    return File(io.BytesIO(content))


answers = {
    "horse": predict.sync(client=client, body=horse),
    "batch": predict.sync(client=client, body=models.Batch([horse])),
    "file": predict.sync(client=client, body=file()),
    "form": predict.sync(client=client, body=models.PredictPredictPostFilesBody(file())),
    "evaluate": evaluate.sync(client=client, body=file()),
    "train": train.sync(client=client, body=models.TrainTrainPostFilesBody(file())),
    "versions": versions.sync(client=client),
}
print(json.dumps({name: answer.to_dict() for name, answer in answers.items()}))
