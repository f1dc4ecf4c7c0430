import csv
import io
import json
from pathlib import Path

import pytest


@pytest.fixture
def run(cli):
    """Run a command on a table, given as text, bytes or a path."""

    def run(command, table, *flags, status=0):
        if not isinstance(table, Path):
            Path("in").write_bytes(table.encode() if isinstance(table, str) else table)
        return cli(command, table if isinstance(table, Path) else "in", *flags, status=status)

    return run


@pytest.fixture
def scored(run):
    def scored(table, *flags, status=0):
        return list(
            csv.DictReader(io.StringIO(run("predict", table, *flags, status=status).stdout))
        )

    return scored


@pytest.fixture
def answer(run):
    def answer(command, table, *flags):
        return json.loads(run(command, table, *flags, "--json").stdout)

    return answer


@pytest.fixture
def chance(client):
    """What the service says of a horse that is given cleanly, by name."""

    def chance(**horse):
        return client.post("/predict", json=horse).raise_for_status().json()["survival_probability"]

    return chance
