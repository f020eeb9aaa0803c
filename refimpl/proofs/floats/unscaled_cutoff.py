from typing import Any

import numpy as np

from refimpl.proofs.authoring import Claim, Derivation, Let, NearMiss, Section, Trial, data
from refimpl.proofs.illustrating import Value


def as_they_come(X: Value, y: Value) -> dict[str, Any]:
    return {"coef": np.linalg.lstsq(X, y)[0]}


def scaled_first(X: Value, y: Value) -> dict[str, Any]:
    length = np.linalg.norm(X, axis=0)
    return {"coef": np.linalg.lstsq(X / length, y)[0] / length}


SECTION = Section(
    "unscaled-cutoff",
    "Small is not negligible",
    Claim(
        """Changing the unit of a predictor changes its coefficient and nothing else. A routine must not judge a column
        by its size."""
    ),
    """A careful routine looks for columns that add nothing new, and sets them aside. Many do it by discarding any
    direction that is tiny *beside the largest*. But whether a column is tiny depends on its unit. Give the stones’
    weights in a unit so small that they dwarf the column of ones.""",
    Let(("k = 10^18", "the change of unit"), ("W = beside(ones, k*x)", "the columns in that unit")),
    Derivation(
        ("W@(betahat_0, betahat_1/k) = yhat", "Divide the slope by $k$, and every fitted value is as before."),
        ("RSS_on(W) = RSS", "The same lines are on offer, so the best is the same."),
        NearMiss("RSS_on(k*x) = RSS", "The column of ones discarded, as too small to matter."),
    ),
    """The cure is to scale every column to length 1 before comparing them. NumPy documents its cut-off and leaves the
    scaling to its caller. For the same reason, a test such as `if sxx < 1e-10` is a fault: some unit will trip it.""",
    Trial(as_they_come, scaled_first, ["practical/mixed-units"], line=False),
    place=9.4,
    only=data.DIAMONDS,
    needs=data.LINE,
)
