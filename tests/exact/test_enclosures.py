"""Every enclosure must hold the true value, which here comes from fractions or from mpmath."""

import math
import operator
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

from refimpl.exact import beta
from refimpl.exact.balls import to_balls
from refimpl.exact.columns import Column
from refimpl.exact.number import ALL, sqrt
from refimpl.exact.pairs import Pair
from refimpl.exact.rounding import nearest, significant_digits
from refimpl.exact.sources import constant
from refimpl.exact.table import Table
from refimpl.exact.tall import TallProduct


def centre(pair, index):
    return Fraction(pair.high[index]) + Fraction(pair.low[index])


def random_pairs(rng, spread):
    high = rng.normal(size=400) * 2.0 ** rng.integers(-spread, spread + 1, 400)
    return Pair.around(high, high * rng.normal(size=400) * 2.0**-54, abs(high) * 2.0 ** rng.integers(-140, -3, 400))


def square(a, _):
    return a.square() if isinstance(a, Pair) else a * a


def finite_rows(pair):
    rows = np.flatnonzero(np.isfinite(pair.high + pair.low + pair.radius))
    assert len(rows) > 50
    return rows


@pytest.mark.parametrize("spread", [1, 1000])
@pytest.mark.parametrize("op", [operator.add, operator.sub, operator.mul, operator.truediv, square])
def test_pair_arithmetic_encloses_the_corners(op, spread):
    rng = np.random.default_rng(spread)
    a, b = random_pairs(rng, spread), random_pairs(rng, spread)
    with np.errstate(all="ignore"):
        result = op(a, b)
        rows = finite_rows(result)
    for i in rows:
        for s, t in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            true = op(centre(a, i) + s * Fraction(a.radius[i]), centre(b, i) + t * Fraction(b.radius[i]))
            assert abs(true - centre(result, i)) <= result.radius[i]


@pytest.mark.parametrize("spread", [1, 1000])
def test_pair_square_root_encloses_both_ends(spread):
    a = random_pairs(np.random.default_rng(spread), spread)
    with np.errstate(all="ignore"):
        root = a.sqrt()
        rows = finite_rows(root)
    for i in rows:
        assert (centre(root, i) - Fraction(root.radius[i])) ** 2 <= centre(a, i) - Fraction(a.radius[i])
        assert (centre(root, i) + Fraction(root.radius[i])) ** 2 >= centre(a, i) + Fraction(a.radius[i])


@pytest.mark.parametrize("spread", [1, 1000])
@pytest.mark.parametrize("terms", [1, 2, 400])
def test_pair_sums_are_enclosed(terms, spread):
    a = random_pairs(np.random.default_rng(spread), spread)
    total = Pair(a.high.reshape(terms, -1), a.low.reshape(terms, -1), np.zeros((terms, 400 // terms))).sum()
    for column in range(400 // terms):
        true = sum(centre(a, i) for i in range(column, 400, 400 // terms))
        assert abs(true - centre(total, column)) <= total.radius[column] <= max(abs(a.high)) * 2.0**-70


def test_a_pair_that_may_be_a_tie_is_not_rounded():
    pairs = Pair(np.ones(2), np.array([2.0**-53, 2.0**-53 - 2.0**-90]), np.full(2, 2.0**-120))
    np.testing.assert_array_equal(pairs.nearest(), [np.nan, 1])


@pytest.mark.parametrize(("precision", "good_bits"), [(128, 75), (320, 95)])
@pytest.mark.parametrize("spread", [0, 60])
def test_tall_products_are_enclosed_and_tight(precision, good_bits, spread):
    rng = np.random.default_rng(spread)
    values = rng.normal(size=(100, 7)) * 2.0 ** rng.integers(-spread, spread + 1, (100, 7))
    matrix = np.array([[Fraction(int(k), 3**20) for k in row] for row in rng.integers(-(2**50), 2**50, (7, 3))])
    with ctx.workprec(precision):
        balls = to_balls(np.array([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in matrix], object))
        product = TallProduct(Table.of([Column.of(column) for column in values.T]), balls)(ALL)
    exact = np.vectorize(Fraction)(values)
    true, sizes = exact.dot(matrix).T, abs(exact).dot(abs(matrix)).T
    for index in np.ndindex(true.shape):
        assert abs(true[index] - centre(product, index)) <= product.radius[index] <= sizes[index] * 2.0**-good_bits


@pytest.mark.parametrize("twice_a", [1, 2, 3, 46, 47, 198, 500, 2001])
@pytest.mark.parametrize("twice_b", [1, 2, 5, 30])
def test_the_incomplete_beta_is_enclosed_and_tight(twice_a, twice_b):
    for odds in [1e-40, 1e-4, 0.03, 0.9, 1.0, 7.0, 1e6, 1e90]:
        with ctx.workprec(200), mpmath.workprec(500):
            true = mpmath.betainc(twice_a / 2, twice_b / 2, 0, 1 / (1 + mpmath.mpf(odds)), regularized=True)
            ball = beta.tail(arb(odds), twice_a, twice_b)
            assert ball.rel_accuracy_bits() > 160
        with ctx.workprec(500):
            assert ball.overlaps(arb(tuple(map(int, true.man_exp))) * arb(1, 2.0**-400))


@pytest.mark.parametrize("twice_a", [1, 9, 500])
def test_the_tail_of_a_wide_ball_holds_the_tails_of_its_ends(twice_a):
    with ctx.workprec(128):
        for odds in (1e-3, 1.0, 2.5):
            wide = beta.tail(arb(odds, odds * 1e-6), twice_a, 3)
            assert all(wide.contains(beta.tail(arb(odds * end), twice_a, 3)) for end in (1 - 9.9e-7, 1 + 9.9e-7))


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from([-1, 0, 1]))
def test_numbers_at_and_beside_ties_round_as_python_rounds_fractions(double, side):
    assert_rounds_like_python(
        Fraction(double) + Fraction(math.ulp(double)) * (Fraction(1, 2) + side * Fraction(1, 3**90))
    )


@pytest.mark.parametrize("units", [Fraction(k, 4) for k in range(-11, 12)] + [Fraction(1, 2) + Fraction(1, 2**60)])
def test_subnormals_are_rounded_once(units):
    assert_rounds_like_python(units * Fraction(5e-324))


def assert_rounds_like_python(value):
    try:
        expected = float(value)
    except OverflowError:
        expected = math.inf if value > 0 else -math.inf
    two = sqrt(constant(2))
    for number in constant(fmpq(*value.as_integer_ratio())), two * fmpq(*value.as_integer_ratio()) / two:
        assert nearest(number).hex() == expected.hex()


def test_decimal_ties_go_to_even():
    assert [significant_digits(constant(fmpq(k, 100)), 1) for k in (15, 25, 95, 100)] == ["0.2", "0.2", "1", "1"]


def test_the_callers_precision_is_left_alone():
    with ctx.workprec(77):
        assert nearest(sqrt(constant(2))) == math.sqrt(2)
        assert ctx.prec == 77
