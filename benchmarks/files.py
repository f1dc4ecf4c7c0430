"""Files and data frames, against polars and pandas with a scikit-learn pipeline."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import polars as pl

from benchmarks.commands import run, seconds
from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model import load
from tests.harness import COLICAST, ROOT
from tests.horses import as_csv, named_cases, varied

PANDAS = [sys.executable, ROOT / "benchmarks" / "peers" / "pandas_peer.py"]
POLARS = [sys.executable, ROOT / "benchmarks" / "peers" / "polars_peer.py"]
OURS = ["Colicast", "Colicast, full answer"]
JOBS = [  # rows, the endings in and out, rounds, programs
    (300, ".csv", ".csv", 2, [*OURS, "polars", "pandas"]),
    (10_000, ".xlsx", ".csv", 2, [*OURS, "pandas"]),
    (10_000, ".csv", ".xlsx", 2, [*OURS, "pandas"]),
    (1_000_000, ".csv", ".csv", 2, [*OURS, "polars", "pandas"]),
    (10_000_000, ".csv", ".csv", 1, ["Colicast"]),
]
DISTINCT = 100_000


def write_horses(path, count):
    """Past 100,000 rows the horses repeat, each time with a new id."""
    header, *lines = as_csv(named_cases(varied(min(count, DISTINCT)))).decode().splitlines()
    with path.open("w") as file:
        print(f"id,{header}", file=file)
        file.writelines(f"{row:08},{lines[row % len(lines)]}\n" for row in range(count))


def commands(horses, out, model, store):
    """Each peer adds one probability to the rows, and so does the first of Colicast's commands."""
    colicast = [COLICAST, "predict", horses, "--out", out, "--store", store]
    return {
        "Colicast": [*colicast, "--fields", "survival_probability"],
        "Colicast, full answer": colicast,
        "polars": [*POLARS, horses, model, out],
        "pandas": [*PANDAS, "score", horses, model, out],
    }


def frames(horses, peer):
    """Yield a row of times for each kind of frame, which is already in memory."""
    ours, theirs = load(), joblib.load(peer)
    for kind, frame in {
        "pandas": pd.read_csv(horses),
        "polars": pl.read_csv(horses, infer_schema_length=10_000),
    }.items():
        calls = [
            partial(ours.predict, frame, fields="survival_probability"),
            partial(ours.predict, frame),
            partial(theirs.predict_proba, frame),
        ]
        alone, full, pipeline = np.min([list(map(seconds, calls)) for _ in range(2)], axis=0)
        ratios = f"{pipeline / alone:.1f}x ({pipeline / full:.1f}x)"
        yield [kind, f"{alone:.2f} ({full:.2f})", f"{pipeline:.2f}", ratios]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        text, model, store = (Path(scratch, name) for name in ("in.csv", "peer.joblib", "store"))
        run(COLICAST, "train", "--store", store)
        write_horses(text, len(bundled_cases()))
        run(*PANDAS, "fit", text, model)
        rows, chart = [], {}
        for count, source, result, repeats, names in JOBS:
            write_horses(text, count)
            horses = text.with_suffix(source)
            if source == ".xlsx":
                pd.read_csv(text).to_excel(horses, index=False)
            known = commands(horses, Path(scratch, f"out{result}"), model, store)
            rounds = [[run(*known[name]) for name in names] for _ in range(repeats)]
            best = dict(zip(names, map(min, zip(*rounds, strict=True)), strict=True))
            for name, cost in best.items():
                ratio = f"{cost.seconds / best['Colicast'].seconds:.1f}x"
                job = f"{count:,} rows, {source} to {result}"
                rows.append([job, name, f"{cost.seconds:.2f}", ratio, f"{cost.megabytes:.0f}"])
            if count == 1_000_000:
                chart = {name: cost.seconds for name, cost in best.items()}
                in_memory = list(frames(horses, model))
    print_table(["Work", "Program", "Seconds", "Against Colicast", "Peak MB"], rows)
    print_table(
        ["1,000,000 rows in", "Colicast, s", "scikit-learn, s", "Against Colicast"], in_memory
    )
    save_chart("files", {"Seconds for 1,000,000 rows (lower is better)": chart})
