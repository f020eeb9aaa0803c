"""Numerical faults, known by the pattern or the size of their errors, or by an experiment on the subject."""

import math
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import numpy as np

from refimpl.judge.comparable import design
from refimpl.judge.evidence import Cause, Evidence, Test
from refimpl.judge.rounding_errors import Sums
from refimpl.judge.verdict import Verdict
from refimpl.suite.case import Case
from refimpl.suite.draw import Floats, cast, scaled

_P_VALUES = ("p", "f_p", "anova_p", "nested_p", "contrast_p")
_EPSILON = float(np.finfo(float).eps)
_TAIL_ERROR = 1e-4  # of a rough CDF, or from the error of the statistic
_BEYOND_LUCK = 1e3  # times the tolerance: an experiment may put a smaller error right by chance
_HOPELESS = 1e13  # a condition number at which the estimates of errors are themselves noise
_NEAR_OVERFLOW = 1e70  # whose fourth power is near the largest double


def _float32_values(e: Evidence) -> bool | None:
    got = e.judgement.got
    fraction = math.frexp(got)[0]
    is_short = float(np.float16(fraction)) == fraction or float(f"{got:.3e}") == got  # as a clamp would be
    if not math.isfinite(got) or is_short or (e.quantity in _P_VALUES and got < 1e-6):
        return None  # too short a number to tell, as is one minus a CDF near 1
    return float(np.float32(got)) == got


def _rounded(e: Evidence) -> bool | None:
    worst = e.judgement
    if worst.got == 0 or not math.isfinite(worst.got):
        return None
    _, digits, exponent = Decimal(repr(worst.got)).normalize().as_tuple()
    error = abs(worst.got - worst.exact)
    rounds = len(digits) <= 14 and error <= (10.0 ** int(exponent) + worst.high - worst.low) / 2
    return None if rounds and (len(digits) < 3 or set(digits) == {9}) else rounds  # a clamp looks the same


def _one_minus_cdf(e: Evidence) -> bool | None:
    """1 − c is a whole multiple of 2⁻⁵³, which a small p-value otherwise is only by chance."""
    worst = e.judgement
    if e.quantity not in _P_VALUES or abs(worst.got - worst.exact) > _TAIL_ERROR * worst.exact + 100 * _EPSILON:
        return False
    is_multiple = worst.got not in (0, _EPSILON) and worst.got < 1e-3 and math.ldexp(worst.got, 53).is_integer()
    return is_multiple or None  # a routine may subtract for only one sign of t


def _floored(e: Evidence) -> bool:
    worst = e.judgement
    is_floor = worst.got in (_EPSILON, _EPSILON / 2) or float(f"{worst.got:.1e}") == worst.got
    return e.quantity in _P_VALUES and is_floor and worst.exact < worst.got <= 1e-3


def _weighted(case: Case) -> tuple[Floats, Floats]:
    roots = np.ones(case.n) if case.weights is None else np.sqrt(case.weights)
    return design(case) * roots[case.complete, None], (case.y * roots)[case.complete]


def _truncates(e: Evidence, *, scale: bool, centre: bool) -> bool:
    """Whether the coefficients are those of an SVD with some singular values dropped."""
    x, y = _weighted(e.case)
    norms, coef = np.linalg.norm(x, axis=0), e.got
    if centre:
        ones = x[:, 0] / norms[0]
        x, y, coef = (x - np.outer(ones, ones @ x))[:, 1:], y - ones * (ones @ y), coef[1:]
        norms = np.linalg.norm(x, axis=0) + np.finfo(float).tiny
    units = norms if scale else np.ones(len(norms))
    left, values, right = np.linalg.svd(x / units, full_matrices=False)
    solutions = np.cumsum(right * (y @ left / values)[:, None], axis=0)[:-1] / units
    error = np.linalg.norm((coef - e.reference.fit.coef[int(centre) :]) * norms)
    near = np.linalg.norm((solutions - coef) * norms, axis=1) <= 1e-3 * min(error, np.linalg.norm(coef * norms))
    return bool(near.any())


