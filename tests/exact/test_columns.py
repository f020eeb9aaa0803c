"""Arithmetic on columns against fractions."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from refimpl.exact.columns import Column

NUMBERS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.floats(-1e3, 1e3),
    st.integers(),
    st.fractions(max_denominator=1000),
    st.decimals(-1000, 1000, places=3),
)


def values_of(column):
    rows = zip(*(values.tolist() for _, values in column.parts), strict=True)
    scales = [Fraction(int(scale.p), int(scale.q)) for scale, _ in column.parts]
    return [None if np.isnan(row).any() else np.dot(scales, list(map(Fraction, row))) for row in rows]


@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=5))
def test_sums_products_and_signs_are_exact(pairs):
    a, b = (Column.of(np.array(side, object)) for side in zip(*pairs, strict=True))
    expected = [(Fraction(x) - Fraction(y)) * Fraction(x) / 3 + 1 for x, y in pairs]
    result = (a - b) * a / 3 + 1
    assert values_of(result) == expected
    assert result.signs().tolist() == [(value > 0) - (value < 0) for value in expected]


@pytest.mark.parametrize("power", [0, 1, 2, 3, 5, 10])
def test_powers_are_exact_and_take_few_parts(power):
    values = np.random.default_rng(power).lognormal(3, 1, 300).round(2)
    column = Column.of(values) ** power
    assert values_of(column) == [Fraction(value) ** power for value in values]
    assert len(column.parts) <= 2 * power + 1


def test_wild_and_missing_rows_of_a_product_are_kept_apart():
    values = np.array([1.1, 1e300, np.nan, 5e-324, 0, -1e-150])
    expected = [None if np.isnan(value) else Fraction(value) ** 3 for value in values]
    assert values_of(Column.of(values) ** 3) == expected


def test_one_wild_decimal_adds_few_parts():
    assert len(Column.of([Decimal("1.25"), Decimal("3.5"), Decimal("1e-4000")]).parts) == 2


@pytest.mark.parametrize(
    "odd", [Decimal("-7.25"), Decimal("0.125"), Decimal("1e-900"), Decimal("1e900"), Decimal(2**63), 0.1]
)
def test_one_odd_value_among_short_decimals_is_not_rounded(odd):
    values = [Decimal("1.10")] * 1000
    values[501] = odd
    assert Column.of(values).rationals()[500:502].tolist() == [fmpq(11, 10), fmpq(*odd.as_integer_ratio())]
