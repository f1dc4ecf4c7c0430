"""Everything else that users call, at a usual size and at ten times that."""

import json
import sys
import tempfile
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.commands import run, seconds
from benchmarks.files import write_horses
from benchmarks.report import print_table, save_chart
from colicast_model import artifact, load
from colicast_service.store.publishing import first_artifact
from tests.harness import COLICAST, colicast, tool
from tests.horses import by_name, varied
from tests.service.browsing import field
from tests.simulated import admissions, export

USUAL = [10_000, 100_000]
IN_A_WORKBOOK = [2000, 20_000]
OF_A_CLINIC = [1000, 10_000]
OWN_FINDING = ["--learn", "Duration of colic (h)"]


@cache
def sheet(folder, count, ending="csv"):
    path = folder / f"{count}.{ending}"
    if ending == "csv":
        write_horses(path, count)
        return path
    frame = pd.read_csv(sheet(folder, count))
    writers = {
        "xlsx": partial(frame.to_excel, index=False),
        "parquet": frame.to_parquet,
        "json": partial(frame.to_json, orient="records"),
        "jsonl": partial(frame.to_json, orient="records", lines=True),
    }
    writers[ending](path)
    return path


@cache
def clinic(folder, count):
    """A simulated export in vets' words, with dates and repeated examinations."""
    cases = admissions(count, 1, datetime(2020, 1, 1), 2000, np.random.default_rng(count))
    path = folder / f"clinic-{count}.csv"
    path.write_text(export("Simulated", [row for rows in cases for row in rows]), "utf-8")
    return path


def command_line(folder):
    def on(file_of, command, *flags):
        return lambda n: run(COLICAST, command, file_of(folder, n), *flags, *store).seconds

    def listing(count):
        fill_store(folder, count)
        return run(COLICAST, "models", "list", *store).seconds

    store, own, never = (
        ["--store", folder / "store"],
        folder / "own.joblib",
        ["--activate", "never"],
    )
    yield "colicast --help", [1], lambda _: run(COLICAST, "--help").seconds
    yield "train, bundled cases", [366], lambda _: run(COLICAST, "train", *store).seconds
    for ending in ("csv", "xlsx", "parquet", "json", "jsonl"):
        sizes = IN_A_WORKBOOK if ending == "xlsx" else USUAL
        yield f"predict from .{ending}", sizes, on(partial(sheet, ending=ending), "predict")
    for ending in ("xlsx", "parquet", "jsonl"):
        sizes = IN_A_WORKBOOK if ending == "xlsx" else USUAL
        yield f"predict to .{ending}", sizes, on(sheet, "predict", "--out", folder / f"o.{ending}")
    yield "predict --explain", USUAL, on(sheet, "predict", "--explain")
    yield "evaluate", USUAL, on(sheet, "evaluate")
    yield "train", USUAL, on(sheet, "train", *never)
    for solver in ("gradient-ascent", "sgd", "improved-sgd"):
        yield f"train, {solver}", [100, 1000], on(sheet, "train", "--solver", solver, *never)
    yield "A clinic: audit --by year", OF_A_CLINIC, on(clinic, "evaluate", "--by", "year")
    yield (
        "A clinic: audit --report",
        OF_A_CLINIC,
        on(clinic, "evaluate", "--report", folder / "r.html"),
    )
    yield "A clinic: train --learn", OF_A_CLINIC, on(clinic, "train", *OWN_FINDING, "--out", own)
    yield "A clinic: predict, own finding", OF_A_CLINIC, on(clinic, "predict", "--model", own)
    yield "models list", [100, 1000], listing


def from_python(folder):
    def scoring(horses):
        return min(seconds(partial(model.predict, horses)) for _ in range(3))

    model, script = (
        load(folder / "own.joblib"),
        "import sys, colicast_model as m; m.load(*sys.argv[1:])",
    )
    yield "Python: import and load()", [1], lambda _: run(sys.executable, "-c", script).seconds
    yield (
        "Python: import and load(file)",
        [1],
        lambda _: run(sys.executable, "-c", script, folder / "own.joblib").seconds,
    )
    yield "Python: predict, a dict", [1], lambda _: scoring(by_name(varied(1).values[0]))
    yield "Python: predict, a list", USUAL, lambda n: scoring(list(map(by_name, varied(n).values)))
    yield "Python: predict, a DataFrame", USUAL, lambda n: scoring(pd.read_csv(sheet(folder, n)))


def fill_store(folder, count):
    version = artifact.loads(first_artifact("copy"))
    for number in range(count):
        copy = replace(version, card=version.card.model_copy(update={"version": f"copy{number}"}))
        (folder / "store" / f"{copy.name}.joblib").write_bytes(artifact.dumps(copy))


def over_http(folder, server):
    def best(method, path, body=None):
        ask = partial(server.client.request, method, path, content=body)
        return min(seconds(lambda: ask().raise_for_status()) for _ in range(3))

    def horses(count):
        return json.dumps([by_name(row) for row in varied(count).values])

    def first_load(_):
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=tool("chromium")).new_page()
            return seconds(lambda: (page.goto(server.url), field(page, "Heart rate").wait_for()))

    yield "The page's first load", [1], first_load
    yield (
        "/predict?explain=true",
        [1, 10],
        lambda n: best("POST", "/predict?explain=true", horses(n)),
    )
    yield "/predict, JSON", [5000, 50_000], lambda n: best("POST", "/predict", horses(n))
    for route in ("/predict", "/evaluate"):
        yield (
            f"{route}, CSV",
            USUAL,
            lambda n, r=route: best("POST", r, sheet(folder, n).read_bytes()),
        )
    yield "/models", [1000], lambda _: best("GET", "/models")


def timed(works):
    return {name: {size: work(size) for size in sizes} for name, sizes, work in works}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = timed(command_line(Path(scratch))) | timed(from_python(Path(scratch)))
        with colicast(Path(scratch, "store")) as server:
            results |= timed(over_http(Path(scratch), server))
    rows = []
    for name, times in results.items():
        cells = [cell for size, taken in times.items() for cell in (f"{size:,}", f"{taken:.3g}")]
        rows.append([name, *cells, "", ""][:5])
    print_table(["Work", "Size", "Seconds", "Ten times", "Seconds"], rows)
    large = {name: times[100_000] for name, times in results.items() if 100_000 in times}
    save_chart("timings", {"Seconds for 100,000 horses": large})
