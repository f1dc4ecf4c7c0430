import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from colicast_data.colic.bundled import bundled_cases
from colicast_service.http.worker import LARGEST_PARSED_HERE
from tests.harness import ROOT

INFER = "/v2/models/colic/infer"
VALUES = np.nan_to_num(bundled_cases().values[:5, :21])


def tensor(**changes):
    findings = {
        "name": "findings",
        "shape": [5, 21],
        "datatype": "FP64",
        "data": VALUES.ravel().tolist(),
    }
    return {"inputs": [findings | changes]}


@pytest.fixture(scope="module")
def expected(client):
    answers = client.post("/predict", json=VALUES.tolist()).json()["predictions"]
    return {
        name: [a[name] for a in answers]
        for name in ("survival_probability", "surgical_lesion_probability")
    }


def outputs(answer):
    return {
        output["name"]: output["data"] for output in answer.raise_for_status().json()["outputs"]
    }


def test_flat_nested_and_binary_tensors_give_the_answers_of_predict(client, expected):
    assert outputs(client.post(INFER, json=tensor())) == expected
    assert (
        outputs(
            client.post(
                "/v2/models/colic/versions/initial/infer", json=tensor(data=VALUES.tolist())
            )
        )
        == expected
    )
    header = json.dumps(
        {"inputs": [{"name": "findings", "shape": [5, 21], "datatype": "FP32"}]}
    ).encode()
    length = {"Inference-Header-Content-Length": str(len(header))}
    assert (
        outputs(client.post(INFER, content=header + VALUES.astype("<f4").tobytes(), headers=length))
        == expected
    )
    assert client.post(INFER, content=header + b"short", headers=length).status_code == 400


@pytest.mark.parametrize("horses", [1, 5])
def test_an_output_comes_in_binary_where_that_is_asked_for(client, expected, horses):
    survival, lesion = (column[:horses] for column in expected.values())
    request = tensor(shape=[horses, 21], data=VALUES[:horses].tolist())

    def parts(**more):
        answer = client.post(INFER, json=request | more).raise_for_status()
        length = int(answer.headers["Inference-Header-Content-Length"])
        binary = np.frombuffer(answer.content[length:], "<f8").tolist()
        return json.loads(answer.content[:length])["outputs"], binary

    described, binary = parts(parameters={"binary_data_output": True})
    assert binary == survival + lesion
    assert [output["parameters"] for output in described] == [{"binary_data_size": 8 * horses}] * 2
    wanted = [
        {"name": "surgical_lesion_probability", "parameters": {"binary_data": True}},
        {"name": "survival_probability"},
    ]
    (first, second), binary = parts(outputs=wanted)
    assert ("data" in first, binary, second["data"]) == (False, lesion, survival)


def test_a_tensor_for_a_child_process_is_answered_like_a_small_one(client, expected):
    request = tensor(shape=[20_000, 21], data=VALUES.tolist() * 4000)
    assert len(json.dumps(request, separators=",:")) > LARGEST_PARSED_HERE
    assert outputs(client.post(INFER, json=request)) == {n: c * 4000 for n, c in expected.items()}


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "x"}, "'findings'"),
        ({"datatype": "INT32"}, "'FP32' or 'FP64'"),
        ({"shape": [21, 5]}, "must be [n, 21]"),
        ({"data": [1]}, "5 rows of 21"),
        ({"data": [[1]] * 105}, "5 rows of 21"),
        ({"data": [True] * 105}, "data[0]: true"),
        ({"data": [1] * 105}, "findings[0][2]: rectal_temp 1 is outside"),
    ],
)
def test_a_bad_tensor_gets_the_protocols_error(client, changes, words):
    answer = client.post(INFER, json=tensor(**changes))
    assert answer.status_code == 400
    assert words in answer.json()["error"]


@pytest.mark.parametrize(
    "path", ["/v2/models/other", "/v2/models/colic/versions/gone/ready", "/v2/x"]
)
def test_what_does_not_exist_is_a_404(client, path):
    answer = client.get(path)
    assert (answer.status_code, list(answer.json())) == (404, ["error"])


def test_the_triton_and_kserve_clients_work_unchanged(shared_server, expected):
    python = Path(os.environ.get("COLICAST_CLIENTS", ROOT / ".tools" / "clients"), "bin", "python")
    if not python.exists():
        pytest.skip("tritonclient and kserve are not installed. `make tools` installs them.")
    script = Path(__file__).with_name("real_clients.py")
    command = [python, script, str(shared_server.port), json.dumps(VALUES.tolist())]
    answers = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert answers == [expected] * 8
