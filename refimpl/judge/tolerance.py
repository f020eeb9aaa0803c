"""The exact answer to a case, and the range of answers that a stable method could have given."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from refimpl.exact.number import Exact, Floats
from refimpl.exact.rounding import nearest, sign
from refimpl.judge.primitives import Primitives
from refimpl.judge.ranges import Ranges
from refimpl.judge.sensitivity import Sensitivity
from refimpl.model.view import arranged
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.problem import Problem
from refimpl.suite.quantities import QUANTITIES, Quantity

# P-values count as equal below these, where libraries' tails begin to underflow.
_SMALLEST_TAIL = {np.float64: 1e-300, np.float32: 1e-36}
_NEEDS_NO_SOLVING = {"moments", "direction"}


@dataclass(frozen=True)
class Expected:
    """Arrays in the quantity's shape. NaN ends mean that it must be undefined, and infinite ends that anything goes."""

    exact: Floats
    low: Floats
    high: Floats


class Reference:
    def __init__(self, case: Case, declarations: Declarations | None = None) -> None:
        self.case = case
        self.declarations = declarations or Declarations()
        self._problem = Problem(case, self.declarations)
        self.fit = self._problem.fit
        epsilon = self.declarations.epsilon(case)
        self._precision = np.float32 if epsilon > np.finfo(np.float64).eps else np.float64
        self._ranges = Ranges(epsilon, _SMALLEST_TAIL[self._precision])
        self._rounded = cache(nearest)
        self._entered: set[str] = set()
        self._expected: dict[str, Expected] = {}

    @property
    def condition(self) -> float:
        """Of the design with its columns scaled to one length, up to a factor of p."""
        return self._sizes.condition

    def expect(self, name: str) -> Expected:
        if name not in self._expected:
            with np.errstate(all="ignore"):
                self._expected[name] = self._expect(QUANTITIES[name])
        return self._expected[name]

    def _expect(self, quantity: Quantity) -> Expected:
        value = quantity.exact(self._problem)
        if self._sizes.hopeless and not _NEEDS_NO_SOLVING.issuperset(quantity.rests_on or ["rank"]):
            exact = np.asarray(arranged(value, self._rounded))
            return Expected(exact, np.full_like(exact, -np.inf), np.full_like(exact, np.inf))
        for primitive in quantity.rests_on:
            if primitive not in self._entered:
                self._ranges.known.update(getattr(self._primitives, primitive)())
                self._entered.add(primitive)
        exact, low, high = arranged(value, self._with_range)
        if quantity.rests_on:
            low, high = self._widened(exact, low, high)
        if quantity.name == "r2" and self._allows_any_r2():
            low, high = np.float64(0), np.float64(1)
        return Expected(np.asarray(exact), np.asarray(low), np.asarray(high))

    def _with_range(self, part: Exact) -> Any:
        exact = self._rounded(part)
        table = np.empty((3, *np.shape(exact)))
        table[0] = exact
        table[1], table[2] = self._ranges(part).in_units_of()
        return table

    def _widened(self, exact: Any, low: Any, high: Any) -> tuple[Any, Any]:
        """Allow for the answer's own rounding, and settle what happens where it or its range is not a number."""
        margin = self._sizes.delta * abs(exact) + np.finfo(self._precision).tiny
        if np.isfinite(exact + low + high).all():
            return np.minimum(low, exact) - margin, np.maximum(high, exact) + margin
        margin = np.where(np.isfinite(exact), margin, 0)
        undefined = np.isnan(low) | np.isnan(high)
        # A value that is undefined only because something is exactly 0 cannot be told from noise in floats.
        anything = np.where(undefined, np.isfinite(exact), np.isnan(exact))
        low, high = np.where(undefined, exact, low), np.where(undefined, exact, high)
        return (
            np.where(anything, -np.inf, np.minimum(low, exact) - margin),
            np.where(anything, np.inf, np.maximum(high, exact) + margin),
        )

    def _allows_any_r2(self) -> bool:
        return self.declarations.r2_of_constant_y == "zero-or-one" and sign(self._problem.r2_tss) == 0

    @cached_property
    def _sizes(self) -> Sensitivity:
        with np.errstate(all="ignore"):
            return Sensitivity(self._problem, self._rounded)

    @cached_property
    def _primitives(self) -> Primitives:
        return Primitives(self._problem, self._sizes, self._ranges)
