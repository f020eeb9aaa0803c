"""The judge, for someone who has their own data and their own answer."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from refimpl.errors import InputError
from refimpl.judge.diagnosis import convention_for
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import Judgement, Verdict, judge
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.draw import Floats


def assert_close(
    answer: Mapping[str, ArrayLike],
    x: ArrayLike,
    y: ArrayLike,
    *,
    intercept: bool = True,
    weights: ArrayLike | None = None,
    level: float = 0.95,
    new_x: ArrayLike | None = None,
    **declarations: Any,
) -> dict[str, Judgement]:
    """Assert that a backward-stable method could have given this answer, such as `{"coef": ..., "se": ...}`.

    `x` is (n,) or (n, k), without a column of ones. Predictions are at `new_x`, or else at `x`. Rows with a missing
    value are dropped. Other keywords are declarations, such as `error_variance="n"`. Returns each key's judgement.
    """
    __tracebackhide__ = True
    if not isinstance(answer, Mapping) or not answer:
        raise InputError('the answer must be a mapping with at least one quantity, such as {"coef": [1.5, 2.0]}')
    single = any(getattr(data, "dtype", None) == np.float32 for data in (x, y))
    declared = Declarations.from_json(
        {"missing": "drop", "precision": "float32" if single else "float64"} | declarations
    )
    reference = Reference(_case(x, y, intercept, weights, level, new_x), declared)
    values = {name: _floats(value, name) for name, value in answer.items()}
    judgements = judge(reference, values)
    failures = [
        f"{judged.label(name)}: {judged}{convention_for(reference, values, name, judged)}"
        for name, judged in judgements.items()
        if judged.verdict.failed
    ]
    if failures:
        raise AssertionError("\n".join(failures))
    if unchecked := [name for name, judged in judgements.items() if judged.verdict is not Verdict.OK]:
        warnings.warn(f"these data determine no digit of {', '.join(unchecked)}", stacklevel=2)
    return judgements


def _case(
    x: ArrayLike, y: ArrayLike, intercept: bool, weights: ArrayLike | None, level: float, new_x: ArrayLike | None
) -> Case:
    rows, response = _floats(x, "x"), _floats(y, "y")
    rows = rows[:, None] if rows.ndim == 1 else rows
    if rows.ndim != 2 or response.shape != rows.shape[:1]:
        raise InputError(f"x has shape {rows.shape} and y has {response.shape}: they should be (n, k) and (n,)")
    weighting = None if weights is None else _floats(weights, "weights")
    if weighting is not None and weighting.shape != response.shape:
        raise InputError(f"weights has shape {weighting.shape}, and should have {response.shape}")
    points = rows[~np.isnan(rows).any(axis=1)] if new_x is None else _floats(new_x, "new_x")
    if points.ndim < 2:
        points = points.reshape(-1, 1) if rows.shape[1] == 1 else points.reshape(1, -1)
    if points.shape[1:] != rows.shape[1:]:
        raise InputError(f"new_x has shape {points.shape}, and should have {rows.shape[1]} columns as x has")
    return Case(x=rows, y=response, new_x=points, intercept=intercept, weights=weighting, level=level)


def _floats(values: ArrayLike, name: str) -> Floats:
    try:
        return np.array(np.ma.asarray(values, dtype=float).filled(np.nan))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not numeric: {error}") from error
