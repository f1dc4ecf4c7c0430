"""Colicast against itself: each option, each size of batch, and a second worker."""

import os
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.commands import run
from benchmarks.contenders import FULL_ANSWERS, OURS
from benchmarks.report import print_table
from benchmarks.servers import (
    CASES,
    COLUMNS,
    CONNECTIONS,
    ROUNDS,
    SINGLES,
    THOUSANDS,
    measured,
    requests_of,
)
from colicast_service.store.versions import Store
from tests.harness import COLICAST, ROOT
from tests.horses import NAMES, by_name, varied

SIZES = [1000, 3000, 10_000, 30_000, 100_000]
OWN_FINDING = "Duration of colic (h)"
VALUES = OURS.forms["21 values"]


def trained(store, *flags):
    run(COLICAST, "train", *flags, "--store", store.backend.location, "--activate", "always")
    return store.active_name()


def options(server, store):
    """Every request gets the full answer."""
    bundled = store.active_name()
    own = trained(store, ROOT / "docs" / "clinic.csv", "--learn", OWN_FINDING)
    horses = list(map(by_name, CASES.values))
    coded = [
        {name: value for name, value in zip(NAMES, row, strict=True) if not np.isnan(value)}
        for row in CASES.values.tolist()
    ]
    lasting = [horse | {"duration_of_colic": 1 + row % 24} for row, horse in enumerate(horses)]
    tensors = FULL_ANSWERS["/v2"]
    ways = {  # the active version, the path, the requests
        "Plain `/predict`, by name": (bundled, "/predict", horses),
        "`version`, not the active one": (own, f"/predict?version={bundled}", horses),
        "`codes`": (bundled, "/predict?codes=true", coded),
        "With an own finding": (own, "/predict", lasting),
        "`/v2`": (bundled, tensors.path, requests_of(tensors, SINGLES)),
        "`explain`": (bundled, "/predict?explain=true", horses),
    }
    rates = defaultdict(list)
    for name, (active, path, requests) in [*ways.items()] * ROUNDS:
        store.activate(active)
        rates[name].append(measured(server, path, requests, CONNECTIONS).per_second)
    store.activate(bundled)
    plain, *_ = medians = list(map(np.median, rates.values()))
    print_table(
        ["One horse", "Requests/s", "Against plain"],
        [[n, f"{r:,.0f}", f"{r / plain:.2f}"] for n, r in zip(ways, medians, strict=True)],
    )


def waits_of_single_horses(server, busy):
    """Ask for one horse every 20 ms for as long as `busy` runs."""
    horse, waits = by_name(CASES.values[0]), []
    while not busy.done():
        asked = time.perf_counter()
        server.client.post("/predict", json=horse).raise_for_status()
        waits.append(1000 * (time.perf_counter() - asked))
        time.sleep(0.02)
    return waits


def sizes(server):
    batches = {size: [VALUES.request(varied(size, seed=size).values)] for size in SIZES}
    for requests in batches.values():
        server.client.post(VALUES.path, json=requests[0]).raise_for_status()
    rates, waits = defaultdict(list), defaultdict(list)
    with ThreadPoolExecutor(1) as thread:
        for size in SIZES * ROUNDS:
            busy = thread.submit(measured, server, VALUES.path, batches[size], 1, seconds=3)
            waits[size] += waits_of_single_horses(server, busy)
            rates[size].append(size * busy.result().per_second)
    medians = {size: np.median(own) for size, own in rates.items()}
    headings = ["Horses in a request", "Rows/s", "Against the best size"]
    print_table(
        [*headings, "A single horse meanwhile, median ms", "99th percentile ms"],
        [
            [f"{size:,}", f"{rate:,.0f}", f"{rate / max(medians.values()):.2f}"]
            + [f"{wait:.1f}" for wait in np.percentile(waits[size], [50, 99])]
            for size, rate in medians.items()
        ],
    )


def workers(folder):
    """On two cores wrk competes with the workers, so this is a floor."""
    rates, loads = defaultdict(list), [requests_of(VALUES, rows) for rows in (SINGLES, THOUSANDS)]
    for count in (1, 2) * ROUNDS:
        contender = replace(OURS, command=f"{OURS.command} --workers {count}")
        with contender.start(folder, cores="0,1") as server:
            server.wait_until(lambda: server.client.get("/health").is_success)
            time.sleep(1)  # For the other worker to start too.
            one, many = (measured(server, VALUES.path, load, 64, cores="0,1") for load in loads)
        rates[count].append([one.per_second, 1000 * many.per_second])
    print_table(
        ["Workers", COLUMNS["rate"], COLUMNS["rows"]],
        [[n, *(f"{rate:,.0f}" for rate in np.median(own, axis=0))] for n, own in rates.items()],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        trained(store := Store(f"{scratch}/store"))
        os.sched_setaffinity(0, {1})
        with OURS.start(Path(scratch), cores="0") as server:
            server.wait_until(lambda: server.client.get("/health").is_success)
            options(server, store)
            sizes(server)
        workers(Path(scratch))
