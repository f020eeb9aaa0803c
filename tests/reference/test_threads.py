"""Callers' threads share Arb's one working precision."""

import subprocess
import sys

# In a process of its own, as the failure is a hang.
SCRIPT = """
import sys
from concurrent.futures import ThreadPoolExecutor
import flint, numpy as np, refimpl

def answers(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(12 + 300 * (seed % 2), 1 + seed % 9)) + 1e7 * (seed % 3)
    fit = refimpl.ols(x, x.sum(axis=1) + rng.normal(size=len(x)) * 10.0 ** -(seed % 7))
    return fit.confint(0.5 + seed / 100).tolist(), fit.p.tolist(), fit.se_hc3.tolist(), fit.digits("aic", 60)

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(6) as pool:
    together = list(pool.map(answers, range(30)))
assert together == list(map(answers, range(30)))
assert flint.ctx.prec == 53
"""


def test_fits_in_several_threads_are_those_of_one():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True, timeout=60)
