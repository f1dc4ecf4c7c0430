"""BentoML. BATCH is its largest batch of requests."""

import os

import bentoml
import joblib
import numpy as np

BATCH = int(os.environ["BATCH"])


@bentoml.service(workers=1, metrics={"enabled": False}, logging={"access": {"enabled": False}})
class Colic:
    def __init__(self):
        self.model, self.named = joblib.load("model.joblib"), joblib.load("named.joblib")

    @bentoml.api(batchable=BATCH > 1, max_batch_size=max(BATCH, 2))
    async def predict(self, instances: np.ndarray) -> np.ndarray:
        return self.model.predict_proba(instances)[:, 1]

    @bentoml.api
    async def by_name(self, instances: list[dict]) -> np.ndarray:
        return self.named.predict_proba(instances)[:, 1]
