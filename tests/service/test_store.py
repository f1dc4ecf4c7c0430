"""The store's promises, on a folder and on a real S3 server."""

import errno
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from colicast_data.schema import EXAMPLE
from colicast_model import artifact
from colicast_service.store.errors import ConflictError, NoSuchVersionError, StoreError
from colicast_service.store.versions import Store
from tests import harness

pytestmark = pytest.mark.xdist_group("s3")


@pytest.fixture(scope="module")
def bucket():
    if not harness.tool("weed"):
        pytest.skip("SeaweedFS (weed) is not installed. `make tools` installs it.")
    with harness.s3_server() as running:
        yield running


@pytest.fixture(params=["folder", "s3"])
def place(request, tmp_path, monkeypatch):
    if request.param == "folder":
        return str(tmp_path / "new")
    for name, value in request.getfixturevalue("bucket")[1].items():
        monkeypatch.setenv(name, value)
    return f"s3://models/{secrets.token_hex(4)}"


@pytest.fixture
def named(version):
    def content(name, **changes):
        card = version.card.model_copy(update={"version": name, **changes})
        return artifact.dumps(replace(version, card=card))

    return content


def test_a_version_is_immutable_and_the_active_one_stays(place, named):
    store = Store(place)
    for name in ("a", "b", "a"):
        store.add(named(name))
    with pytest.raises(ConflictError, match="different file"):
        store.add(named("a", skipped=9))
    assert (store.activate_if_first("a"), store.activate_if_first("b")) == (True, False)
    with pytest.raises(ConflictError, match="active version"):
        store.delete("a")
    store.delete("b")
    with pytest.raises(NoSuchVersionError):
        store.activate("b")
    assert (store.names(), store.load("active").name) == (["a"], "a")


def test_racing_starts_store_one_first_version(place, named):
    trainings = []

    def train_first(name):
        trainings.append(name)
        return named(name, skipped=len(trainings))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Store(place).ensure_active(train_first), range(4)))
    assert Store(place).names() == [Store(place).active_name()] == ["initial"]
    assert len(trainings) == 1 or place.startswith("s3://")


def test_a_start_that_was_killed_before_activating_is_finished(place, named):
    Store(place).add(named("initial"))
    Store(place).ensure_active(pytest.fail)
    assert Store(place).active_name() == "initial"


def test_with_versions_but_none_active_the_way_out_is_named(place, named):
    Store(place).add(named("a"))
    with pytest.raises(StoreError, match="models activate"):
        Store(place).ensure_active(named)


def test_an_activation_that_races_a_deletion_never_points_at_nothing(place, named):
    def attempt(change, name):
        with suppress(ConflictError, NoSuchVersionError):
            change(Store(place), name)
            return True
        return False

    with ThreadPoolExecutor(2) as pool:
        for number in range(25):
            name = Store(place).add(named(f"v{number}")).name
            activated, deleted = pool.map(attempt, [Store.activate, Store.delete], [name] * 2)
            assert activated != deleted
            assert (
                (Store(place).active_name() == name) == (name in Store(place).names()) == activated
            )


def test_a_write_from_a_stale_read_is_refused(place):
    backend = Store(place).backend
    with backend.exclusive():
        assert backend.write("file", b"1", replacing=None)
        first = backend.read("file")
        assert backend.write("file", b"2", replacing=first)
        assert not backend.write("file", b"3", replacing=first)
        assert not backend.write("file", b"3", replacing=None)
    assert backend.read("file").content == b"2"


def test_a_full_disk_is_named_and_changes_nothing(store, named, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = {path: path.read_bytes() for path in store.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    for change in (lambda s: s.add(named("a")), lambda s: s.activate("initial")):
        with pytest.raises(StoreError, match="No space left"):
            change(Store(str(store)))
    assert {path: path.read_bytes() for path in store.iterdir()} == before


def test_replicas_follow_a_bucket_and_outlive_it(bucket):
    s3, env = bucket
    place = "s3://models/replicas"
    with harness.colicast(place, env=env) as one, harness.colicast(place, env=env) as two:

        def served(replica):
            return replica.client.post("/predict", json=EXAMPLE).json()["model_version"]

        version = one.client.post("/train?c=1", headers=harness.AUTH).json()["version"]
        assert served(one) == version
        harness.wait_for(lambda: served(two) == version)
        s3.kill()  # This is the module's last test.
        refusal = one.client.post("/train?c=1", headers=harness.AUTH)
        assert (refusal.status_code, "Cannot use the bucket" in refusal.text) == (503, True)
        harness.wait_for(lambda: two.client.get("/health").json()["status"] == "degraded")
        assert served(one) == served(two) == version
