"""Break things on purpose, on loopback, and check the service's promises. A breach stops the run.

Name scenarios as arguments to run only those. `disk` mounts a tmpfs, so it needs root.
"""

import json
import random
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import httpx

from benchmarks.load import load
from benchmarks.report import print_table
from colicast_data.colic.bundled import bundled_cases
from colicast_service.store.versions import Store
from tests.harness import AUTH, colicast, s3_server, wait_for
from tests.horses import as_csv, by_name, named_cases, varied

HORSES = [by_name(row) for row in bundled_cases().values]


def train(client, **options):
    return client.post("/train", params=options, headers=AUTH)


def activate(client, version):
    client.put("/models/active", json={"version": version}, headers=AUTH).raise_for_status()


def served(client):
    return client.post("/predict", json=HORSES[0]).raise_for_status().json()["model_version"]


def megabytes(processes):
    return sum(process.memory_info().rss for process in processes) / 1e6


@contextmanager
def repeatedly(server, *actions):
    """Run each action in a loop, on a connection of its own, for as long as the `with` lasts."""
    stop = threading.Event()

    def loop(action):
        with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
            while not stop.is_set():
                action(client)

    with ThreadPoolExecutor(len(actions)) as pool:
        loops = [pool.submit(loop, action) for action in actions]
        try:
            yield
        finally:
            stop.set()
    for finished in loops:
        finished.result()


def activations(store):
    with colicast(store, "--workers", "2") as server:
        versions = [train(server.client, c=c).json()["version"] for c in (0.001, 0.1, 10)]
        expected = {
            version: server.client.post(f"/predict?version={version}", json=HORSES[:50]).json()
            for version in versions
        }
        settled, counts = [None], Counter()

        def ask(client):
            before = settled[0]
            answer = client.post("/predict", json=HORSES[:50]).raise_for_status().json()
            single = served(client)
            assert answer == expected[answer["model_version"]], "a batch mixed two versions"
            if before is not None and settled[0] is before:
                assert answer["model_version"] == single == before[0], "an old version answered"
                counts["checked"] += 2
            counts["requests"] += 2

        def retrain(client):
            train(client, activate="never").raise_for_status()
            counts["trainings"] += 1

        with repeatedly(server, *[ask] * 6, retrain):
            for turn in range(200):
                settled[0] = None
                activate(server.client, versions[turn % 3])
                settled[0] = [versions[turn % 3]]
                time.sleep(0.15)
    return (
        f"200 activations and {counts['trainings']} trainings under {counts['requests']:,} "
        f"requests: none failed, no batch mixed versions, and all {counts['checked']:,} that fell "
        "between two activations came from the version last reported"
    )


def kills(store):
    moments, reported, active = random.Random(0), {"initial"}, {"initial"}

    def change(client, trains):
        while True:
            if trains:
                active.add("a new version")
                version = train(client, c=0.02).raise_for_status().json()["version"]
            else:
                active.add(version := moments.choice(sorted(reported)))
                activate(client, version)
            reported.add(version)
            active.clear()
            active.add(version)

    for turn in range(101):
        with colicast(store) as server, ThreadPoolExecutor(1) as pool:
            listed = server.client.get("/models").json()
            assert not listed["damaged"]
            assert reported <= {card["version"] for card in listed["models"]}, "a version was lost"
            now = served(server.client)
            assert now in active or (now not in reported and "a new version" in active)
            active.clear()
            active.add(now)
            reported.add(now)
            if turn < 100:
                changing = pool.submit(change, server.client, trains=turn % 2)
                time.sleep(moments.uniform(0, 1.5 if turn % 2 else 0.2))
                server.kill()
                assert isinstance(changing.exception(), httpx.TransportError)
    return (
        f"100 kills: each restart served a whole model, none of the {len(reported)} reported "
        "versions was lost, and no reported activation was undone"
    )


def disk(store):
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", store], check=True)
    try:
        with colicast(store) as server:
            before = {path: path.read_bytes() for path in store.iterdir()}
            with suppress(OSError):
                (store / "filler").write_bytes(bytes(2**21))
            full = train(server.client)
            (store / "filler").unlink()
            subprocess.run(["mount", "-o", "remount,ro", store], check=True)
            read_only = train(server.client)
            assert served(server.client) == "initial"
        with colicast(store) as server:
            assert served(server.client) == "initial"
        assert {path: path.read_bytes() for path in store.iterdir()} == before
    finally:
        subprocess.run(["umount", store], check=True)
    assert full.status_code == read_only.status_code == 503
    causes = [answer.json()["detail"].rpartition(": ")[2] for answer in (full, read_only)]
    return f'503 with "{causes[0]}" and "{causes[1]}" The store was unchanged and went on serving'


