"""Tables beside pandas and statsmodels' formulas, as ratios in one run: python -m benchmarks.streaming [PART]

frames: `lm` on a frame. files: `refimpl fit` as a command, start-up included. huge: 10⁸ rows × 5 streamed.
Each time is the least of a few, on data from a fresh seed. A command's memory is the peak of its resident set.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import statsmodels.formula.api as smf

import refimpl

PLAIN = "y ~ price + stamp + count + tail"
FRAMES = [  # rows, levels, formula, and that for statsmodels where it differs
    (30, 3, "y ~ price + count + g", None),
    (10**6, 3, PLAIN, None),
    (10**6, 8, "y ~ price * g + tail", None),
    (10**5, 300, "y ~ price + g", None),
    (10**6, 3, "y ~ log(price) + tail", "y ~ np.log(price) + tail"),
    (10**6, 3, "y ~ price + I(price^2) + I(price^3)", "y ~ price + I(price**2) + I(price**3)"),
]
FILES = [(30, 3, PLAIN), (10**6, 3, PLAIN), (10**6, 50, "y ~ price + tail + g"), (10**7, 3, PLAIN)]
RIVAL = """import sys, pandas, statsmodels.formula.api as smf
print(smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit().summary())"""
# A forked child's peak starts at its parent's size, so a small process stands between.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
rng = np.random.default_rng()


def table(rows, levels=None):
    columns = {
        "price": rng.lognormal(3, 1, rows).round(2) + 1,
        "stamp": 1_700_000_000 + rng.integers(0, 3 * 10**7, rows),
        "count": rng.poisson(20, rows),
        "tail": rng.standard_t(3, rows),
    }
    columns["y"] = (columns["price"] / 10 + columns["tail"] + rng.normal(size=rows)).round(4)
    if levels:
        columns["g"] = np.char.add("level ", np.arange(levels).astype(str))[rng.integers(0, levels, rows)]
    return pd.DataFrame(columns)


def exact(formula, frame):
    fit = refimpl.lm(formula, frame)
    return fit.coef, fit.se, fit.t, fit.p, fit.sigma, fit.r2, fit.f, fit.f_p


def statsmodels(formula, frame):
    fit = smf.ols(formula, frame).fit()
    return fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.scale, fit.rsquared, fit.fvalue, fit.f_pvalue


def least_time(function, *arguments, repeats):
    return min(timeit.repeat(lambda: function(*arguments), number=1, repeat=repeats))


def command(*words):
    """Seconds and megabytes."""
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", LAUNCHER, sys.executable, *map(os.fspath, words)]))
    return time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)


def frames(_):
    print("| rows | formula | `lm` | statsmodels | times sooner |\n|---|---|---|---|---|")
    for rows, levels, formula, theirs in FRAMES:
        frame, repeats = table(rows, levels), 50 if rows < 1000 else 2
        ours = least_time(exact, formula, frame, repeats=repeats)
        rival = least_time(statsmodels, theirs or formula, frame, repeats=repeats)
        print(
            f"| {rows:,} | {_named(formula, levels)} | {ours:.2g} s | {rival:.2g} s | {rival / ours:.1f} |", flush=True
        )


def files(folder):
    print("| rows of CSV | formula | `refimpl fit` | pandas and statsmodels | times sooner |\n|---|---|---|---|---|")
    for rows, levels, formula in FILES:
        pyarrow.csv.write_csv(pa.table(table(rows, levels)), path := folder / "table.csv")
        ours, rival = (
            min(command(*start, path, formula) for _ in range(2)) for start in (("-m", "refimpl", "fit"), ("-c", RIVAL))
        )
        costs = " | ".join(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (ours, rival))
        print(f"| {rows:,} | {_named(formula, levels)} | {costs} | {rival[0] / ours[0]:.1f} |", flush=True)


def huge(folder):
    """It needs 6 GB of temporary disk."""
    print("| rows × 5 | file | `refimpl fit --stream` | peak memory |\n|---|---|---|---|")
    for kind, writer in (("Parquet", pyarrow.parquet.ParquetWriter), ("CSV", pyarrow.csv.CSVWriter)):
        for millions in (10, 100):
            with writer(path := folder / "table", pa.table(table(1)).schema) as file:
                for _ in range(millions):
                    file.write_table(pa.table(table(10**6)))
            seconds, megabytes = command("-m", "refimpl", "fit", path, PLAIN, "--stream")
            size = f"{kind}, {path.stat().st_size / 1e9:.1f} GB"
            print(f"| {millions * 10**6:,} | {size} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)


def _named(formula, levels):
    return f"`{formula}`" + (f", {levels} levels" if "g" in formula.split() else "")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (frames, files, huge)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
        print()