def _cut_off(*, scale: bool) -> Test:
    def test(e: Evidence) -> bool | None:
        if e.quantity != "coef" or e.reference.fit.rank < e.case.p or e.case.p < 2:
            return False
        if e.case.k == 1 and not e.got.all():
            return None  # an SVD leaves a tiny slope, where a test for constant data leaves none
        ways = (False, True) if e.case.intercept else (False,)
        if not any(_truncates(e, scale=scale, centre=centre) for centre in ways):
            return None if e.judgement.verdict is Verdict.INACCURATE or _cured_by_units(e) else False
        return None if not scale and any(_truncates(e, scale=True, centre=centre) for centre in ways) else True

    return test


def _ridge(e: Evidence) -> bool | None:
    """A penalty λ leaves Xᵀ(y − Xb) = λb, for one λ > 0 in every slope."""
    if e.quantity != "coef" or e.reference.fit.rank < e.case.p:
        return False
    if e.case.k < 2 or e.reference.condition > 100 or e.judgement.excess < _BEYOND_LUCK:
        return None
    x, _ = _weighted(e.case)
    penalties = (x.T @ (x @ (e.reference.fit.coef - e.got)) / e.got)[int(e.case.intercept) :]
    return bool(penalties.min() > 0.99 * penalties.max() > 0)


def _largest(case: Case) -> Floats:
    sizes = np.nanmax(np.abs(np.column_stack([case.x, case.y]), dtype=float), axis=0)
    return np.where(sizes > 0, sizes, 1.0)


def _cured_by_units(e: Evidence, bits: int = 0) -> bool | None:
    """With each column brought within 2^±bits. That changes no digit, so a routine free of units changes none."""
    if e.judgement.verdict.wrong_number and e.judgement.excess < _BEYOND_LUCK:
        return None
    exponents = np.maximum(np.frexp(_largest(e.case))[1], -1020)
    shifts = np.clip(exponents, -bits, bits) - exponents
    if e.case.dtype != "float64" or np.abs(shifts).max() < 6:
        return False
    factors = np.ldexp(1.0, shifts)
    return e.passes_on(scaled(e.case, factors[:-1], factors[-1]))


def near_overflow(e: Evidence) -> bool:
    sizes = _largest(e.case)
    return bool(sizes.max() > _NEAR_OVERFLOW or sizes.min() < 1 / _NEAR_OVERFLOW)


def _cured_by(change: Callable[[Case], Case], applies: Callable[[Case], object]) -> Test:
    return lambda e: bool(applies(e.case)) and e.passes_on(change(e.case))


def _as_large_as(estimate: Callable[[Sums, str, tuple[int, ...]], float | None], *centred: bool) -> Test:
    """Whether the error is of the size that this way of computing would leave."""

    def test(e: Evidence) -> bool | None:
        worst = e.judgement
        if e.reference.condition > _HOPELESS or e.reference.fit.rank < e.case.p or not worst.exact:
            return None
        error = abs(worst.got / worst.exact - 1)
        sizes = [estimate(Sums(e.reference, centre), e.quantity, worst.index) for centre in centred]
        found = [size for size in sizes if size is not None]
        if any(size / 300 <= error <= size * 30 and size < 0.1 for size in found):
            return True
        return None if any(size > 0.01 for size in found) else False  # with no digit left, any fault looks the same

    return test


def _normal_equations(e: Evidence) -> bool | None:
    fits = _as_large_as(Sums.from_cross_products, False, True)(e)
    if fits is False and e.case.k > 1:
        return _as_large_as(Sums.from_inverse, False)(e)
    return None if fits and e.case.k == 1 else fits  # for a line they are the one-pass sums


def _one_pass(e: Evidence) -> bool | None:
    if e.case.k > 1 and _as_large_as(Sums.from_cross_products, True)(e):
        return False  # centring would not have helped
    line = _as_large_as(Sums.from_cross_products, False)(e)
    return line if line is not False else _as_large_as(Sums.from_total, False)(e)


def _misses_collinearity(e: Evidence) -> bool | None:
    fit, case = e.reference.fit, e.case
    if fit.rank == case.p:
        return False
    if e.quantity in ("rank", "df_resid"):
        return e.judgement.got == {"rank": min(case.p, fit.n), "df_resid": fit.n - case.p}[e.quantity]
    x, y = _weighted(case)
    coef = e.values.get("coef", np.zeros(0)).ravel()
    return (
        bool(np.any(np.abs(coef) * np.linalg.norm(x, axis=0) > 1e6 * np.linalg.norm(y)))
        if len(coef) == case.p
        else None
    )


def _undefined_for(situation: Callable[[Evidence], object]) -> Test:
    return lambda e: math.isnan(e.judgement.exact) and bool(situation(e))


