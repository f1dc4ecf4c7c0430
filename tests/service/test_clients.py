"""Other people's HTTP clients, at their default settings."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests import harness
from tests.harness import ROOT, TOKEN

CLIENTS = Path(__file__).with_name("clients")
SHEET, CASES = ROOT / "docs" / "clinic.csv", 150


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def curl(url, file, way):
    flags = {
        "whole": ["--data-binary", f"@{file}"],
        "chunked": ["--data-binary", f"@{file}", "-H", "Transfer-Encoding: chunked"],
        "form": ["-F", f"file=@{file}"],
    }
    return run("curl", "--http2", "--noproxy", "*", "--oauth2-bearer", TOKEN, *flags[way], url)


def javac(url, file, way):
    return run("java", CLIENTS / "Post.java", url, TOKEN, file, way)


def node(url, file, way):
    return run("node", CLIENTS / "post.mjs", url, TOKEN, file, way)


@pytest.mark.parametrize(
    ("post", "way"),
    [
        *((post, way) for post in (curl, javac, node) for way in ("whole", "chunked")),
        *((post, "form") for post in (curl, node)),
    ],
)
def test_a_clients_body_arrives_whole(server, post, way):
    if not harness.tool(post.__name__):
        pytest.skip(f"{post.__name__} is not on PATH")
    scored = json.loads(post(f"{server.url}/predict", SHEET, way))
    assert scored == server.client.post("/predict", content=SHEET.read_bytes()).json()
    assert json.loads(post(f"{server.url}/train", SHEET, way))["cases"] == CASES
    assert "WARNING" not in server.log()


def test_a_generated_client_scores_uploads_and_trains(server, tmp_path):
    programs = ROOT / ".tools" / "generator" / "bin"
    if not programs.exists():
        pytest.skip("openapi-python-client is not installed. `make tools` installs it.")
    horse = {"pulse": 88, "pain": "severe_pain"}
    expected = {
        "horse": server.client.post("/predict", json=horse).json(),
        "batch": server.client.post("/predict", json=[horse]).json(),
        "file": (scored := server.client.post("/predict", content=SHEET.read_bytes()).json()),
        "form": scored,
    }
    (tmp_path / "openapi.json").write_bytes(server.client.get("/openapi.json").content)
    run(
        *(programs / "openapi-python-client", "generate", "--path=openapi.json"),
        *("--meta=none", "--output-path=api"),
        cwd=tmp_path,
    )
    printed = run(
        *(programs / "python", CLIENTS / "generated.py", server.url, TOKEN, SHEET),
        env=os.environ | {"PYTHONPATH": str(tmp_path), "NO_PROXY": "*"},
    )
    answers = json.loads(printed)
    assert {name: answers[name] for name in expected} == expected
    assert answers["evaluate"]["cases"] == answers["train"]["cases"] == CASES
    assert len(answers["versions"]["models"]) == 2
