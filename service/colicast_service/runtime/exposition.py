"""The counts in Prometheus's text format."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from colicast_service.runtime.metrics import SECONDS, TRAINING_RESULTS, Counts


@dataclass
class Exposition(Collector):
    counts: Counts
    version: str
    store_is_followed: bool

    def text(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        yield from self._requests()
        yield from self._horses()
        trainings = CounterMetricFamily("colicast_trainings", "Trainings.", labels=["result"])
        for result in TRAINING_RESULTS:
            trainings.add_metric([result], self.counts["trainings", result])
        yield trainings
        active = GaugeMetricFamily(
            "colicast_active_model", "The version served.", labels=["version"]
        )
        active.add_metric([self.version], 1)
        yield active
        yield GaugeMetricFamily(
            "colicast_store_up", "0 while the store cannot be followed.", self.store_is_followed
        )

    def _requests(self) -> Iterator[Metric]:
        labels = ["route", "status"]
        requests = CounterMetricFamily("colicast_requests", "Requests answered.", labels=labels)
        latency = HistogramMetricFamily(
            "colicast_request_seconds", "Time to answer.", labels=labels
        )
        for _, route, status in sorted(key for key in self.counts if key[0] == "seconds"):
            counts = [self.counts["requests", route, status, i] for i in range(len(SECONDS) + 1)]
            buckets = list(zip([*map(str, SECONDS), "+Inf"], accumulate(counts), strict=True))
            values = [str(route), str(status)]
            requests.add_metric(values, sum(counts))
            latency.add_metric(values, buckets, self.counts["seconds", route, status])
        yield from (requests, latency)

    def _horses(self) -> Iterator[Metric]:
        tenths = [self.counts["tenth", i] for i in range(10)]
        yield CounterMetricFamily("colicast_horses", "Horses scored.", sum(tenths))
        edges = [*(str(i / 10) for i in range(1, 10)), "+Inf"]
        yield HistogramMetricFamily(
            "colicast_survival_probability",
            "The spread of the answers.",
            buckets=list(zip(edges, accumulate(tenths), strict=True)),
            sum_value=self.counts["survival", "sum"],
        )
        imputed = CounterMetricFamily(
            "colicast_imputed", "Horses in which a finding was not examined.", labels=["finding"]
        )
        for _, name in sorted(key for key in self.counts if key[0] == "missing"):
            imputed.add_metric([str(name)], self.counts["missing", name])
        yield imputed
