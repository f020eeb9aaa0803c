"""Python's own statistics module."""

import platform
import statistics


def linear_regression(case):
    if case.k != 1:
        return None
    line = statistics.linear_regression(case.x[:, 0].tolist(), case.y.tolist(), proportional=not case.intercept)
    return {"coef": [line.intercept, line.slope] if case.intercept else [line.slope]}


def correlation(case):
    if case.k != 1:
        return None
    x, y = case.x[:, 0].tolist(), case.y.tolist()
    return {"cor": statistics.correlation(x, y), "cov": statistics.covariance(x, y)}


linear_regression.refimpl = correlation.refimpl = {"version": platform.python_version(), "dtypes": ["float64", "int64"]}
