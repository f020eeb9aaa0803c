"""One panel: marks are collected, then the axes are fitted round them and all is written as SVG."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import ArrayLike

from refimpl.proofs.algebra.numbers import spelled

WIDTH, HEIGHT = 360, 270
TOP, RIGHT, BOTTOM = 8, 14, 38
CHARACTER = 6.6  # the width of a digit in a tick's label
MOST_MARKS = 600  # past this, every k-th row is drawn
LONGEST_LABEL = 36
MOST_DISTORTION = 4  # equal scales are given up where one axis would have to grow more than this


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    length: float  # in pixels; negative for an axis that runs upward

    def __call__(self, value: Any) -> Any:
        return (np.asarray(value, float) - self.low) / (self.high - self.low) * self.length - min(self.length, 0)

    def ticks(self) -> list[tuple[float, str]]:
        """At round numbers, and fewer of them where their labels are long."""
        for count in (6, 4, 2.5, 1.5):
            least = (self.high - self.low) / count
            step = next(s for k in (1, 2, 5, 10) if (s := Decimal(k).scaleb(math.floor(math.log10(least)))) >= least)
            values = [
                k * step for k in range(math.ceil(self.low / float(step)), math.floor(self.high / float(step)) + 1)
            ]
            ticks = [(float(value), _tick(value, step)) for value in values]
            if self.length < 0 or sum(len(label) + 2 for _, label in ticks) * CHARACTER < self.length:
                break
        return ticks


def _tick(value: Decimal, step: Decimal) -> str:
    """With as many decimals as its neighbours."""
    if -5 <= step.adjusted() < 0:
        return f"{value:,.{-step.adjusted()}f}".replace("-", "−")
    return spelled(value, len(value.normalize().as_tuple().digits))


class Plot:
    """Every method adds marks and returns the plot. `style` is a list of CSS classes; a `key` enters the legend."""

    def __init__(self, x_label: str, y_label: str, title: str = "", *, equal_scales: bool = False) -> None:
        self.x_label, self.y_label, self.title, self.equal_scales = x_label, y_label, title, equal_scales
        self.keys: list[tuple[str, str]] = []
        self.stride = 1
        self._names: Sequence[str] = ()
        self._marks: list[Callable[[Axis, Axis], str]] = []
        self._x: list[float] = []
        self._y: list[float] = []

    def including(self, x: ArrayLike = (), y: ArrayLike = ()) -> Plot:
        for known, values in ((self._x, np.ravel(x)), (self._y, np.ravel(y))):
            known += [float(values.min()), float(values.max())] if values.size else []
        return self

    def categories(self, *names: str) -> Plot:
        """Name the places 0, 1, … along the horizontal axis."""
        self._names = names
        return self.including(x=[-0.45, len(names) - 0.55])

    def dots(self, x: ArrayLike, y: ArrayLike, style: str = "", key: str = "", radius: float = 3) -> Plot:
        xs, ys = self._thinned(x, y)
        radius = min(radius, 2.2) if len(xs) > 100 else radius

        def draw(h: Axis, v: Axis) -> str:
            return "".join(
                f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius}"/>' for a, b in zip(h(xs), v(ys), strict=True)
            )

        return self.including(x, y)._add(draw, f"dot {style}", key)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, style: str = "", key: str = ""
    ) -> Plot:
        a, b, c, d = self._thinned(x0, y0, x1, y1)

        def draw(h: Axis, v: Axis) -> str:
            return _path(*(_through(*ends) for ends in zip(h([a, c]).T, v([b, d]).T, strict=True)))

        return self.including(x0, y0).including(x1, y1)._add(draw, f"segment {style}", key)

    def line(self, intercept: float, slope: float, style: str = "fit", key: str = "") -> Plot:
        """From edge to edge. It does not widen the axes."""

        def draw(h: Axis, v: Axis) -> str:
            ends = np.array([h.low, h.high])
            return _path(_through(h(ends), v(intercept + slope * ends)))

        return self._add(draw, f"line {style}", key)

    def curve(self, x: ArrayLike, y: ArrayLike, style: str = "fit", key: str = "") -> Plot:
        return self.including(x, y)._add(lambda h, v: _path(_through(h(x), v(y))), f"line {style}", key)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, style: str = "fit", key: str = "") -> Plot:
        xs, lows, highs = np.broadcast_arrays(x, low, high)
        outline = np.r_[xs, xs[::-1]], np.r_[lows, highs[::-1]]
        return self.including(*outline)._add(
            lambda h, v: _path(_through(h(outline[0]), v(outline[1])) + "Z"), f"area {style}", key
        )

    def bars(self, edges: ArrayLike, heights: ArrayLike, style: str = "plain", key: str = "") -> Plot:
        return self.band(np.repeat(edges, 2)[1:-1], 0, np.repeat(heights, 2), style, key)

    def frame(self) -> tuple[float, Axis, Axis]:
        """The left margin and the two axes."""
        vertical = _axis(self._y, TOP + BOTTOM - HEIGHT)
        left = 26 + CHARACTER * max(3, *(len(label) for _, label in vertical.ticks()))
        horizontal = _axis(self._x, round(WIDTH - left - RIGHT))
        if self.equal_scales:
            scales = [(axis.high - axis.low) / abs(axis.length) for axis in (horizontal, vertical)]
            if max(scales) <= MOST_DISTORTION * min(scales):
                return left, _at_scale(horizontal, max(scales)), _at_scale(vertical, max(scales))
        return left, horizontal, vertical

    def svg(self) -> Markup:
        left, h, v = self.frame()
        width, height = h.length, -v.length
        across = [(float(k), name) for k, name in enumerate(self._names)] or h.ticks()
        rules = [f"M0 {v(value):.1f}H{width}" for value, _ in v.ticks()]
        rules += [] if self._names else [f"M{h(value):.1f} 0V{height}" for value, _ in across]
        labels = [
            *(_text(h(value), height + 15, label) for value, label in across),
            *(_text(-6, v(value) + 4, label, 'text-anchor="end"') for value, label in v.ticks()),
            _text(width / 2, height + 33, self.x_label, 'class="label"'),
            _text(-height / 2, 12 - left, self.y_label, 'class="label" transform="rotate(-90)"'),
        ]
        return Markup(
            f'<svg class="plot" viewBox="0 0 {WIDTH} {HEIGHT}"><g transform="translate({left:.1f} {TOP})">'
            f'<g class="rules">{_path(*rules)}</g><path class="frame" d="M0 0V{height}H{width}"/>{"".join(labels)}'
            f'<svg class="marks" width="{width}" height="{height}">{"".join(draw(h, v) for draw in self._marks)}</svg>'
            "</g></svg>"
        )

    def _add(self, draw: Callable[[Axis, Axis], str], style: str, key: str) -> Plot:
        self._marks.append(lambda h, v: f'<g class="{escape(style.strip())}">{draw(h, v)}</g>')
        self.keys += [(style, key)] if key else []
        return self

    def _thinned(self, *columns: ArrayLike) -> list[Any]:
        rows = np.broadcast_arrays(*map(np.atleast_1d, columns))
        stride = math.ceil(len(rows[0]) / MOST_MARKS)
        self.stride = max(self.stride, stride)
        return [row[::stride] for row in rows]


def _axis(values: list[float], length: float) -> Axis:
    low, high = min(values), max(values)
    margin = max((high - low) * 0.06, abs(high) * 1e-13) if high > low else abs(high) / 10 or 1.0
    return Axis(low - margin, high + margin, length)


def _at_scale(axis: Axis, scale: float) -> Axis:
    middle, half = (axis.low + axis.high) / 2, scale * abs(axis.length) / 2
    return Axis(middle - half, middle + half, axis.length)


def _through(x: Any, y: Any) -> str:
    return "M" + "L".join(f"{a:.1f} {b:.1f}" for a, b in zip(x, y, strict=True))


def _path(*strokes: str) -> str:
    return f'<path d="{"".join(strokes)}"/>'


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    short = words if len(words) <= LONGEST_LABEL else words[: LONGEST_LABEL - 1] + "…"
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(short)}</text>'
