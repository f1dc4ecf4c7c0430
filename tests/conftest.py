import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from colicast_model import artifact
from colicast_service.cli import main
from colicast_service.store.publishing import first_artifact
from colicast_service.store.versions import Store
from tests import harness

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def samples():
    if "COLICAST_SAMPLES" not in os.environ:
        pytest.skip("COLICAST_SAMPLES does not name a folder of the public sample files")
    return Path(os.environ["COLICAST_SAMPLES"])


@pytest.fixture(scope="session")
def seed_store(tmp_path_factory):
    """A store with the default model. Copy it; do not change it."""
    folder = tmp_path_factory.mktemp("seed")
    Store(str(folder)).ensure_active(first_artifact)
    return folder


@pytest.fixture(scope="session")
def version(seed_store):
    return artifact.loads((seed_store / "initial.joblib").read_bytes())


@pytest.fixture
def store(seed_store, tmp_path):
    return shutil.copytree(seed_store, tmp_path / "store")


@pytest.fixture(scope="session")
def shared_server(seed_store, tmp_path_factory):
    """For tests that leave the store as it is."""
    with harness.colicast(
        shutil.copytree(seed_store, tmp_path_factory.mktemp("s") / "store")
    ) as server:
        yield server
        assert "Traceback" not in server.log()


@pytest.fixture(scope="session")
def client(shared_server):
    return shared_server.client


@pytest.fixture
def server(store):
    with harness.colicast(store) as server:
        yield server


@pytest.fixture
def cli(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLICAST_STORE", str(store))

    def run(*words, status=0, stdin=None):
        result = CliRunner().invoke(
            main, list(map(str, words)), input=stdin, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run
