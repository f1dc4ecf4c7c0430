"""Counts of what the service does, summed over the workers. No label is a request's own text.

With several workers, each writes its counts to a shared folder a few times a second, and the one
that is scraped adds them up. prometheus-client's multiprocess mode would lock and write a mapped
file at every count, which costs more than scoring the horse does.
"""

import os
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import orjson

from colicast_model.predictor.tally import NO_HORSES, Tally

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30, 300)
TRAINING_RESULTS = ("activated", "saved", "failed")

Key = tuple[str | int, ...]
Counts = dict[Key, float]


class Metrics:
    def __init__(self, shared_folder: str | None) -> None:
        self._counts: Counts = defaultdict(float)
        self._horses = NO_HORSES
        self._file = Path(shared_folder, f"{os.getpid()}.json") if shared_folder else None

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._counts["requests", route, status, bisect_left(SECONDS, seconds)] += 1
        self._counts["seconds", route, status] += seconds

    def count_horses(self, tally: Tally) -> None:
        self._horses = self._horses.plus(tally)

    def count_training(self, result: str) -> None:
        self._counts["trainings", result] += 1

    def share(self) -> None:
        if self._file:
            # On a full disk the sums fall behind, which is no reason to stop answering.
            with suppress(OSError):
                unfinished = self._file.with_suffix(".tmp")
                unfinished.write_bytes(orjson.dumps(list(self._own().items())))
                unfinished.replace(self._file)

    def totals(self) -> Counts:
        # Sharing first keeps a later scrape of another worker from showing less than this one.
        self.share()
        totals = defaultdict(float, self._own())
        for file in set(self._file.parent.glob("*.json")) - {self._file} if self._file else ():
            for key, count in orjson.loads(file.read_bytes()):
                totals[tuple(key)] += count
        return totals

    def _own(self) -> Counts:
        tenths, survival_sum, missing = self._horses
        return {
            **self._counts,
            **{("tenth", i): horses for i, horses in enumerate(tenths.tolist())},
            ("survival", "sum"): survival_sum,
            **{("missing", name): horses for name, horses in missing.items()},
        }
