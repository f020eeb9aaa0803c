"""Tame regression problems, on which floating-point libraries can be trusted."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

import refimpl

levels = st.sampled_from([0.5, 0.8, 0.95, 0.999])


@dataclass
class Data:
    x: np.ndarray
    y: np.ndarray
    intercept: bool
    weights: np.ndarray | None
    rng: np.random.Generator

    def fit(self, **changes):
        arguments = {"x": self.x, "y": self.y, "intercept": self.intercept, "weights": self.weights}
        return refimpl.ols(**arguments | changes)

    def design(self, x=None):
        x = self.x if x is None else x
        return np.column_stack([np.ones(len(x)), x]) if self.intercept else x


@st.composite
def problems(draw, predictors=(1, 2, 3, 4), intercept=(True, False), weighted=(False, True)):
    """Hypothesis picks the shape. The values are Gaussian, which keeps the design well conditioned."""
    k, intercept, weighted = (draw(st.sampled_from(choices)) for choices in (predictors, intercept, weighted))
    spare_rows = draw(st.integers(6, 40))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = rng.normal(draw(st.sampled_from([0, 2])), 1, (k + spare_rows, k))
    y = x @ rng.normal(0, draw(st.sampled_from([0.1, 1, 20])), k) + rng.normal(1, 1, len(x))
    return Data(x, y, intercept, rng.uniform(0.2, 5, len(x)) if weighted else None, rng)


lines = problems(predictors=[1], intercept=[True], weighted=[False])
