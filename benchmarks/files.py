"""`colicast predict` on a CSV file, against pandas with a scikit-learn pipeline."""

import sys
import tempfile
from pathlib import Path

from benchmarks.commands import run
from benchmarks.report import print_table, save_chart
from colicast_data.bundled import bundled_cases
from tests.harness import COLICAST, ROOT
from tests.horses import as_csv, named_cases, varied

PEER = [sys.executable, ROOT / "benchmarks" / "peers" / "pandas_peer.py"]
DISTINCT = 100_000


def write_horses(path, count):
    """Past 100,000 rows the horses repeat, each time with a new id."""
    header, *lines = as_csv(named_cases(varied(min(count, DISTINCT)))).decode().splitlines()
    with path.open("w") as file:
        print(f"id,{header}", file=file)
        file.writelines(f"{row:08},{lines[row % len(lines)]}\n" for row in range(count))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        horses, out, model = (Path(scratch, name) for name in ("in.csv", "out.csv", "peer.joblib"))
        store = ["--store", Path(scratch, "store")]
        run(COLICAST, "train", *store)
        write_horses(horses, len(bundled_cases()))
        run(*PEER, "fit", horses, model)
        rows, chart = [], {}
        for count, repeats in [(300, 3), (1_000_000, 3), (10_000_000, 1)]:
            write_horses(horses, count)
            commands = {"Colicast": [COLICAST, "predict", horses, "--out", out, *store]}
            if count < 10_000_000:
                commands |= {
                    f"pandas, {e} engine": [*PEER, e, horses, model, out] for e in ("c", "pyarrow")
                }
            rounds = [[run(*command) for command in commands.values()] for _ in range(repeats)]
            best = dict(zip(commands, map(min, zip(*rounds, strict=True)), strict=True))
            for name, cost in best.items():
                ratio = f"{cost.seconds / best['Colicast'].seconds:.1f}x"
                rows.append(
                    [f"{count:,}", name, f"{cost.seconds:.2f}", ratio, f"{cost.megabytes:.0f}"]
                )
            if count == 1_000_000:
                chart = {name: cost.seconds for name, cost in best.items()}
    print_table(["Rows", "Program", "Seconds", "Against Colicast", "Peak MB"], rows)
    save_chart("files", {"Seconds for 1,000,000 rows (lower is better)": chart})
