"""The exact fit beside the floating-point ones, as ratios in one run: python -m benchmarks.speed [PART]

Each time is the least of several, on data from a fresh seed. Memory is NumPy's peak during the call.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from decimal import Decimal
from fractions import Fraction
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
import statsmodels.api as sm
from threadpoolctl import threadpool_info

import refimpl

SHAPES = [(30, 3), (10**6, 2), (10**6, 10), (10**5, 50), (20_000, 200)]
rng = np.random.default_rng()


def gaussian(n, k):
    return rng.normal(size=(n, k))


def realistic(n, k):
    kinds = [
        lambda: rng.lognormal(3, 1, n).round(2),  # prices
        lambda: 1.7e9 + rng.integers(0, 3 * 10**7, n),  # timestamps
        lambda: rng.standard_t(2, n),  # heavy tails
        lambda: rng.poisson(20, n),  # counts
        lambda: rng.random(n) < 0.3,  # dummies
    ]
    return np.column_stack([kinds[j % len(kinds)]() for j in range(k)])


def respond(x):
    return (x - x.mean(axis=0)) / x.std(axis=0) @ rng.normal(size=x.shape[1]) + rng.normal(size=len(x))


def exact(x, y, weights=None):
    fit = refimpl.ols(x, y, weights=weights)
    _ = fit.coef, fit.se, fit.t, fit.p, fit.sigma, fit.r2, fit.f, fit.f_p
    return fit


def statsmodels(x, y, weights=None):
    design = sm.add_constant(x)
    fit = (sm.OLS(y, design) if weights is None else sm.WLS(y, design, weights)).fit()
    _ = fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.scale, fit.rsquared, fit.fvalue, fit.f_pvalue
    return fit


def scikit_learn(x, y):
    from sklearn.linear_model import LinearRegression

    return LinearRegression().fit(x, y)


def fractions(x, y):
    """The coefficients only, by Gauss–Jordan elimination on the normal equations."""
    z = np.vectorize(Fraction, otypes=[object])(np.column_stack([np.ones(len(y)), x, y]))
    rows = z.T[:-1].dot(z)
    for j, pivot in enumerate(rows):
        pivot /= pivot[j]
        rows -= np.outer(rows[:, j] * (np.arange(len(rows)) != j), pivot)
    return rows[:, -1]


def seconds(call, *args):
    time.sleep(0.2)  # for the threads of the last call's BLAS to stop spinning
    times = []
    while len(times) < 2 or (sum(times) < 1 and len(times) < 1000):
        start = time.perf_counter()
        call(*args)
        times.append(time.perf_counter() - start)
    return min(times)


def r_seconds(x, y):
    """R times itself, so that its start and the transfer do not count."""
    script = """
        a <- commandArgs(TRUE); n <- as.integer(a[2])
        z <- matrix(readBin(a[1], "double", file.size(a[1]) / 8), n); y <- z[, 1]; x <- z[, -1]
        times <- if (n < 1000) 200 else 1
        cat(min(replicate(3, system.time(for (i in 1:times) summary(lm(y ~ x)))[["elapsed"]])) / times)
    """
    with tempfile.NamedTemporaryFile() as file:
        np.column_stack([y, x]).T.tofile(file.name)
        return float(subprocess.check_output(["Rscript", "-e", script, file.name, str(len(y))]))


def peak_megabytes(call, *args):
    tracemalloc.start()
    call(*args)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def header(*titles):
    print()
    row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")


def times_sooner(theirs, ours):
    return f"{theirs / ours:.{1 if theirs > 2 * ours else 2}f}×" if theirs else "–"


def fit():
    header("n × k", "data", "ms", "statsmodels", "`lstsq`", "scikit-learn", "R", "`Fraction`", "MB", "statsmodels' MB")
    forms = {
        "Gaussian": lambda n, k: gaussian(n, k),
        "realistic": lambda n, k: realistic(n, k),
        "realistic, by columns": lambda n, k: np.asfortranarray(realistic(n, k)),
        "realistic, a frame": lambda n, k: pd.DataFrame(realistic(n, k)).add_prefix("x"),
    }
    for n, k in SHAPES:
        for form, make in forms.items():
            x = make(n, k)
            y, design = respond(np.asarray(x)), sm.add_constant(np.asarray(x))
            ours = seconds(exact, x, y)
            rivals = [
                seconds(statsmodels, x, y),
                seconds(np.linalg.lstsq, design, y),
                find_spec("sklearn") and seconds(scikit_learn, x, y),
                shutil.which("Rscript") and form == "Gaussian" and r_seconds(x, y),
                n < 1000 and seconds(fractions, x, y),
            ]
            memory = [f"{peak_megabytes(call, x, y):.3g}" for call in (exact, statsmodels)]
            row(f"{n:,} × {k}", form, f"{ours * 1e3:.3g}", *(times_sooner(rival, ours) for rival in rivals), *memory)


def wide():
    n = 10**6
    x, weights = realistic(n, 10), rng.random(n)
    y, counts = respond(x), rng.integers(0, 100, (n, 10)).astype(float)
    wild = x.copy()
    wild[rng.integers(0, n, 5), 2] = [1e100, -1e-300, 1e-200, 5e-324, 1e50]
    dummies = (rng.integers(0, 300, (10**5, 1)) == np.arange(1, 300)).astype(float)
    decimals = np.vectorize(lambda value: Decimal(f"{value:.4f}"))(np.column_stack([x, y])[: 10**5, -4:])

    def same(x, y, weights=None):
        return lambda: exact(x, y, weights), lambda: statsmodels(x, y, weights)

    tasks = {
        "residuals": (lambda: exact(x, y).residuals, lambda: statsmodels(x, y).resid),
        "predictions at 10⁶ rows": (
            lambda: exact(x, y).predict(x),
            lambda: statsmodels(x, y).predict(sm.add_constant(x)),
        ),
        "with intervals": (
            lambda: exact(x, y).predict(x, "prediction"),
            lambda: statsmodels(x, y).get_prediction(sm.add_constant(x)).conf_int(obs=True),
        ),
        "printed summary": (lambda: exact(x, y).summary(), lambda: str(statsmodels(x, y).summary())),
        "leverage": (lambda: exact(x, y).leverage, lambda: statsmodels(x, y).get_influence().hat_matrix_diag),
        "HC0": (lambda: exact(x, y).se_hc0, lambda: statsmodels(x, y).HC0_se),
        "HC3": (lambda: exact(x, y).se_hc3, lambda: statsmodels(x, y).HC3_se),
        "weights": same(x, y, weights),
        "a factor of 300 levels, 10⁵ rows": same(dummies, y[: 10**5]),
        "rank-deficient": same(np.column_stack([counts, counts[:, 0] + counts[:, 1]]), y),
        "a perfect fit": same(counts, counts @ np.arange(10)),
        "five wild exponents": same(wild, y),
        "far tails: t near 30": same(x[:, 2:3], 0.03 * x[:, 2] / x[:, 2].std() + rng.normal(size=n)),
        "`Decimal`, 10⁵ × 3": (
            lambda: exact(decimals[:, :-1], decimals[:, -1]),
            lambda: statsmodels(decimals[:, :-1].astype(float), decimals[:, -1].astype(float)),
        ),
    }
    header("the fit of 10⁶ × 10, and", "ms", "statsmodels")
    for task, (ours, theirs) in tasks.items():
        taken = seconds(ours)
        row(task, f"{taken * 1e3:.0f}", times_sooner(seconds(theirs), taken))


def commands():
    header("command", "s")
    bundled = "statsmodels scipy numpy statistics"  # what [all] installs
    for line in ("--help", "check numpy", "check statsmodels", f"report --only {bundled}", "proofs"):
        with tempfile.TemporaryDirectory() as folder:
            run = partial(
                subprocess.run, [sys.executable, "-m", "refimpl", *line.split()], cwd=folder, capture_output=True
            )
            row(f"`refimpl {line}`", f"{seconds(run):.2g}")
    for code in ("import refimpl", "from refimpl import ols"):
        row(f'`python -c "{code}"`', f"{seconds(subprocess.check_output, [sys.executable, '-c', code]):.2g}")


def growth():
    header("n × 5", "ms", "MB beyond the fit's copy of the data")
    for n in (10**5, 10**6, 10**7):
        x = realistic(n, 5)
        y = respond(x)
        copy = 8 * n * (x.shape[1] + 2) / 1e6
        row(f"{n:,}", f"{seconds(exact, x, y) * 1e3:.3g}", f"{peak_megabytes(exact, x, y) - copy:.1f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # statsmodels warns of the rank-deficient design
    parts = {"fit": fit, "wide": wide, "growth": growth, "commands": commands}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    print(*{f"{it['internal_api']} {it.get('architecture')}, {it['num_threads']} threads" for it in threadpool_info()})
    for part in [parts[chosen]] if chosen else parts.values():
        part()
