"""Colicast beside five model servers. Each has core 0, and wrk has core 1.

Name peers as arguments to run only those, as in `python -m benchmarks.servers FastAPI`.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.commands import run
from benchmarks.contenders import CEILING, FULL_ANSWERS, OTHERS, OURS, prepare
from benchmarks.load import encoded, load
from benchmarks.report import print_table, save_chart
from colicast_data.colic.bundled import bundled_cases
from colicast_model.version import bundled_model
from tests.harness import COLICAST

ROUNDS, SECONDS, CONNECTIONS = 3, 2, 32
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
RATES = ("rate", "rows")


def requests_of(form, groups):
    return [form.request(CASES.values[rows]) for rows in groups]


def check_answers(server, form, groups, expected):
    for rows, request in zip(groups, requests_of(form, groups), strict=True):
        body, length = encoded(request)
        headers = {"Content-Type": "application/json"}
        headers |= {"Inference-Header-Content-Length": str(length)} if length else {}
        answer = server.client.post(form.path, content=body, headers=headers).raise_for_status()
        np.testing.assert_allclose(form.probabilities(answer.json()), expected[rows], atol=1e-9)


def measured(server, path, requests, connections, seconds=SECONDS, cores="1"):
    result = load(server, path, requests, connections, seconds, cores)
    assert not result.failed, server.log()[-2000:]
    time.sleep(0.1)  # Lets the last requests drain.
    return result


def rates(server, form, expected, takes_thousands):
    """Check a form's answers, and yield its figures for one horse and for a thousand."""
    if expected is not None:
        check_answers(server, form, SINGLES[::12], expected)
    yield "rate", measured(server, form.path, requests_of(form, SINGLES), CONNECTIONS).per_second
    if takes_thousands:
        check_answers(server, form, THOUSANDS[:2], expected)
        yield "rows", 1000 * measured(server, form.path, requests_of(form, THOUSANDS), 4).per_second


def expected_of(contender, form, folder):
    if contender.environment:
        return np.load(folder / contender.environment / "expected.npz")[form.takes]
    return bundled_model().predictor.score(CASES.values).survival if contender is OURS else None


def one_round(contender, folder):
    """Yield a form's name, a column and its figure."""
    first = next(iter(contender.forms.values()))
    (request,) = requests_of(first, SINGLES[:1])
    takes_thousands = contender is not CEILING and not contender.batches
    with contender.start(folder, cores="0") as server:
        server.wait_until(lambda: server.client.post(first.path, json=request).is_success, 120)
        start = time.perf_counter() - server.started
        for name, form in contender.forms.items():
            expected = expected_of(contender, form, folder)
            own = dict(rates(server, form, expected, takes_thousands))
            alone = measured(server, form.path, requests_of(form, SINGLES), 1, seconds=1)
            memory = max(process.memory_info().rss for process in server.family()) / 1e6
            own |= {"median": alone.median_ms, "p99": alone.p99_ms}
            own |= {"start": start, "memory": memory}
            if contender is OURS:
                full = rates(server, FULL_ANSWERS[name], expected, takes_thousands)
                own |= {f"full {column}": figure for column, figure in full}
            yield from ((name, column, figure) for column, figure in own.items())


def cell(own, column):
    def number(value):
        return f"{value:,.0f}" if value >= 20 else f"{value:.2f}"

    full = f" ({number(own[f'full {column}'])})" if f"full {column}" in own else ""
    return number(own[column]) + full if column in own else ""


def against_the_best(medians, form):
    """Yield our figure over the best one of the peers that take the same: names, or values."""
    peers = [
        medians[peer.name, name]
        for peer in OTHERS
        for name, theirs in peer.forms.items()
        if (peer.name, name) in medians and theirs.takes == OURS.forms[form].takes
    ]
    for column in COLUMNS:
        figures = [own[column] for own in peers if column in own]
        best = (max if column in RATES else min)(figures, default=np.nan)
        yield medians[OURS.name, form][column] / best


def report(figures):
    medians = {key: {c: np.median(v) for c, v in own.items()} for key, own in figures.items()}
    named = {" ".join(key).strip(): own for key, own in medians.items()}
    rows = [[name, *(cell(own, column) for column in COLUMNS)] for name, own in named.items()]
    for form in OURS.forms:
        ratios = (f"**{ratio:.2f}**" for ratio in against_the_best(medians, form))
        rows.append([f"**{OURS.name} {form} / best peer**", *ratios])
    print_table(["Server", *COLUMNS.values()], rows)
    charts = {
        COLUMNS[column]: {name: own[column] for name, own in named.items() if column in own}
        for column in RATES
    }
    save_chart("servers", charts)


if __name__ == "__main__":
    chosen = tuple(word for word in sys.argv[1:] if not word.startswith("-"))
    contenders = [OURS, *(c for c in OTHERS if c.name.startswith(chosen or "")), CEILING]
    figures = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        run(COLICAST, "train", "--store", Path(scratch, "store"))
        prepare(Path(scratch), CASES)
        os.sched_setaffinity(0, {1})
        for _ in range(ROUNDS):
            for contender in contenders:
                for form, column, figure in one_round(contender, Path(scratch)):
                    figures[contender.name, form][column].append(figure)
    report(figures)
