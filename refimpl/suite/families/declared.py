"""Input that only those subjects get which declare it: weights, missing values and other dtypes."""

from dataclasses import replace
from itertools import product

import numpy as np

from refimpl.suite.case import Case
from refimpl.suite.draw import Draw, Floats, cast, near_copies, scaled, shifted, table, ten
from refimpl.suite.family import Labelled, family

_SHAPES = ((6, 1, True), (35, 1, True), (14, 3, True), (9, 1, False), (12, 2, False))


def _shapes(draw: Draw) -> Labelled:
    for n, k, intercept in _SHAPES:
        yield f"n{n}-k{k}" + ("" if intercept else "-origin"), draw.problem(n, k, intercept=intercept)


def _weighted(draw: Draw, case: Case, factor: Floats | float = 1.0) -> Case:
    return replace(case, weights=(0.2 + 3 * draw.uniform(case.n)) * factor)


@family("textbook/weights")
def weights(draw: Draw) -> Labelled:
    """Weights that are ignored, squared, normalised, taken as counts, or left out of R² or of a diagnostic."""
    for label, case in _shapes(draw):
        yield label, _weighted(draw, case)
        yield f"{label}-whole", replace(case, weights=1 + np.arange(case.n, dtype=float) % 4)
        yield f"{label}-equal", replace(case, weights=np.full(case.n, 2.5))
    yield "ones", replace(draw.problem(8), weights=np.ones(8))
    yield "shares", replace(draw.problem(5), weights=np.array([0.5, 0.125, 0.25, 0.0625, 0.0625]))


@family("practical/zero-weights")
def zero_weights(draw: Draw) -> Labelled:
    """Rows of weight 0 that are counted in the degrees of freedom, or that lose their fitted value."""
    for label, case in _shapes(draw):
        position = np.arange(case.n)
        yield f"{label}-first", _weighted(draw, case, np.asarray(position > 0, dtype=float))
        yield f"{label}-mask", replace(case, weights=np.asarray(position % 3 < 2, dtype=float))


@family("practical/weights")
def hard_weights(draw: Draw) -> Labelled:
    """Small weights taken for 0, weighted sums in one pass, and weights that slip past a block of rows."""
    for exponent, k in product((-18, -9, 12), (1, 2)):
        yield f"k{k}-times-1e{exponent}", _weighted(draw, draw.problem(10, k), ten(exponent))
    for exponent, k in product((2, 5), (1, 3)):
        spread = np.resize([ten(-exponent), 1, ten(exponent)], 18)
        yield f"k{k}-spread-1e{exponent}", _weighted(draw, draw.problem(18, k), spread)
    for exponent in (4, 6, 8):
        yield f"offset-1e{exponent}", _weighted(draw, shifted(draw.problem(12), ten(exponent)))
        yield f"y-offset-1e{exponent}", _weighted(draw, shifted(draw.problem(12), y=ten(exponent)))
    for exponent in (4, 6):
        yield f"collinear-1e{exponent}", _weighted(draw, draw.respond(near_copies(draw, 15, 3, ten(-exponent))))
    yield "mixed-units", _weighted(draw, scaled(draw.problem(12, 2), [1e9, 1e-9]))
    yield "near-perfect", _weighted(draw, draw.problem(12, noise=1e-8))
    for n, k in ((2100, 1), (300, 6), (40, 17)):
        yield f"n{n}-k{k}", _weighted(draw, draw.problem(n, k, signal=0.1))


@family("textbook/missing")
def missing(draw: Draw) -> Labelled:
    """Moments taken over different rows, missing values read as 0, and dropped rows that still count."""
    for (n, k), (in_x, in_y) in product(((9, 1), (40, 1), (16, 3)), ((1, 0), (0, 1), (1, 1))):
        case = draw.problem(n, k)
        if in_x:
            case.x[2::7, -1] = np.nan
        if in_y:
            case.y[::8] = np.nan
        yield f"n{n}-k{k}-in-{'x' * in_x}{'y' * in_y}", case
    case = draw.problem(10)
    case.x[-1], case.y[-1] = np.nan, np.nan
    yield "whole-row", case
    yield "weighted", _weighted(draw, case)


def _whole_numbers(draw: Draw, n: int, k: int, size: float, dtype: str) -> Case:
    return cast(scaled(draw.problem(n, k), size, size), dtype)


@family("textbook/integers")
def integers(draw: Draw) -> Labelled:
    """Integer division, and results that are stored in the input's dtype."""
    for dtype, (n, k) in product(("int64", "int32"), ((5, 1), (30, 1), (12, 3))):
        yield f"{dtype}-n{n}-k{k}", _whole_numbers(draw, n, k, 10, dtype)


@family("practical/integers")
def large_integers(draw: Draw) -> Labelled:
    """Integer products and sums that wrap around."""
    for (dtype, exponents), k in product((("int32", (4, 5, 8)), ("int64", (5, 9, 10, 14))), (1, 2)):
        for exponent in exponents:
            yield f"{dtype}-k{k}-1e{exponent}", _whole_numbers(draw, 40, k, ten(exponent), dtype)
    for dtype in ("int64", "int32"):
        yield f"{dtype}-timestamps", cast(table(1.7e9 + 3600 * np.arange(20), 100 * draw.bell(20)), dtype)


@family("textbook/float32")
def single(draw: Draw) -> Labelled:
    """A separate path for float32 input that has a wrong formula."""
    for label, case in _shapes(draw):
        yield label, cast(case, "float32")


@family("practical/float32")
def hard_single(draw: Draw) -> Labelled:
    """Cut-offs that grow with the row count, and one-pass sums, which float32 feels on mild data."""
    for n, unit in ((20, 1e3), (20, 1e6), (500, 1e5), (3000, 1e4)):
        yield f"n{n}-unit{unit:.0f}", cast(scaled(draw.problem(n, 2), [unit, 1]), "float32")
        yield f"n{n}-unit{unit:.0f}-k1", cast(scaled(draw.problem(n), unit), "float32")
    for offset in (30, 300):
        yield f"offset{offset}", cast(shifted(draw.problem(12), offset), "float32")
        yield f"y-offset{offset}", cast(shifted(draw.problem(12), y=10 * offset), "float32")
    yield "years", cast(shifted(draw.respond(np.arange(25.0)[:, None], signal=0.2), 2000), "float32")
    yield "collinear", cast(draw.respond(near_copies(draw, 12, 2, 3e-3), noise=1e-3), "float32")
