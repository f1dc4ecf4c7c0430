import subprocess
import sys
from pathlib import Path

from tests.harness import TOKEN


def test_each_example_for_scoring_works(client):
    paths = client.get("/openapi.json").json()["paths"]
    for path in ("/predict", "/evaluate", "/v2/models/{name}/infer"):
        examples = paths[path]["post"]["requestBody"]["content"]["application/json"]["examples"]
        for example in examples.values():
            assert client.post(path.format(name="colic"), json=example["value"]).status_code == 200


def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(server, tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,"
        "content_type_conformance,response_schema_conformance"
    )
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
        *("--seed=0", "--max-examples=25", "--phases=examples,fuzzing", f"--checks={checks}"),
        *("--suppress-health-check=all", "--header", f"Authorization: Bearer {TOKEN}"),
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "Traceback" not in server.log()