def _symptom(id: str, sentence: str, test: Test, section: str | None = None) -> Cause:
    return Cause(id, sentence, test, section, sharp=False)


BY_SIZE = (
    _symptom(
        "normal-equations",
        "the error grows with the square of the condition number, as when XᵀX is formed",
        _normal_equations,
        "squared-condition",
    ),
    _symptom(
        "one-pass-sums",
        "digits cancel as they do in uncentred sums of squares and products, such as Σx² − n·x̄²",
        _one_pass,
        "one-pass-sums",
    ),
    _symptom(
        "rss-by-subtraction",
        "near a perfect fit, digits cancel as they do when RSS is found by subtraction, or from 1 − r²",
        _as_large_as(Sums.from_subtraction, True, False),
        "near-perfect-fit",
    ),
    _symptom(
        "explicit-inverse",
        "digits cancel as they do in xᵀCx with the matrix C = (XᵀX)⁻¹; a triangular solve for ‖R⁻ᵀx‖² keeps them",
        _as_large_as(Sums.from_quadratic_form, False),
        "squared-condition",
    ),
)

PATTERNS = (
    Cause("float32", "it computes in float32", _float32_values, "rounding", {"precision": "float32"}),
    Cause("p-floor", "small p-values are raised to a floor", _floored, "one-minus-cdf"),
    Cause("rounded", "the result is rounded to a few decimal digits", _rounded, "rounding"),
    Cause("one-minus-cdf", "the tail is taken as one minus the CDF", _one_minus_cdf, "one-minus-cdf"),
    Cause("ridge", "a ridge penalty shrinks the coefficients", _ridge),
    _symptom(
        "unscaled-cut-off",
        "small singular values or pivots are cut off without scaling the columns first",
        _cut_off(scale=False),
        "unscaled-cutoff",
    ),
    _symptom("coarse-cut-off", "singular values well above rounding error are cut off", _cut_off(scale=True)),
)

DEGENERACIES = (
    _symptom(
        "missed-collinearity",
        "a constant or exactly collinear column is taken for an independent one",
        _misses_collinearity,
        "missed-collinearity",
    ),
    _symptom(
        "missed-constant",
        "a constant variable goes unnoticed, and a number stands in for 0/0",
        _undefined_for(lambda e: (np.ptp(np.column_stack([e.case.x, e.case.y]), axis=0) == 0).any()),
        "missed-collinearity",
    ),
    _symptom(
        "no-residual-df",
        "it reports a number although no residual degrees of freedom are left",
        _undefined_for(lambda e: e.reference.fit.df_resid == 0),
        "sigma",
    ),
)

UNITS = _symptom(
    "depends-on-units",
    "it is right on the same digits in other units: an absolute epsilon, or a step that needs scaled columns",
    _cured_by_units,
    "unscaled-cutoff",
)

# These need no number from the subject, so they can explain a refusal too.
EXPERIMENTS = (
    _symptom(
        "integer-arithmetic",
        "it is right on the same numbers as floats: integers wrap around or are truncated",
        _cured_by(lambda case: cast(case, "float64"), lambda case: case.dtype.startswith("int")),
        "overflow",
    ),
    _symptom(
        "missing-values",
        "it is right on the complete rows alone: a row with a missing value is not dropped from every sum",
        _cured_by(lambda case: case.take(case.complete), lambda case: not case.complete.all()),
    ),
    _symptom(
        "zero-weights",
        "it is right without the rows of zero weight, which should change nothing",
        _cured_by(
            lambda case: case.take(np.flatnonzero(np.asarray(case.weights))),
            lambda case: case.weights is not None and not case.weights.all(),
        ),
    ),
    _symptom(
        "weights-mishandled",
        "it is right on the same data without weights",
        _cured_by(lambda case: replace(case, weights=None), lambda case: case.weights is not None),
    ),
    UNITS,
)

DROPPED_COLUMN = _symptom(
    "column-dropped",
    "it takes a nearly collinear column for redundant, and says so with NaN",
    lambda e: e.quantity == "coef" and e.reference.condition > 1e4 and not np.isnan(e.got).all(),
)
OVERFLOW = _symptom(
    "overflow",
    "it is right on the same digits in milder units: an intermediate result overflows or underflows",
    lambda e: _cured_by_units(e, bits=80),
    "overflow",
)
