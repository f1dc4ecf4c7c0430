"""The store's promises, on a folder and on a real S3 server."""

import errno
import fcntl
import os
import secrets
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from colicast_model import artifact
from colicast_service.store.errors import ConflictError, NoSuchVersionError, StoreError
from colicast_service.store.versions import Store
from tests import harness
from tests.harness import AUTH
from tests.service.s3_proxy import faulty_proxy, passing, s3_error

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


def test_where_fsync_stops_at_the_drives_cache_the_cache_is_flushed_too(store, monkeypatch):
    flushed = []
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(
        fcntl, "fcntl", lambda fd, what: flushed.append((os.fstat(fd).st_ino, what))
    )
    Store(str(store)).activate("initial")
    assert flushed == [(path.stat().st_ino, 51) for path in (store / "active.json", store)]


@pytest.mark.parametrize(
    ("ending", "name"),
    [(signal.SIGTERM, "out.csv"), (signal.SIGHUP, "out.parquet"), (signal.SIGTERM, "out.xlsx")],
)
def test_a_signal_while_scoring_leaves_no_rows_behind(store, tmp_path, ending, name):
    (tmp_path / "in.csv").write_text("id,pulse\n" + "Bella,60\n" * 1_000_000)
    (folder := tmp_path / "out").mkdir()
    command = [harness.COLICAST, "predict", "../in.csv", "--store", store, "--out", name]
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"TMPDIR": str(folder)},
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as scoring:
        harness.wait_for(
            lambda: any(f.is_file() and f.stat().st_size for f in folder.rglob("*")), pause=0.002
        )
        scoring.send_signal(ending)
    assert (scoring.returncode, list(folder.iterdir())) == (-ending, [])


@pytest.fixture
def proxy(bucket):
    with faulty_proxy(bucket[0].port) as proxy:
        proxy.env = bucket[1] | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{proxy.server_port}"}
        proxy.place = f"s3://models/{secrets.token_hex(4)}"
        yield proxy


@pytest.fixture
def proxied(proxy, named, monkeypatch):
    """A store behind the proxy, with versions a, which is active, and b."""
    for name, value in proxy.env.items():
        monkeypatch.setenv(name, value)
    store = Store(proxy.place)
    store.add(named("b"))
    store.activate(store.add(named("a")).name)
    return store


@pytest.fixture
def replica(proxy, proxied):
    with harness.colicast(proxied.backend.location, env=proxy.env) as server:
        yield server.client


def activate(client, version):
    return client.put("/models/active", json={"version": version}, headers=AUTH)


@pytest.mark.parametrize("takes_effect", [False, True], ids=["conflict", "answer lost"])
def test_a_write_that_s3_says_to_repeat_loses_no_training(proxy, proxied, replica, takes_effect):
    failed = set()

    def rule(method, path, forward):
        if method != "PUT" or path in failed:
            return forward()
        failed.add(path)
        if takes_effect:
            forward()
            return s3_error(400, "RequestTimeout")
        return s3_error(409, "ConditionalRequestConflict")

    proxy.rule = rule
    answer = replica.post("/train?c=1&activate=always", headers=AUTH)
    assert (answer.status_code, len(failed)) == (201, 2)
    assert proxied.load("active").name == answer.json()["version"]


def test_a_refused_delete_names_its_cause_and_leaves_the_version_usable(proxy, replica):
    proxy.rule = lambda method, _, forward: (
        s3_error(403, "AccessDenied") if method in ("POST", "DELETE") else forward()
    )
    refusal = replica.delete("/models/b", headers=AUTH)
    assert refusal.status_code == 503
    assert refusal.json()["detail"].endswith(f"{proxy.place}: AccessDenied: So it is.")
    assert activate(replica, "b").status_code == 200


def test_a_deletion_that_was_cut_off_holds_its_version_for_only_a_minute(
    proxy, proxied, monkeypatch
):
    def rule(method, _path, forward):
        if method in ("POST", "DELETE"):
            proxy.rule = lambda *_: s3_error(403, "ExpiredToken")
            return proxy.rule()
        return forward()

    proxy.rule = rule
    with pytest.raises(StoreError, match="ExpiredToken"):
        proxied.delete("b")
    proxy.rule = passing
    with pytest.raises(NoSuchVersionError, match="being deleted"):
        proxied.activate("b")
    later = time.time() + 61
    monkeypatch.setattr(time, "time", lambda: later)
    proxied.activate("b")
    assert proxied.active_name() == "b"


def test_an_activation_that_took_effect_is_reported_though_reads_then_fail(proxy, proxied, replica):
    def rule(method, _path, forward):
        if method == "PUT":
            proxy.rule = lambda *_: s3_error(503, "SlowDown")
        return forward()

    proxy.rule = rule
    answer = activate(replica, "b")
    proxy.rule = passing
    assert (answer.status_code, answer.json()["active"], proxied.active_name()) == (200, True, "b")


def test_a_missing_bucket_is_not_taken_for_a_missing_version(proxy, proxied):
    proxy.rule = lambda *_: s3_error(404, "NoSuchBucket")
    with pytest.raises(StoreError, match="NoSuchBucket"):
        proxied.load("a")


def test_replicas_follow_a_bucket_and_outlive_it(proxy):
    place, env = proxy.place, proxy.env
    with harness.colicast(place, env=env) as one, harness.colicast(place, env=env) as two:

        def served(replica):
            return replica.client.post("/predict", json={"pulse": 60}).json()["model_version"]

        version = one.client.post("/train?c=1", headers=AUTH).json()["version"]
        assert served(one) == version
        harness.wait_for(lambda: served(two) == version)
        proxy.shutdown()
        proxy.server_close()
        refusal = one.client.post("/train?c=1", headers=AUTH)
        assert (refusal.status_code, "Connection refused" in refusal.text) == (503, True)
        harness.wait_for(lambda: two.client.get("/health").json()["status"] == "degraded")
        assert served(one) == served(two) == version
