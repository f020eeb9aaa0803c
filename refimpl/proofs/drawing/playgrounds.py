"""The data and the empty panels of the three interactive figures. `page/playgrounds.js` draws in them."""

from typing import Any

import numpy as np

import refimpl
from refimpl.proofs.algebra.values import Value, doubles
from refimpl.proofs.drawing.panels import axes, x_label, y_label
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.table import Table
from refimpl.proofs.engine.worlds import as_given, simulated

Setup = tuple[list[Plot], dict[str, Any]]

MOST_SQUARES = 48
DRAGGABLE_POINTS = 10  # few, so that moving one of them matters
LEVELS = (0.8, 0.9, 0.95, 0.99)
INTERVALS_IN_VIEW = 40


def squares(table: Table) -> Setup:
    x, y = _points(table, table.spread_rows(MOST_SQUARES))
    plot = axes(table, f"{len(x)} of the {table.n:,} rows" if len(x) < table.n else "")
    plot.including(_widened(x, 0.1), _widened(y, 0.1))
    return [plot], {"x": x.tolist(), "y": y.tolist(), "frames": [_frame(plot)]}


def three_lines(table: Table) -> Setup:
    scope = as_given(table).scope
    u, v = scope.floats("x - xbar"), scope.floats("y - ybar")
    along_the_cloud = np.argsort(u / u.std() + np.sign(u @ v) * v / v.std(), kind="stable")
    x, y = _points(
        table, [part[len(part) // 2] for part in np.array_split(along_the_cloud, min(DRAGGABLE_POINTS, table.n))]
    )
    plot = axes(table, equal_scales=True).including(_widened(x, 0.2), _widened(y, 0.2))
    plot.keys += [("line fit", "y on x"), ("line second", "x on y"), ("line third", "principal axis")]
    return [plot], {"x": x.tolist(), "y": y.tolist(), "frames": [_frame(plot)]}


def coverage(table: Table) -> Setup:
    scope = simulated(table).scope
    x, mean, sigma = scope.floats("x"), scope.floats("X@beta"), scope.number("sigma")
    sample = Plot(x_label(table), y_label(table, "distance from the true line"), "The latest sample")
    sample.including(x, [-4 * sigma, 4 * sigma])
    sample.keys += [("line truth", "true line"), ("line fit", "fitted line")]
    history = Plot("sample, newest on the right", "distance from target, in true sd", "Its interval, and earlier ones")
    history.including([1, INTERVALS_IN_VIEW], [-7, 7])
    history.keys += [("segment fit", "covers"), ("segment miss", "misses")]
    data = {
        "x": x.tolist(),
        "mean": mean.tolist(),
        "slope": scope.number("beta_1"),
        "sigma": sigma,
        "x0": scope.number("x_0"),
        "inView": INTERVALS_IN_VIEW,
        "t": {str(level): refimpl.t_quantile((1 + level) / 2, len(x) - 2) for level in LEVELS},
        "z": {str(level): scope.number(f"qz((1 + {level})/2)") for level in LEVELS},
        "frames": [_frame(sample), _frame(history)],
    }
    return [sample, history], data


def _points(table: Table, rows: list[int]) -> tuple[Value, Value]:
    return doubles(table.x[rows, 0]), doubles(table.y[rows])


def _widened(values: Value, share: float) -> list[float]:
    return [values.min() - share * np.ptp(values), values.max() + share * np.ptp(values)]


def _frame(plot: Plot) -> dict[str, list[float]]:
    _, horizontal, vertical = plot.frame()
    return {"x": [horizontal.low, horizontal.high], "y": [vertical.low, vertical.high]}
