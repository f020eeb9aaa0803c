"""The BLAS kernel against Python's own integers."""

import numpy as np
import pytest
from flint import fmpq
from threadpoolctl import threadpool_limits

from refimpl.exact import cross as kernel
from refimpl.exact.cross import cross


def plain_cross(left, right):
    def integers(values):
        ratios = [[value.as_integer_ratio() for value in row] for row in values.tolist()]
        unit = max(bottom for row in ratios for _, bottom in row)
        return np.array([[top * (unit // bottom) for top, bottom in row] for row in ratios], object), unit

    (a, a_unit), (b, b_unit) = integers(left), integers(right)
    return [[fmpq(entry, a_unit * b_unit) for entry in row] for row in a.dot(b.T)]


def with_outliers(rng, n):
    values = rng.normal(size=n)
    values[rng.choice(n, 6)] = [1.7e308, -1e300, 5e-324, -1e-300, 1e15, 1e-15]
    return values


KINDS = {
    "gaussian": lambda rng, n: rng.normal(size=n),
    "ones": lambda rng, n: np.ones(n),
    "zeros": lambda rng, n: np.zeros(n),
    "rare": lambda rng, n: (rng.random(n) < 0.001) * rng.normal(size=n),
    "timestamps": lambda rng, n: 1.7e9 + rng.integers(0, 10**7, n),
    "heavy": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "outliers": with_outliers,
    "huge-with-tiny": lambda rng, n: np.where(np.arange(n) == 7, 5e-324, rng.normal(size=n) * 1e300),
    "subnormal": lambda rng, n: rng.integers(-(2**40), 2**40, n) * 5e-324,
    "wide": lambda rng, n: rng.normal(size=n) * 2.0 ** rng.integers(-150, 150, n),
    "wild": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    "largest-digits": lambda rng, n: np.full(n, 2.0**43 - 2.0**21 - 1),
    "largest-single-digit": lambda rng, n: np.full(n, 2.0**21 - 1),
}


@pytest.mark.parametrize("rows", [700, 4097])
@pytest.mark.parametrize("kind", KINDS)
def test_products_are_exact(kind, rows):
    rng = np.random.default_rng(rows)
    left = np.array([np.ones(rows), KINDS[kind](rng, rows), rng.normal(size=rows), KINDS[kind](rng, rows)])
    right = left[:1:-1].copy()
    assert cross(left, left).tolist() == plain_cross(left, left)
    assert cross(left, right).tolist() == plain_cross(left, right)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("cells", "chunk"), [(1, 14_000), (1 << 16, 28_000)])
def test_threads_and_chunks_change_nothing(threads, cells, chunk, monkeypatch):
    monkeypatch.setattr(kernel, "_CELLS", cells)
    monkeypatch.setattr(kernel, "_CHUNK", chunk)
    rng = np.random.default_rng(1)
    values = np.array([KINDS[kind](rng, 30_000) for kind in ("ones", "heavy", "timestamps")])
    with threadpool_limits(threads):
        assert cross(values, values).tolist() == plain_cross(values, values)


def test_the_largest_sums_do_not_wrap():
    value, rows = 2**43 - 2**21 - 1, 2 * kernel._CHUNK + 5
    values = np.full((1, rows), float(value))
    assert cross(values, values)[0, 0] == rows * value**2
