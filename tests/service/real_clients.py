"""Ask with the real Triton and KServe clients. Their pins need an environment of their own."""

import asyncio
import json
import sys
from itertools import product

import numpy as np
import tritonclient.http as triton
from kserve import InferenceRESTClient, InferInput, InferRequest, RESTConfig

ADDRESS, VALUES = f"127.0.0.1:{sys.argv[1]}", np.array(json.loads(sys.argv[2]))
OUTPUTS = ["survival_probability", "surgical_lesion_probability"]
WAYS = list(product([("FP32", np.float32), ("FP64", np.float64)], [True, False]))


def with_triton():
    client = triton.InferenceServerClient(ADDRESS)
    assert all([client.is_server_live(), client.is_server_ready(), client.is_model_ready("colic")])
    assert client.get_server_metadata()["name"] == "colicast"
    assert client.get_model_metadata("colic")["inputs"][0]["shape"] == [-1, 21]
    for (name, dtype), binary in WAYS:
        tensor = triton.InferInput("findings", list(VALUES.shape), name)
        tensor.set_data_from_numpy(VALUES.astype(dtype), binary_data=binary)
        wanted = [triton.InferRequestedOutput(output) for output in OUTPUTS] if binary else None
        result = client.infer("colic", [tensor], outputs=wanted, request_id="7")
        assert result.get_response()["id"] == "7"
        yield {output: result.as_numpy(output).tolist() for output in OUTPUTS}


async def with_kserve():
    client, url, answers = InferenceRESTClient(RESTConfig(protocol="v2")), f"http://{ADDRESS}", []
    assert await client.is_server_live(url)
    assert await client.is_server_ready(url)
    assert await client.is_model_ready(url, "colic")
    for (name, dtype), binary in WAYS:
        tensor = InferInput("findings", list(VALUES.shape), name)
        tensor.set_data_from_numpy(VALUES.astype(dtype), binary_data=binary)
        result = await client.infer(url, InferRequest("colic", [tensor]), model_name="colic")
        answers.append({output.name: output.as_numpy().tolist() for output in result.outputs})
    return answers


print(json.dumps([*with_triton(), *asyncio.run(with_kserve())]))
