"""One picture of a fit: the data with the fit and its bands, and three views of the residuals."""

import io
from statistics import NormalDist
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from refimpl.exact.columns import Column
from refimpl.exact.number import Floats, Indices
from refimpl.model.notation import printable
from refimpl.tables.design import FormulaFit
from refimpl.tables.expressions import Name, names_in
from refimpl.tables.factors import Factor
from refimpl.tables.table import Part

POINTS_DRAWN = 5000
EXTREMES_KEPT = 50  # at each end, when the points are thinned
CURVE_POINTS = 200
MOST_GROUPS = 6
ROWS_NAMED = 3
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for all eyes
MARKERS = "os^Dv<"
GUIDE: dict[str, Any] = {"color": "0.45", "linewidth": 1, "linestyle": "--"}
DOTTED: dict[str, Any] = {"linewidth": 0.9, "linestyle": ":"}
STYLE: Any = {
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "font.size": 10,
}


def picture(fit: FormulaFit, columns: Part, level: float, kind: str) -> bytes:
    """`columns` are those of the table, and `kind` is "png", "svg" or "pdf"."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(11, 8.5), layout="constrained")
        figure.suptitle(printable(fit.layout.call), wrap=True)
        panels = _Panels(fit, columns, level)
        for draw, axes in zip(
            (panels.fit, panels.residuals, panels.normality, panels.influence), figure.subplots(2, 2).flat, strict=True
        ):
            draw(axes)
        if len(panels.rows) < len(fit.fitted):
            figure.supxlabel(f"{len(panels.rows):,} of {len(fit.fitted):,} rows are drawn, the extremes among them")
        figure.savefig(content := io.BytesIO(), format=kind, dpi=120)
    return content.getvalue()


class _Panels:
    def __init__(self, fit: FormulaFit, columns: Part, level: float) -> None:
        self._fit, self._level = fit, level
        self.rows = _thinned(fit.residuals, fit.fitted, fit.leverage)
        self._table_rows = fit.row_numbers[self.rows] - 1
        self._inputs = {name: columns[fit.design.model.columns[name]] for name in fit.design.inputs}
        self._response = fit.observed.sample.table.column(fit.observed.sample.table.width - 1).floats()[self.rows]

    def fit(self, axes: Axes) -> None:
        """Against the one numeric variable, with a curve for each level of a factor; failing that, against the fit."""
        design = self._fit.design
        grouping = [name for name in self._inputs if name in names_in(*design.levels)]
        numeric = [name for name in self._inputs if name not in grouping]
        groups = self._groups(grouping[0]) if len(grouping) == 1 else [("", {}, np.ones(len(self.rows), bool))]
        if len(numeric) == 1 and len(grouping) <= 1 and len(groups) <= MOST_GROUPS:
            self._curves(axes, numeric[0], groups)
        else:
            self._points(axes, self._fit.fitted[self.rows], self._response)
            _diagonal(axes, self._fit.fitted)
            axes.set(title="Observed against fitted", xlabel="Fitted")
        axes.set_ylabel(printable(self._fit.layout.response))

    def _groups(self, name: str) -> list[tuple[str, Part, Any]]:
        """For each value of a variable: its label, that value as new data, and which of the points have it."""
        values = self._inputs[name][self._table_rows]
        keys = values.codes if isinstance(values, Factor) else Column.of(values).floats()
        return [
            (
                f"{name} = {values.labels[key] if isinstance(values, Factor) else f'{key:g}'}",
                {name: values[np.full(CURVE_POINTS, first)]},
                keys == key,
            )
            for key, first in zip(*np.unique(keys, return_index=True), strict=True)
        ]

    def _curves(self, axes: Axes, name: str, groups: list[tuple[str, Part, Any]]) -> None:
        x = self._fit.design.model.evaluator(self._inputs).column(Name(name))[self._table_rows].floats()
        for (label, held, chosen), colour, marker in zip(groups, COLOURS, MARKERS, strict=False):
            grid = np.linspace(x[chosen].min(), x[chosen].max(), CURVE_POINTS)
            mean = self._fit.predict({name: grid, **held}, "confidence", self._level)
            axes.fill_between(grid, mean[:, 1], mean[:, 2], color=colour, alpha=0.25, linewidth=0)
            axes.plot(grid, mean[:, 0], color=colour)
            if not self._fit.weighted:  # a new observation's weight is unknown
                single = self._fit.predict({name: grid, **held}, "prediction", self._level)
                axes.plot(grid, single[:, 1:], color=colour, **DOTTED)
            self._points(axes, x[chosen], self._response[chosen], color=colour, marker=marker, label=printable(label))
        key = COLOURS[0] if len(groups) == 1 else GUIDE["color"]
        axes.fill_between([], [], color=key, alpha=0.25, linewidth=0, label="for the mean")
        if not self._fit.weighted:
            axes.plot([], [], color=key, label="for a new observation", **DOTTED)
        axes.legend()
        axes.set(title=f"The fit, with {100 * self._level:.10g}% bands", xlabel=printable(name))

    def residuals(self, axes: Axes) -> None:
        fit = self._fit
        self._points(axes, fit.fitted[self.rows], fit.weighted_residuals[self.rows])
        self._name_rows(axes, fit.fitted, fit.weighted_residuals, abs(fit.weighted_residuals))
        axes.axhline(0, **GUIDE)
        axes.set(
            title="Residuals against fitted",
            xlabel="Fitted",
            ylabel="Weighted residual" if fit.weighted else "Residual",
        )

    def normality(self, axes: Axes) -> None:
        ordered = np.sort(self._fit.rstandard[~np.isnan(self._fit.rstandard)])
        ranks = _thinned(ordered)
        quantiles = np.array([NormalDist().inv_cdf((rank + 0.5) / len(ordered)) for rank in ranks.tolist()])
        self._points(axes, quantiles, ordered[ranks])
        _diagonal(axes, quantiles)
        axes.set(title="Normal Q–Q", xlabel="Normal quantile", ylabel="Standardised residual")

    def influence(self, axes: Axes) -> None:
        fit = self._fit
        self._points(axes, fit.leverage[self.rows], fit.rstandard[self.rows])
        self._name_rows(axes, fit.leverage, fit.rstandard, fit.cooks_distance)
        axes.axhline(0, **GUIDE)
        axes.set(
            title="Influence (largest Cook's distances numbered)", xlabel="Leverage", ylabel="Standardised residual"
        )

    def _points(self, axes: Axes, x: Floats, y: Floats, color: str = COLOURS[0], **style: Any) -> None:
        size, alpha = (6, 0.4) if len(self.rows) > POINTS_DRAWN // 10 else (20, 0.75)
        axes.scatter(x, y, s=size, alpha=alpha, linewidths=0, color=color, **style)

    def _name_rows(self, axes: Axes, x: Floats, y: Floats, size: Floats) -> None:
        for row in np.argsort(-size)[:ROWS_NAMED]:
            if size[row] > 0:
                axes.annotate(
                    str(self._fit.row_numbers[row]), (x[row], y[row]), (4, 2), textcoords="offset points", fontsize=8
                )


def _diagonal(axes: Axes, x: Floats) -> None:
    if len(x):
        axes.plot([x.min(), x.max()], [x.min(), x.max()], **GUIDE)


def _thinned(*vectors: Floats) -> Indices:
    """All rows, or evenly spaced ones and those at which each vector is most extreme."""
    count = len(vectors[0])
    ends = [end for order in map(np.argsort, vectors) for end in (order[:EXTREMES_KEPT], order[-EXTREMES_KEPT:])]
    return np.unique(
        np.concatenate([np.linspace(0, count - 1, min(count, POINTS_DRAWN)).round().astype(np.intp), *ends])
    )
