"""Time to fit, against each solver of scikit-learn, and against glum and skglm.

Each runs at the loosest tolerance that brings its objective within a millionth of the best.
Colicast is also timed at its default, which is far tighter. All may use every core.
"""

import multiprocessing
import time
import tracemalloc
import warnings
from functools import partial

import glum
import numpy as np
import skglm
import sklearn.linear_model
from skglm.datafits import Logistic
from skglm.penalties import L1, L1_plus_L2
from skglm.solvers import ProxNewton

from benchmarks.report import print_table, save_chart
from colicast_model import LogisticRegression

SHAPES = [(300, 21), (10_000, 21), (1_000_000, 21), (100_000, 200)]
TOLERANCES = [10.0**-power for power in range(1, 10)]
C = 1.0


def problem(rows, columns, correlation):
    """Standardised columns that share a few factors, as findings do. Half have no effect."""
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, columns)) * np.sqrt(1 - correlation)
    x += random.normal(size=(rows, 3))[:, np.arange(columns) % 3] * np.sqrt(correlation)
    margin = x @ (random.normal(size=columns) * (random.random(columns) < 0.5))
    return x, (random.logistic(size=rows) < 2 * margin / margin.std() + 0.5).astype(float)


def peers(penalty, rows):
    l1, alpha = float(penalty == "l1"), 1 / (C * rows)
    solvers = [
        "liblinear",
        "saga",
        *([] if l1 else ["lbfgs", "newton-cg", "newton-cholesky", "sag"]),
    ]

    def scikit_learn(solver, tol):
        # liblinear penalises the intercept, less so as its column grows.
        return sklearn.linear_model.LogisticRegression(
            C=C, l1_ratio=l1, solver=solver, tol=tol, max_iter=1000, intercept_scaling=100
        )

    def with_glum(tol):
        return glum.GeneralizedLinearRegressor(
            family="binomial", alpha=alpha, l1_ratio=l1, gradient_tol=tol
        )

    def with_skglm(tol):
        term = L1(alpha) if l1 else L1_plus_L2(alpha, 1e-12)
        return skglm.GeneralizedLinearEstimator(Logistic(), term, ProxNewton(tol=tol))

    named = {f"scikit-learn {solver}": partial(scikit_learn, solver) for solver in solvers}
    return named | {"glum": with_glum, "skglm": with_skglm}


def objective(model, x, y, penalty):
    weights = np.ravel(model.coef_)
    margin = x @ weights + np.ravel(model.intercept_)[0]
    size = np.abs(weights).sum() if penalty == "l1" else weights @ weights / 2
    return C * (np.logaddexp(0, margin) - y * margin).sum() + size


def seconds_to_fit(make, x, y):
    """Return the best of at least three fits, or of as many as half a second holds."""
    times = []
    while len(times) < 3 or sum(times) < 0.5:
        started = time.perf_counter()
        make().fit(x, y)
        times.append(time.perf_counter() - started)
    return min(times)


def time_peer(name, penalty, shape, correlation, goal, pipe):
    warnings.simplefilter("ignore")
    x, y = problem(*shape, correlation)
    make = peers(penalty, len(x))[name]
    make(1e-4).fit(x[:200].copy(), y[:200])  # skglm compiles on first use
    for tolerance in TOLERANCES:
        pipe.send(None)
        if objective(make(tolerance).fit(x, y), x, y, penalty) <= goal:
            pipe.send("reached")
            pipe.send(seconds_to_fit(partial(make, tolerance), x, y))
            break
    pipe.send("done")


def peer_seconds(name, penalty, shape, correlation, goal, patience):
    """Give up on a peer whose single fit takes longer than `patience`."""
    context = multiprocessing.get_context("forkserver")
    ours, theirs = context.Pipe()
    process = context.Process(
        target=time_peer, args=(name, penalty, shape, correlation, goal, theirs)
    )
    process.start()
    message = ours.recv()
    while message is None and ours.poll(patience):
        message = ours.recv()
    seconds = ours.recv() if message == "reached" else np.inf
    process.kill()
    process.join()
    return seconds


def compare(penalty, shape, correlation):
    x, y = problem(*shape, correlation)
    make = partial(LogisticRegression, penalty, C)
    goal = objective(LogisticRegression(penalty, C, tol=1e-13).fit(x, y), x, y, penalty) * (
        1 + 1e-6
    )
    tracemalloc.start()
    model = make().fit(x, y)
    extra = f"{tracemalloc.get_traced_memory()[1] / 1e6:.3g} of {x.nbytes / 1e6:.3g}"
    tracemalloc.stop()
    assert objective(model, x, y, penalty) <= goal
    loosest = next(t for t in TOLERANCES if objective(make(tol=t).fit(x, y), x, y, penalty) <= goal)
    ours, by_default = seconds_to_fit(partial(make, tol=loosest), x, y), seconds_to_fit(make, x, y)
    theirs = {
        name: peer_seconds(name, penalty, shape, correlation, goal, max(25 * ours, 0.5))
        for name in peers(penalty, len(x))
    }
    best = min(theirs, key=theirs.get)
    return ours, by_default, best, theirs[best], extra


if __name__ == "__main__":
    multiprocessing.set_forkserver_preload(["glum", "skglm", "sklearn.linear_model"])
    rows, charts = [], {}
    for correlation, kind in [(0.5, "correlated"), (0, "independent")]:
        ratios = charts[f"Times as fast as the best peer: {kind}"] = {}
        for shape in SHAPES:
            for penalty in ("l2", "l1"):
                ours, by_default, peer, theirs, extra = compare(penalty, shape, correlation)
                work = f"{shape[0]:,} x {shape[1]}, {penalty}"
                ratios[work] = theirs / ours
                times = [
                    f"{ours * 1000:.4g}",
                    f"{by_default * 1000:.4g}",
                    peer,
                    f"{theirs * 1000:.4g}",
                ]
                rows.append([work, kind, *times, f"{theirs / ours:.1f}x", extra])
    headings = [
        "Colicast, ms",
        "By default, ms",
        "Fastest peer",
        "Its ms",
        "Ratio",
        "Extra MB, of X's",
    ]
    print_table(["Rows x columns", "Columns", *headings], rows)
    save_chart("fitting", charts)
