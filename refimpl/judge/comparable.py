"""What of an answer can be compared, where the schools differ: on collinear columns and on missing values."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from refimpl.judge.tolerance import Expected, Reference
from refimpl.suite.case import Case
from refimpl.suite.draw import Floats
from refimpl.suite.quantities import QUANTITIES

Mask = NDArray[np.bool_]

_NEEDS_EVERY_COLUMN = {"anova_ss", "anova_f", "anova_p", "contrast_f", "contrast_p"}
_NEEDS_EVERY_VALUE = {"coef", "sigma", "rss", "r2", "cor", "cov"}
# Any least-squares solution must give the fitted values. The tolerance is made for one that drops columns, and
# another may hold larger terms that cancel.
_OTHER_SOLUTIONS = 1e3


class Comparison:
    """The accepted ranges for one answer, which depend on the way that it chose to treat the case."""

    def __init__(self, reference: Reference, values: Mapping[str, Floats]) -> None:
        self.case = reference.case
        self._reference = reference
        self._values = values
        coef = values.get("coef", np.zeros(0)).ravel()
        self._coef = coef if coef.size == self.case.p else np.zeros(self.case.p)
        self._given: Mask = ~np.isnan(self._coef)
        self._incomplete = not self.case.complete.all()

    @cached_property
    def dropped_a_column(self) -> bool:
        """Whether it gave NaN for a coefficient that the fit needs, as R does for a nearly collinear column."""
        return not must_refuse(self._reference) and int(self._given.sum()) < self._reference.fit.rank

    def expect(self, name: str) -> Expected:
        if self._incomplete and must_refuse(self._reference):
            shape = QUANTITIES[name].shape(self.case)
            return _undefined(shape) if name in _NEEDS_EVERY_VALUE else _anything(self._values[name].shape)
        expected, axes = self._reference.expect(name), QUANTITIES[name].axes
        if self._incomplete and axes == "n" and self._values[name].shape == (self.case.n,):
            return _placed(expected, self.case.complete, _anything((self.case.n,)))
        if self._reference.fit.rank == self.case.p or self.dropped_a_column:
            return expected
        if name in _NEEDS_EVERY_COLUMN:
            return _anything(expected.exact.shape)
        return self._among_collinear(name, expected) if "p" in axes else expected

    def _among_collinear(self, name: str, expected: Expected) -> Expected:
        blank = _anything(expected.exact.shape)
        if self._chosen is not None:
            return _placed(self._chosen.expect(name), _cells(name, self._given), blank)
        if name == "coef" and not self._solves():
            return expected
        cells = _cells(name, self._estimable)
        return _placed(Expected(expected.exact[cells], expected.low[cells], expected.high[cells]), cells, blank)

    @cached_property
    def _chosen(self) -> Reference | None:
        """The fit on the columns that the answer kept, if it dropped just the redundant ones, whichever they are."""
        rank = self._reference.fit.rank
        if rank == 0 or self._given.sum() != rank:
            return None
        chosen = self._on(self._given)
        return chosen if chosen.fit.rank == rank else None

    @cached_property
    def _estimable(self) -> Mask:
        """The coefficients that every solution shares: those whose column the others cannot stand in for."""
        rank, others = self._reference.fit.rank, ~np.eye(self.case.p, dtype=bool)
        return np.array([(self._on(kept).fit.rank if kept.any() else 0) < rank for kept in others])

    def _solves(self) -> bool:
        fitted = self._reference.expect("fitted")
        with np.errstate(all="ignore"):
            error = design(self.case) @ np.where(self._given, self._coef, 0.0) - fitted.exact
            slack = _OTHER_SOLUTIONS * (fitted.high - fitted.low)
        return bool(np.all((np.abs(error) <= slack) | ~np.isfinite(slack)))

    def _on(self, kept: Mask) -> Reference:
        case = self.case.take(self.case.complete)
        smaller = replace(case.select(kept[int(case.intercept) :]), intercept=case.intercept and bool(kept[0]))
        return Reference(smaller, self._reference.declarations)


def must_refuse(reference: Reference) -> bool:
    """Whether the case has a missing value, and the subject has declared that it then raises or gives NaN."""
    return reference.declarations.missing in ("raise", "propagate") and not reference.case.complete.all()


def design(case: Case) -> Floats:
    """The complete rows of X, with the column of ones if the model has an intercept."""
    return np.hstack([np.ones((case.n, int(case.intercept))), case.x])[case.complete]


def _cells(name: str, coefficients: Mask) -> Mask:
    return np.outer(coefficients, coefficients) if QUANTITIES[name].axes == "pp" else coefficients


def _placed(part: Expected, cells: Mask, whole: Expected) -> Expected:
    for target, source in ((whole.exact, part.exact), (whole.low, part.low), (whole.high, part.high)):
        target[cells] = source.reshape(target[cells].shape)
    return whole


def _anything(shape: tuple[int, ...]) -> Expected:
    return Expected(np.full(shape, np.nan), np.full(shape, -np.inf), np.full(shape, np.inf))


def _undefined(shape: tuple[int, ...]) -> Expected:
    return Expected(*np.full((3, *shape), np.nan))
