"""Time to fit, against each solver of scikit-learn, and against glum and skglm.

Each runs at the loosest tolerance that brings its objective within a millionth of the best.
Colicast is also timed at its default, which is far tighter. All may use every core.
The tables are simulated.
"""

import time
import tracemalloc
import warnings
from functools import partial
from itertools import product

import glum
import numpy as np
import skglm
import sklearn.linear_model
from skglm.datafits import Logistic
from skglm.penalties import L1, L1_plus_L2
from skglm.solvers import ProxNewton

from benchmarks.report import print_table, save_chart
from colicast_model import LogisticRegression

SHAPES = [(300, 21), (700, 35), (7_000, 35), (5_000, 100), (100_000, 21)]
PENALTIES = ["l2", "l1"]
TOLERANCES = [10.0**-power for power in range(1, 10)]
C = 1.0
OFF_THE_PACE = 3


def problem(rows, columns, correlation):
    """Standardised columns that share a few factors, as findings do. Half have no effect."""
    random = np.random.default_rng(rows)
    x = random.normal(size=(rows, columns)) * np.sqrt(1 - correlation)
    x += random.normal(size=(rows, 3))[:, np.arange(columns) % 3] * np.sqrt(correlation)
    margin = x @ (random.normal(size=columns) * (random.random(columns) < 0.5))
    y = (random.logistic(size=rows) < 2 * margin / margin.std() + 0.5).astype(float)
    # With a mean of 1, the weights leave the peers' alpha as it is.
    counts = random.exponential(size=rows)
    return x, y, counts / counts.mean()


def peers(penalty, rows, is_weighted):
    l1, alpha = float(penalty == "l1"), 1 / (C * rows)
    solvers = [
        *([] if l1 else ["lbfgs", "newton-cholesky", "newton-cg", "sag"]),
        "liblinear",
        "saga",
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
    # skglm's logistic loss takes no weights.
    return {"glum": with_glum} | named | ({} if is_weighted else {"skglm": with_skglm})


def objective(model, x, y, counts, penalty):
    weights = np.ravel(model.coef_)
    margin = x @ weights + np.ravel(model.intercept_)[0]
    losses = np.logaddexp(0, margin) - y * margin
    size = np.abs(weights).sum() if penalty == "l1" else weights @ weights / 2
    return C * (losses.sum() if counts is None else counts @ losses) + size


def seconds_to(fit, model):
    started = time.perf_counter()
    fit(model)
    return time.perf_counter() - started


def contenders(makers, fit, is_close):
    """Return each peer at its loosest tolerance that is close, but for those far off the pace."""
    found, best = {}, np.inf
    for name, make in makers.items():
        for tolerance in TOLERANCES:
            model = make(tolerance)
            seconds = seconds_to(fit, model)
            if seconds > OFF_THE_PACE * best + 0.01:
                break
            if is_close(model):
                found[name], best = (model, seconds), min(best, seconds)
                break
    return {name: model for name, (model, s) in found.items() if s <= OFF_THE_PACE * best + 0.01}


def best_seconds(models, fit):
    """Time the models in turn, so that a busy moment slows them all, and keep each one's best."""
    times = {name: [] for name in models}
    for _ in range(3):
        for name, model in models.items():
            until = time.perf_counter() + 0.03
            while time.perf_counter() < until:
                times[name].append(seconds_to(fit, model))
    return {name: min(seconds) for name, seconds in times.items()}


def compare(shape, correlation, penalty, is_weighted):
    x, y, counts = problem(*shape, correlation)
    counts = counts if is_weighted else None

    def fit(model):
        return model.fit(x, y, sample_weight=counts) if is_weighted else model.fit(x, y)

    def is_close(model):
        return objective(model, x, y, counts, penalty) <= lowest * (1 + 1e-6)

    make = partial(LogisticRegression, penalty, C)
    lowest = objective(fit(make(tol=1e-13)), x, y, counts, penalty)
    tracemalloc.start()
    by_default = fit(make())
    extra = f"{tracemalloc.get_traced_memory()[1] / 1e6:.3g} of {x.nbytes / 1e6:.3g}"
    tracemalloc.stop()
    assert is_close(by_default)
    loosest = next(model for t in TOLERANCES if is_close(model := fit(make(tol=t))))
    theirs = contenders(peers(penalty, len(x), is_weighted), fit, is_close)
    seconds = best_seconds({"loosest": loosest, "default": by_default} | theirs, fit)
    peer = min(theirs, key=seconds.get)
    return seconds["loosest"], seconds["default"], peer, seconds[peer], extra


def warm_up():
    """skglm compiles on first use."""
    x, y, _ = problem(*SHAPES[0], 0)
    for penalty in PENALTIES:
        for make in peers(penalty, len(x), is_weighted=False).values():
            make(1e-4).fit(x, y)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    warm_up()
    rows, charts = [], {}
    for correlation, kind in [(0.5, "correlated"), (0, "independent")]:
        ratios = charts[f"Speed-up, {kind} columns"] = {}
        for shape, penalty, is_weighted in product(SHAPES, PENALTIES, [False, True]):
            ours, default, peer, theirs, extra = compare(shape, correlation, penalty, is_weighted)
            work = f"{shape[0]:,} x {shape[1]}, {penalty}" + ", weighted" * is_weighted
            ratios[work] = theirs / ours
            times = [f"{ours * 1000:.4g}", f"{default * 1000:.4g}", peer, f"{theirs * 1000:.4g}"]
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
