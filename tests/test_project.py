import ast
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import ROOT

# Each folder, and the imports that would point the wrong way from it.
FORBIDDEN = {
    "data/colicast_data": ("colicast_model", "colicast_service", "fastapi", "starlette", "sklearn"),
    "model/colicast_model": (
        "colicast_service",
        "fastapi",
        "starlette",
    ),
    "model/colicast_model/regression": (
        "colicast_data.codebook",
        "colicast_data.colic",
        "colicast_data.reading",
    ),
    "data/colicast_data/formats": (
        "colicast_data.codebook",
        "colicast_data.colic",
        "colicast_data.reading",
    ),
    "model/colicast_model/predictor": ("colicast_model.training", "colicast_model.operations"),
    "service/colicast_service/cli": ("colicast_service.http", "fastapi", "starlette"),
    "service/colicast_service/http": ("colicast_service.cli",),
    "service/colicast_service/store": ("colicast_service.http", "colicast_service.cli"),
}


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_point_one_way(folder):
    imports = {
        (file.name, name) for file in (ROOT / folder).rglob("*.py") for name in imports_of(file)
    }
    assert imports
    assert not {(file, name) for file, name in imports if name.startswith(FORBIDDEN[folder])}


def test_the_kubernetes_manifests_are_valid():
    manifests = sorted((ROOT / "deploy").glob("*.yaml"))
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", *manifests]
    run = subprocess.run(command, capture_output=True, text=True)
    # It only warns about a kind that it does not know, so count the ones that it passed.
    assert (run.returncode, run.stdout.count("passed for resource")) == (0, 4), run.stdout
