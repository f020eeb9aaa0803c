"""Random problems with the same bits on every platform.

Only integer arithmetic and elementwise + − × ÷ are used, which IEEE 754 fixes to the bit. Sums, matrix products,
`pow` and NumPy's distributions may all differ between builds.
"""

import math
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from refimpl.suite.case import Case

Floats = NDArray[np.float64]

_LEVELS = (0.95, 0.9, 0.95, 0.99, 0.95, 0.8)


class Draw:
    """A stream of numbers from SplitMix64 (Steele, Lea and Flood, 2014), seeded by a name."""

    def __init__(self, seed: str) -> None:
        self._position = zlib.crc32(seed.encode()) << 32

    def uniform(self, *shape: int) -> Floats:
        """On [0, 1)."""
        start, self._position = self._position, self._position + math.prod(shape)
        bits = np.arange(start, self._position, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
        return ((bits >> np.uint64(11)) / float(1 << 53)).reshape(shape)

    def bell(self, *shape: int) -> Floats:
        """Mean 0 and variance 1, within ±3."""
        first, second, third = self.uniform(3, *shape)
        return np.asarray(2 * (first + second + third) - 3)

    def integers(self, below: int, *shape: int) -> Floats:
        return np.floor(self.uniform(*shape) * below)

    def problem(self, n: int, k: int = 1, *, intercept: bool = True, signal: float = 1, noise: float = 1) -> Case:
        """Predictors of size about 1, with means other than 0."""
        return self.respond(self.bell(n, k) + self.bell(k), intercept=intercept, signal=signal, noise=noise)

    def respond(self, x: Floats, *, intercept: bool = True, signal: float = 1, noise: float = 1) -> Case:
        """A noisy response to `x`, with slopes of either sign, and new points inside and outside the data."""
        n, k = x.shape
        slopes = signal * (0.5 + self.uniform(k)) * (2 * self.integers(2, k) - 1)
        y = noise * self.bell(n) + (2 * self.bell(1) if intercept else 0)
        for column, slope in zip(x.T, slopes, strict=True):
            y = y + slope * column
        return table(x, y, intercept=intercept, level=_LEVELS[int(self.integers(len(_LEVELS), 1)[0])])


def table(x: ArrayLike, y: ArrayLike, *, intercept: bool = True, level: float = 0.95) -> Case:
    """A case from its data. The new points lie on the line through two rows, so every fit can predict there."""
    response = np.asarray(y, dtype=float)
    rows = np.asarray(x, dtype=float)
    rows = rows[:, None] if rows.ndim == 1 else rows
    first, last = rows[0], rows[-1]
    new_x = np.array([first, first / 2 + last / 2, last + 4 * (last - first)])
    return Case(x=rows, y=response, new_x=new_x, intercept=intercept, level=level)


def shifted(case: Case, x: ArrayLike = 0.0, y: float = 0.0) -> Case:
    """With an offset added to each predictor and to the response."""
    return replace(case, x=case.x + x, new_x=case.new_x + x, y=case.y + y)


def scaled(case: Case, x: ArrayLike = 1.0, y: float = 1.0) -> Case:
    """In other units."""
    return replace(case, x=case.x * x, new_x=case.new_x * x, y=case.y * y)


def cast(case: Case, dtype: str) -> Case:
    """With the data rounded to this dtype."""

    def convert(values: NDArray[Any]) -> NDArray[Any]:
        return (np.rint(values) if dtype.startswith("int") else values).astype(dtype)

    return replace(case, x=convert(case.x), y=convert(case.y), new_x=convert(case.new_x))


def sweeping(parameter: str, value: float, case: Case) -> Case:
    """Marked as one point of a curve of correct digits against this parameter."""
    return replace(case, sweep=(parameter, value))


def ten(exponent: int) -> float:
    """The double nearest to a power of ten, which parsing gives and `pow` need not."""
    return float(f"1e{exponent}")


def powers(x: Floats, degree: int) -> Floats:
    """The columns x, x², …"""
    return np.cumprod(np.tile(x[:, None], degree), axis=1, dtype=float)


def dummies(groups: Floats, count: int) -> Floats:
    """A column of 0 and 1 for each of the groups 0, 1, …"""
    return np.asarray(groups[:, None] == np.arange(count), dtype=float)


def near_copies(draw: Draw, n: int, k: int, gap: float) -> Floats:
    """Columns that differ from one another by about `gap`."""
    return draw.bell(n, 1) + gap * draw.bell(n, k)
