"""Everything else that users call, at a usual size and at ten times that."""

import json
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.commands import run
from benchmarks.files import write_horses
from benchmarks.report import print_table, save_chart
from colicast_model import artifact
from colicast_service.store.publishing import first_artifact
from tests.harness import COLICAST, colicast, tool
from tests.horses import by_name, varied


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def command_line(folder):
    def command(*words):
        return run(COLICAST, *words, "--store", folder / "store").seconds

    def sheet(count, ending="csv"):
        path = folder / f"{count}.{ending}"
        write_horses(csv := path.with_suffix(".csv"), count)
        frame = pd.read_csv(csv)
        writers = {
            "xlsx": lambda: frame.to_excel(path, index=False),
            "parquet": lambda: frame.to_parquet(path),
            "json": lambda: frame.to_json(path, orient="records"),
            "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        }
        writers.get(ending, list)()
        return path

    command("train")
    yield "colicast --help", [1], lambda _: run(COLICAST, "--help").seconds
    yield "train, bundled cases", [366], lambda _: command("train", "--activate", "never")
    sizes = [10_000, 100_000]
    for ending in ("csv", "xlsx", "parquet", "json", "jsonl"):
        yield f"predict from .{ending}", sizes, lambda n, e=ending: command("predict", sheet(n, e))
    for ending in ("xlsx", "parquet", "jsonl"):
        out = ["--out", folder / f"out.{ending}"]
        yield f"predict to .{ending}", sizes, lambda n, out=out: command("predict", sheet(n), *out)
    yield "predict --explain", sizes, lambda n: command("predict", sheet(n), "--explain")
    yield "evaluate", sizes, lambda n: command("evaluate", sheet(n))
    for solver in ("newton", "gradient-ascent", "sgd", "improved-sgd"):
        flags = ["--solver", solver, "--activate", "never"]
        counts = sizes if solver == "newton" else [300, 3000]
        yield f"train, {solver}", counts, lambda n, flags=flags: command("train", sheet(n), *flags)
    yield "models list", [100, 1000], lambda n: fill_store(folder, n) or command("models", "list")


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
            return seconds(lambda: (page.goto(server.url), page.wait_for_selector("[name=pulse]")))

    yield "The page's first load", [1], first_load
    yield (
        "/predict?explain=true",
        [1, 10],
        lambda n: best("POST", "/predict?explain=true", horses(n)),
    )
    sizes = [10_000, 100_000]
    yield "/predict, JSON", [5000, 50_000], lambda n: best("POST", "/predict", horses(n))
    for route in ("/predict", "/evaluate"):
        yield (
            f"{route}, CSV",
            sizes,
            lambda n, r=route: best("POST", r, (folder / f"{n}.csv").read_bytes()),
        )
    yield "/models", [1000], lambda _: best("GET", "/models")


def timed(works):
    return {name: {size: work(size) for size in sizes} for name, sizes, work in works}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = timed(command_line(Path(scratch)))
        with colicast(Path(scratch, "store")) as server:
            results |= timed(over_http(Path(scratch), server))
    rows = [
        [name, *[cell for size, s in times.items() for cell in (f"{size:,}", f"{s:.3g}")], "", ""][
            :5
        ]
        for name, times in results.items()
    ]
    print_table(["Work", "Size", "Seconds", "Ten times", "Seconds"], rows)
    large = {name: times[100_000] for name, times in results.items() if 100_000 in times}
    save_chart("timings", {"Seconds for 100,000 horses": large})
