"""LitServe. BATCH is its largest batch of requests."""

import os
import sys

import joblib
import litserve
import numpy as np


class Api(litserve.LitAPI):
    def setup(self, device):
        self.model, self.named = joblib.load("model.joblib"), joblib.load("named.joblib")

    def decode_request(self, request):
        horses = request["instances"]
        return horses if isinstance(horses[0], dict) else np.array(horses, dtype=float)

    def batch(self, inputs):
        return np.concatenate(inputs)

    def predict(self, x):
        return (self.named if isinstance(x, list) else self.model).predict_proba(x)[:, 1]

    def unbatch(self, output):
        return output[:, None]

    def encode_response(self, output):
        return output.tolist()


if __name__ == "__main__":
    batch = int(os.environ["BATCH"])
    api = Api(max_batch_size=batch, batch_timeout=0.002 if batch > 1 else 0)
    server = litserve.LitServer(api, accelerator="cpu", fast_queue=True)
    server.run(
        host="127.0.0.1", port=int(sys.argv[1]), log_level="error", generate_client_file=False
    )
