"""Put your routine in `fit`, and run either of:

refimpl check subject.py:fit
refimpl check -- python subject.py
"""

from typing import Any

import numpy as np


def fit(case: Any) -> Any:
    """Regress case.y (n,) on case.x (n, k), which holds no column of ones.

    Return the quantities that you have, or None for a case that you do not support. An exception counts as a refusal.
    """
    design = np.column_stack([np.ones(len(case.y)), case.x]) if case.intercept else case.x
    n, p = design.shape
    if n <= p:
        return None
    q, r = np.linalg.qr(design)
    coef = np.linalg.solve(r, q.T @ case.y)
    sigma = np.linalg.norm(case.y - design @ coef) / np.sqrt(n - p)
    return {"coef": coef, "sigma": sigma, "se": sigma * np.linalg.norm(np.linalg.inv(r), axis=1)}


# Conventions and further input are declared here too, as in `"weights": True`.
fit.refimpl = {"name": "my Python routine", "version": "0.1"}  # type: ignore[attr-defined]
