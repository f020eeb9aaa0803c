"""Hypothesis strategies for regression problems."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.draw import Draw, Floats, cast, dummies, near_copies, powers, scaled, shifted, table, ten

__all__ = ["cases", "small_tables", "swept_problems"]

_LEVELS = st.just(0.95) | st.integers(1, 9999).map(lambda count: count / 10000)


@st.composite
def small_tables(draw: st.DrawFn, max_predictors: int = 3) -> Case:
    """A few rows of short decimals, with the ties, zeros and exact coincidences that random doubles never have."""
    k = draw(st.integers(1, max_predictors))
    cell = st.integers(-9, 9) | st.integers(-999, 999).map(lambda count: count / 10)
    rows = np.array(draw(st.lists(st.tuples(*[cell] * (k + 1)), min_size=k + 2, max_size=k + 8)), dtype=float)
    return table(rows[:, :-1], rows[:, -1], intercept=not draw(st.booleans()), level=draw(_LEVELS))


@st.composite
def swept_problems(draw: st.DrawFn, max_rows: int = 3000, max_predictors: int = 30) -> Case:
    """Seeded data of a drawn size, kind of design, signal and noise."""
    k = draw(st.just(1) | st.integers(1, min(4, max_predictors)) | st.integers(1, max_predictors))
    spare = max(max_rows - k - 1, 1)
    n = k + 1 + draw(st.integers(1, min(8, spare)) | st.integers(1, min(150, spare)) | st.integers(1, spare))
    numbers = Draw(str(draw(st.integers(0, 2**32))))
    case = numbers.respond(
        draw(_designs(numbers, n, k)),
        intercept=draw(st.integers(0, 3)) < 3,
        signal=draw(st.sampled_from([1, 0, 0.01, 0.1, 10])),
        noise=draw(_powers_of_ten(-12, 0)),
    )
    return replace(case, level=draw(_LEVELS))


@st.composite
def cases(
    draw: st.DrawFn, declarations: Declarations | None = None, *, max_rows: int = 3000, max_predictors: int = 30
) -> Case:
    """Problems of both kinds, with drawn offsets and units, and with whatever input the declarations accept.

    They may be of any tier; `refimpl.judge.tiers.tier_of` says which.
    """
    declared = declarations or Declarations()
    tables = small_tables(min(3, max_predictors)).filter(lambda case: case.n <= max_rows)
    case = draw(swept_problems(max_rows, max_predictors) | tables)
    dtype = draw(st.sampled_from(declared.dtypes))
    reach = {"float64": 24, "float32": 6}.get(dtype, 0)
    offsets = st.just(0.0) | st.integers(-9, 9).map(lambda power: ten(abs(power)) * (-1 if power < 0 else 1))
    case = shifted(case, draw(_per_column(offsets, case.k)), draw(offsets))
    units = _powers_of_ten(-reach, reach)
    case = scaled(case, draw(_per_column(units, case.k)), draw(units))
    if not reach:  # as whole numbers, of up to as many digits as the dtype and a double both hold
        size = ten(draw(st.integers(1, 9 if dtype == "int32" else 15)))
        largest = np.abs(np.vstack([case.x, case.new_x])).max(axis=0)
        case = scaled(case, size / np.maximum(largest, 1), size / max(np.abs(case.y).max(), 1))
    return draw(_with_declared_input(cast(case, dtype), declared))


@st.composite
def _with_declared_input(draw: st.DrawFn, case: Case, declared: Declarations) -> Case:
    some_rows = st.lists(st.integers(1, case.n - 1), max_size=3)
    if declared.weights and draw(st.booleans()):
        numbers = Draw(str(draw(st.integers(0, 2**32))))
        spread = np.ldexp(1.0, numbers.integers(draw(st.integers(1, 30)), case.n).astype(int))
        weights = (0.5 + numbers.uniform(case.n)) * spread * draw(_powers_of_ten(-12, 12))
        weights[draw(some_rows)] = 0
        case = replace(case, weights=weights)
    if declared.missing and case.dtype.startswith("float"):
        case.x[draw(some_rows), -1] = case.y[draw(some_rows)] = np.nan
    return case


@st.composite
def _designs(draw: st.DrawFn, numbers: Draw, n: int, k: int) -> Floats:
    designs: list[Callable[[], Floats]] = [
        lambda: numbers.bell(n, k),
        lambda: numbers.integers(5, n, k),
        lambda: np.column_stack([np.arange(n, dtype=float), numbers.bell(n, k - 1)]),
        lambda: 1 / (numbers.uniform(n, k) + 0.001),
        lambda: near_copies(numbers, n, k, draw(_powers_of_ten(-9, 0))),
        lambda: powers(numbers.uniform(n), k),
        lambda: dummies(np.arange(n, dtype=float) % (k + 1), k),
    ]
    return designs[draw(st.integers(0, len(designs) - 1))]()


def _powers_of_ten(least: int, most: int) -> st.SearchStrategy[float]:
    return st.just(1.0) | st.integers(least, most).map(ten)


def _per_column(values: st.SearchStrategy[float], k: int) -> st.SearchStrategy[list[float]]:
    """One value for all the columns, or up to three that take turns."""
    return st.lists(values, min_size=1, max_size=3).map(lambda drawn: [drawn[j % len(drawn)] for j in range(k)])
