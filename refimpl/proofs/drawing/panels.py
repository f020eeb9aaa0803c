"""The panels that several sections share."""

import numpy as np
from numpy.typing import ArrayLike

from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.values import Value, exact
from refimpl.proofs.drawing.plot import Plot
from refimpl.proofs.engine.evidence import STANDARD_ERRORS
from refimpl.proofs.engine.table import Table

CURVE_POINTS = 41


def x_label(table: Table) -> str:
    return _with_unit(table.predictors[0], table.x_unit)


def y_label(table: Table, name: str = "") -> str:
    return _with_unit(name or table.response, table.y_unit)


def _with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def axes(table: Table, title: str = "", *, equal_scales: bool = False) -> Plot:
    return Plot(x_label(table), y_label(table), title, equal_scales=equal_scales)


def with_data(plot: Plot, scope: Scope) -> Plot:
    return plot.dots(scope.floats("x"), scope.floats("y"))


def with_fit(plot: Plot, scope: Scope, key: str = "") -> Plot:
    return plot.line(scope.number("betahat_0"), scope.number("betahat_1"), "fit", key)


def fitted_line(table: Table, scope: Scope, title: str = "") -> Plot:
    return with_data(with_fit(axes(table, title), scope), scope)


def vertical_distances(
    table: Table, scope: Scope, title: str = "", *, style: str = "gap", equal_scales: bool = False
) -> Plot:
    x, y, fitted = map(scope.floats, ("x", "y", "yhat"))
    plot = axes(table, title, equal_scales=equal_scales).segments(x, y, x, fitted, style)
    return with_fit(plot, scope).dots(x, y, radius=1.8)  # small, so that a short distance is not hidden


def across(table: Table, scope: Scope) -> tuple[Value, str]:
    """What to plot against, and its label: the predictor if there is just one, and else the fitted values."""
    if len(table.predictors) == 1:
        return scope.floats("x"), x_label(table)
    return scope.floats("yhat"), y_label(table, "fitted value")


def residuals(table: Table, scope: Scope, title: str = "", formula: str = "e", label: str = "") -> Plot:
    (x, name), e = across(table, scope), scope.floats(formula)
    return Plot(name, label or y_label(table, "residual"), title).line(0, 0).segments(x, 0, x, e, "gap").dots(x, e)


def along(scope: Scope, formula: str, name: str, places: ArrayLike) -> Value:
    """A formula's value at each of several values of one name."""
    return np.array([scope.given(**{name: exact(place)}).number(formula) for place in np.ravel(places).tolist()])


def along_x(scope: Scope, *formulas: str) -> list[Value]:
    """Places across the range of a line's predictor, then each formula with the new point at those places."""
    places = np.linspace(scope.floats("x").min(), scope.floats("x").max(), CURVE_POINTS)
    points = [scope.given(x_0=exact(place), X_0=exact([[1, place]])) for place in places.tolist()]
    return [places, *(np.array([point.number(formula) for point in points]) for formula in formulas)]


def histogram(plot: Plot, samples: Value, edges: Value, above: Value | None = None, key: str = "") -> Plot:
    """The share of samples in each bin. `above` is the theory's chance of lying above each edge.

    The theory is drawn with its sampling error: the range in which a bar should end.
    """
    plot.bars(edges, np.histogram(samples, edges)[0] / len(samples) * 100, "plain", "simulated" if key else "")
    if above is None:
        return plot
    share, middles = -np.diff(above), (edges[1:] + edges[:-1]) / 2
    error = STANDARD_ERRORS * np.sqrt(share * (1 - share) / len(samples))
    low, high = np.maximum(share - error, 0) * 100, (share + error) * 100
    plot.curve(middles, share * 100, "fit", key)
    return plot.segments(middles, low, middles, high, "fit", f"±{STANDARD_ERRORS} sampling errors" if key else "")
