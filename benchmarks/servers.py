"""Colicast beside five model servers. Each has core 0, and wrk has core 1.

Name peers as arguments to run only those, as in `python -m benchmarks.servers FastAPI`.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.contenders import CEILING, OTHERS, OURS, prepare
from benchmarks.load import encoded, load
from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model.version import bundled_model

ROUNDS, SECONDS, CONNECTIONS = 5, 3, 32
CASES = bundled_cases()
SINGLES = np.arange(len(CASES))[:, None]
THOUSANDS = np.random.default_rng(0).integers(len(CASES), size=(20, 1000))
COLUMNS = {
    "rate": "One horse, requests/s",
    "median": "One connection, median ms",
    "p99": "99th percentile ms",
    "rows": "1,000 horses, rows/s",
    "start": "Start, s",
    "memory": "Worker, MB",
}


def requests_of(form, groups):
    return [form.request(CASES.values[rows]) for rows in groups]


def check_answers(server, form, groups, expected):
    for rows, request in zip(groups, requests_of(form, groups), strict=True):
        body, length = encoded(request)
        headers = {"Content-Type": "application/json"}
        headers |= {"Inference-Header-Content-Length": str(length)} if length else {}
        answer = (
            server.client.post(form.path, content=body, headers=headers).raise_for_status().json()
        )
        np.testing.assert_allclose(form.probabilities(answer), expected[rows], atol=1e-9)


def measured(server, form, groups, connections, cores="1"):
    result = load(server, form.path, requests_of(form, groups), connections, SECONDS, cores)
    assert not result.failed, server.log()[-2000:]
    time.sleep(0.3)  # Lets the last requests drain.
    return result


def one_round(contender, folder, figures):
    expected = bundled_model().predictor.score(CASES.values).survival
    if contender.environment:
        expected = np.load(folder / contender.environment / "expected.npy")
    first = next(iter(contender.forms.values()))
    (request,) = requests_of(first, SINGLES[:1])
    with contender.start(folder, cores="0") as server:
        server.wait_until(lambda: server.client.post(first.path, json=request).is_success, 120)
        start = time.perf_counter() - server.started
        for name, form in contender.forms.items():
            own = figures[f"{contender.name} {name}".strip()]
            if contender is not CEILING:
                check_answers(server, form, SINGLES[::6], expected)
            own["rate"].append(measured(server, form, SINGLES, CONNECTIONS).per_second)
            alone = measured(server, form, SINGLES, 1)
            own["median"].append(alone.median_ms)
            own["p99"].append(alone.p99_ms)
            own["start"].append(start)
            own["memory"].append(max(p.memory_info().rss for p in server.family()) / 1e6)
            if contender is not CEILING and not contender.batches:
                check_answers(server, form, THOUSANDS[:2], expected)
                own["rows"].append(1000 * measured(server, form, THOUSANDS, 4).per_second)


def scaling(folder):
    """On two cores wrk competes with the workers, so this is a floor."""
    form, rates = OURS.forms["21 values"], defaultdict(list)
    for workers in (1, 2) * ROUNDS:
        contender = replace(OURS, command=f"{OURS.command} --workers {workers}")
        with contender.start(folder, cores="0,1") as server:
            server.wait_until(lambda: server.client.get("/health").is_success)
            time.sleep(2)
            loads = [measured(server, form, groups, 64, "0,1") for groups in (SINGLES, THOUSANDS)]
        rates[workers].append([loads[0].per_second, 1000 * loads[1].per_second])
    print_table(
        ["Workers", COLUMNS["rate"], COLUMNS["rows"]],
        [[n, *(f"{rate:,.0f}" for rate in np.median(own, axis=0))] for n, own in rates.items()],
    )


def report(figures):
    medians = {name: {key: np.median(v) for key, v in own.items()} for name, own in figures.items()}

    def cell(value):
        return "" if value is None else f"{value:,.0f}" if value >= 50 else f"{value:.2f}"

    rows = [[name, *(cell(own.get(key)) for key in COLUMNS)] for name, own in medians.items()]
    peers = [own for name, own in medians.items() if not name.startswith((OURS.name, CEILING.name))]
    best = {
        key: (max if key in ("rate", "rows") else min)(own[key] for own in peers if key in own)
        for key in COLUMNS
    }
    for name, own in medians.items():
        if name.startswith(OURS.name):
            rows.append(
                [f"**{name} / best peer**", *(f"**{own[k] / best[k]:.2f}**" for k in COLUMNS)]
            )
    print_table(["Server", *COLUMNS.values()], rows)
    charts = {
        COLUMNS[key]: {name: own[key] for name, own in medians.items() if key in own}
        for key in ("rate", "rows")
    }
    save_chart("servers", charts)


if __name__ == "__main__":
    named = tuple(word for word in sys.argv[1:] if not word.startswith("-"))
    contenders = [OURS, *(c for c in OTHERS if c.name.startswith(named or "")), CEILING]
    figures = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch), CASES)
        os.sched_setaffinity(0, {1})
        for _ in range(ROUNDS):
            for contender in contenders:
                one_round(contender, Path(scratch), figures)
        report(figures)
        scaling(Path(scratch))
