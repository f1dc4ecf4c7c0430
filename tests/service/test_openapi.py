import subprocess
import sys
from pathlib import Path

from tests.harness import AUTH, TOKEN


def test_each_example_of_a_body_works(server):
    statuses = {}
    for path, operations in server.client.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            forms = operation.get("requestBody", {}).get("content", {})
            for name, example in forms.get("application/json", {}).get("examples", {}).items():
                url = path.format(name="colic", version="active")
                answer = server.client.request(method, url, headers=AUTH, json=example["value"])
                statuses[path, name] = answer.status_code
    assert set(statuses.values()) == {200, 201}, statuses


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