def damage(store):
    with colicast(store) as server:
        other = train(server.client, activate="never").json()["version"]
        (store / "active.json").write_bytes(b"\0" * 20)
        assert served(server.client) == "initial"
        assert "active.json" in server.client.get("/health").json()["detail"]
        activate(server.client, other)
        file = store / f"{other}.joblib"
        file.write_bytes(file.read_bytes()[:-100])
        assert served(server.client) == other
        assert "cut short" in server.client.get("/models").json()["damaged"][0]
        activate(server.client, "initial")
    assert Store(str(store)).load("active").name == "initial"
    return "The worker kept its model, file and cause were named, and an activation mended each"


def stalls(store):
    sheet, statuses, peaks = as_csv(named_cases(varied(150_000))), Counter(), []

    def upload(client):
        statuses[status := client.post("/predict", content=sheet).status_code] += 1
        time.sleep(0.5 * (status == 503))

    def watch(_):
        peaks.append((megabytes([server.process]), megabytes(server.family())))
        time.sleep(0.1)

    with colicast(store) as server, ExitStack() as stack:
        quiet = load(server, "/predict", HORSES, 4, 3)
        with repeatedly(server, *[upload] * 8, watch):
            stalled = [
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 30))
                for _ in range(200)
            ]
            for number, connection in enumerate(stalled):
                rest = b"Content-Length: 1000000\r\n\r\n{" if number % 2 else b""
                connection.sendall(b"POST /predict HTTP/1.1\r\nHost: localhost\r\n" + rest)
            busy = load(server, "/predict", HORSES, 4, 10)
        assert all(connection.recv(12) == b"HTTP/1.1 408" for connection in stalled)
    assert not busy.failed
    assert statuses.keys() <= {200, 503}
    worker, everything = map(max, zip(*peaks, strict=True))
    return (
        f"With 200 stalled connections and 8 clients uploading {len(sheet) / 1e6:.0f} MB each "
        f"({statuses[200]} answered, {statuses[503]} told to retry), {busy.requests:,} single "
        f"horses were answered with a 99th percentile of {busy.p99_ms:.0f} ms ({quiet.p99_ms:.1f} "
        f"ms when quiet). Peak memory: worker {worker:.0f} MB, with its children "
        f"{everything:,.0f} MB. Each stalled connection got a 408"
    )


def idling(store):
    with colicast(store) as server, closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for pause in (0, 65):
            time.sleep(pause)
            connection.request("GET", "/health")
            assert json.load(connection.getresponse())["status"] == "ok"
        answered = time.perf_counter()
        assert connection.sock.recv(100) == b"", "something was said to an idle client"
        idle = time.perf_counter() - answered
    return f"A connection was reused after 65 s, and closed without a word after {idle:.0f} s idle"


def soak(store):
    horses = [by_name(row) for row in varied(20_000).values]
    with colicast(store) as server:
        sizes, requests = [], 0
        for _ in range(60):
            result = load(server, "/predict", horses, 32, 10)
            assert not result.failed
            sizes.append((requests := requests + result.requests, megabytes([server.process])))
            if requests > 1_000_000:
                break
    return " and ".join(
        f"{size:.1f} MB after {count:,} requests" for count, size in (sizes[0], sizes[-1])
    )


def replicas(_):
    place = "s3://models/colic"
    with (
        s3_server() as (bucket, env),
        colicast(place, env=env) as one,
        colicast(place, env=env) as two,
    ):
        version = train(one.client).json()["version"]
        reported = time.perf_counter()
        wait_for(lambda: served(two.client) == version)
        lag = time.perf_counter() - reported
        bucket.kill()
        wait_for(lambda: two.client.get("/health").json()["status"] == "degraded")
        assert served(one.client) == served(two.client) == version
        refusal = train(one.client)
    assert refusal.status_code == 503
    assert "Cannot use the bucket" in refusal.json()["detail"]
    return (
        f"The second replica served the first one's training after {lag:.1f} s. With the bucket "
        "stopped both went on answering, and `/train` gave a 503 that named the bucket"
    )


if __name__ == "__main__":
    rows = []
    for scenario in (activations, kills, disk, damage, stalls, idling, soak, replicas):
        if scenario.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                rows.append([f"`{scenario.__name__}`", scenario(Path(scratch)) + "."])
    print_table(["Scenario", "Result"], rows)
