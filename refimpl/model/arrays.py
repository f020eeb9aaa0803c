"""Fits of arrays, whole or in parts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.columns import Column, as_array, ones
from refimpl.model.arguments import is_frame, predictor_columns, single_column
from refimpl.model.fit import Fit
from refimpl.model.layout import INTERCEPT, Layout
from refimpl.model.sample import Sample
from refimpl.model.totals import Totals


def ols(x: Any, y: Any, intercept: bool = True, weights: Any = None) -> Fit:
    """The exact least-squares fit of y on x, which is (n,) or (n, k) and has no column of ones.

    Rows with a missing value are dropped and counted.
    """
    return Fit(*_prepare(x, y, intercept, weights))


def totals(x: Any, y: Any, intercept: bool = True, weights: Any = None) -> PartialFit:
    """What `ols` needs of these rows, in a size that does not grow with them."""
    layout, sample = _prepare(x, y, intercept, weights)
    return PartialFit(layout, Totals.of(sample))


@dataclass(frozen=True)
class PartialFit:
    """The totals of some rows. They can be pickled, and added with `+` or `sum` in any order."""

    layout: Layout
    totals: Totals

    def __add__(self, other: PartialFit) -> PartialFit:
        if not isinstance(other, PartialFit):
            return NotImplemented
        if self.layout.names != other.layout.names:
            raise InputError(f"these parts belong to different models: {self.layout.names} and {other.layout.names}")
        return PartialFit(self.layout, self.totals + other.totals)

    def __radd__(self, start: int) -> PartialFit:
        return self if start == 0 else NotImplemented

    def fit(self) -> Fit:
        """The fit of all those rows, without the quantities that have a value for each."""
        return Fit(self.layout, self.totals)


def _prepare(x: Any, y: Any, intercept: bool, weights: Any) -> tuple[Layout, Sample]:
    predictors, response = predictor_columns(x), single_column(y, "y")
    if not predictors and len(x) != len(response):
        raise InputError(f"lengths differ: x has {len(x)} rows and y has {len(response)}")
    sample = Sample.of(predictors, response, None if weights is None else single_column(weights, "weights"))
    names = tuple(column.name for column in predictors)
    right_side = " + ".join(names if intercept else (*names, "0")) or "1"
    layout = Layout(
        names=(INTERCEPT, *names) if intercept else names,
        terms=tuple((name, 1) for name in names),
        intercept=bool(intercept),
        response="y",
        call=f"lm(formula = y ~ {right_side}{'' if weights is None else ', weights = w'})",
        encode=partial(_encode, names, is_frame(x)),
    )
    return layout, sample


def _encode(names: Sequence[str], by_name: bool, new_x: Any) -> list[Column]:
    if not is_frame(new_x):
        array = as_array(new_x, "new_x")
        new_x = np.atleast_2d(array) if len(names) > 1 else np.atleast_1d(array)  # a vector is one row of several
    columns = predictor_columns(new_x, "new_x", names if by_name else None) if names else []
    if len(columns) != len(names):
        raise InputError(f"new_x must have {len(names)} columns like x, and has {len(columns)}")
    return [ones(len(new_x)), *columns]
