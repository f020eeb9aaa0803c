"""A failing case made small enough to read: few rows, few columns and short numbers."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from refimpl.errors import InputError
from refimpl.judge.comparable import design
from refimpl.judge.evidence import Cause
from refimpl.judge.tiers import tier_of
from refimpl.judge.tolerance import Reference
from refimpl.judge.verdict import Verdict
from refimpl.runner.trial import Trial, run_trial
from refimpl.suite.case import Case
from refimpl.suite.draw import Draw, Floats

_CELLS_PER_ATTEMPT = 1000  # a case of this size costs about twice what a tiny one does
_CLEAR_MISS = 100.0  # times the tolerance: a narrower miss might vanish with another BLAS
_DIGITS = (1, 2, 3, 5, 8, 12)
_READABLE_ROWS = 40


def shrink(trial: Trial, quantity: str, cause: Cause | None, attempts: int) -> Trial:
    """The trial of a simpler case of the same tier, with the same verdict on this quantity, for the same cause."""
    shrinker = _Shrinker(trial, quantity, cause, attempts)
    with np.errstate(all="ignore"):  # a candidate that overflows is simply turned down
        shrinker.run()
    return shrinker.best


class _Shrinker:
    def __init__(self, trial: Trial, quantity: str, cause: Cause | None, attempts: int) -> None:
        self.best = trial
        self._quantity = quantity
        self._failure = trial.judgements[quantity]
        self._cause = cause
        self._attempts = float(attempts)
        self._has_spare_rows = trial.reference.fit.n > trial.case.p
        # Shedding rows may leave a practical case as mild as a textbook one.
        self._tiers = {trial.case.tier, tier_of(trial.reference)}
        self._tiers |= {"textbook"} if "practical" in self._tiers else set()

    @property
    def _case(self) -> Case:
        return self.best.case

    def run(self) -> None:
        self._first(_plainer_models(self._case))
        while self._first(_fewer_predictors(self._case)):
            pass
        self._shed_rows()
        self._first(_fewer_points(self._case))
        self._first([replace(self._case, level=0.95)] if self._case.level != 0.95 else [])
        if self._case.n <= _READABLE_ROWS:
            self._shorten_numbers()
            self._shed_single_rows()
            if self._case.k:
                self._first([self._case.take(np.argsort(self._case.x[:, 0], kind="stable"))])
        else:
            self._first(_rounded(self._case, digits) for digits in _DIGITS[:3])

    def _shed_rows(self) -> None:
        case = self._case
        if not self._first(_few_rows(case)) and not self._first(_closer_fits(case, self.best.reference.fit.coef)):
            self._bisect_rows()
        self._shed_single_rows()

    def _bisect_rows(self) -> None:
        """Finds the very row at which a fault begins that needs many."""
        passing = self._case.p
        while self._case.n - passing > 1 and self._attempts > 0:
            middle = (passing + self._case.n) // 2
            if not self._first([self._case.take(np.arange(middle))]):
                passing = middle

    def _shed_single_rows(self) -> None:
        for row in reversed(range(self._case.n if self._case.n <= _READABLE_ROWS else 0)):
            if self._case.n > (self._case.p + 1 if self._has_spare_rows else 1):
                self._first([self._case.take(np.arange(self._case.n) != row)])

    def _shorten_numbers(self) -> None:
        case, coef = self._case, self.best.reference.fit.coef
        for digits in _DIGITS:
            if self._first(self._shorter([_rounded(case, digits), *_refitted(case, coef, digits)])):
                break
        self._first(self._shorter(_rounded(replace(self._case, y=self._case.y - self._case.y[0]), d) for d in (1, 2)))
        for column in range(case.k + 1):
            self._first(self._shorter(_rounded(self._case, digits, only=column) for digits in _DIGITS))

    def _shorter(self, candidates: Iterable[Case]) -> Iterator[Case]:
        return (candidate for candidate in candidates if _length(candidate) < _length(self._case))

    def _first(self, candidates: Iterable[Case]) -> bool:
        """Keep the first candidate that still fails."""
        for candidate in candidates:
            if self._attempts <= 0:
                return False
            self._attempts -= 1 + candidate.x.size / _CELLS_PER_ATTEMPT
            if trial := self._failing(candidate):
                self.best = trial
                return True
        return False

    def _failing(self, case: Case) -> Trial | None:
        subject = self.best.subject
        try:
            trial = run_trial(subject, case.copy()) if self._in_tier(Reference(case, subject.declarations)) else None
        except InputError:  # no row is left that counts
            return None
        judged = trial and trial.judgements.get(self._quantity)
        if not trial or not judged or judged.verdict is not self._failure.verdict:
            return None
        if judged.verdict is Verdict.MALFORMED:
            return trial
        same_way = (
            self._quantity in trial.sources(trial.failed)
            and math.isnan(judged.exact) == math.isnan(self._failure.exact)
            and judged.excess >= min(self._failure.excess / 2, _CLEAR_MISS)
            and (judged.attainable or 0) >= min(self._failure.attainable or 0, 2)
            and (judged.digits or 0) < int(self._failure.digits or 0) + 1
            and judged.error_type == self._failure.error_type
        )
        if same_way and self._cause:
            same_way = self._cause.explains(trial.evidence(self._quantity)) is not False
        return trial if same_way else None

    def _in_tier(self, reference: Reference) -> bool:
        """Too few rows would be a degeneracy of their own."""
        return tier_of(reference) in self._tiers and (reference.fit.n > reference.case.p) == self._has_spare_rows


def _length(case: Case) -> int:
    """The significant digits of all its numbers."""
    numbers = np.concatenate([case.x.ravel(), case.y])
    return sum(len(np.format_float_scientific(number, trim="-")) for number in numbers)


def _plainer_models(case: Case) -> Iterator[Case]:
    if case.weights is not None:
        yield replace(case, weights=None)


def _fewer_predictors(case: Case) -> Iterator[Case]:
    columns = np.arange(case.k)
    if case.k > 2:
        yield from (case.select(half) for half in np.array_split(columns, 2))
    if case.k > 1:
        yield from (case.select(columns != column) for column in columns[::-1][:6])


def _few_rows(case: Case) -> Iterator[Case]:
    shuffled = np.argsort(Draw("rows").uniform(case.n))
    for count in range(max(min(case.p + 1, case.n - 1), 1), min(case.p + 5, case.n)):
        picks = np.arange(count), np.arange(-count, 0), np.linspace(0, case.n - 1, count).astype(int), shuffled[:count]
        yield from map(case.take, picks)


def _closer_fits(case: Case, coef: Floats) -> Iterator[Case]:
    """A few rows reach as far into the tails as many do, if they lie closer to the line."""
    for count in (case.p + 4, case.p + 6):
        if _can_refit(case, coef) and count < case.n:
            few = case.take(np.linspace(0, case.n - 1, count).astype(int))
            fitted = design(few) @ coef
            residuals = (few.y - fitted) * np.linalg.norm(fitted) / np.linalg.norm(few.y - fitted)
            yield from (replace(few, y=fitted + residuals * noise) for noise in (1e-2, 1e-3, 2e-4))


def _can_refit(case: Case, coef: Floats) -> bool:
    return case.dtype == "float64" and bool(case.complete.all() and np.isfinite(coef).all())


def _fewer_points(case: Case) -> Iterator[Case]:
    if len(case.new_x) > 1:
        yield from (replace(case, new_x=case.new_x[[row]]) for row in (0, -1, 1))


def _rounded(case: Case, digits: int, only: int | None = None) -> Case:
    """With so many digits of each column's spread, or of only one column's, where y is the last."""
    if case.dtype.startswith("int"):
        return case
    x, y, new_x = case.x.copy(), case.y.copy(), case.new_x.copy()
    for column in range(case.k) if only is None else range(only, min(only + 1, case.k)):
        x[:, column], new_x[:, column] = (_round(part[:, column], digits, case.x[:, column]) for part in (x, new_x))
    if only in (None, case.k):
        y[:] = _round(y, digits, y)
    weights = case.weights
    if weights is not None and only is None:
        weights = _significant(weights, digits)
    return replace(case, x=x, y=y, new_x=new_x, weights=weights)


def _refitted(case: Case, coef: Floats, digits: int) -> Iterator[Case]:
    """With short predictors, coefficients and residuals, for a close fit that rounding y itself would spoil."""
    if _can_refit(case, coef):
        short, residuals = _rounded(case, digits), case.y - design(case) @ coef
        y = design(short) @ _significant(coef, digits) + _round(residuals, 1, residuals)
        yield replace(short, y=_round(y, 1, residuals))


def _round(values: Floats, digits: int, like: Floats) -> Floats:
    known = like[~np.isnan(like)].astype(float)
    spread = (np.ptp(known) or np.abs(known).max()) if known.size else 0.0
    if not 0 < spread < math.inf:
        return values
    places = digits - 1 - math.floor(math.log10(spread / 2))
    return np.array([round(value, places) + 0.0 for value in values.tolist()])  # Python's is exact, unlike NumPy's


def _significant(values: Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values])
