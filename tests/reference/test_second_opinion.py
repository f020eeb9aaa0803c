import ast
import math
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import refimpl
from tests import naive
from tests.naive import distributions, rounding
from tests.reference import hostile
from tests.reference.second_opinion import compare

degrees = st.sampled_from([1, 2, 3, 4, 5, 8, 46, 301, 10_000])
probabilities = st.floats(0, 1, exclude_min=True, exclude_max=True)


@pytest.mark.parametrize("family", hostile.SHARES, ids=lambda family: family.__name__)
def test_the_oracles_agree_bit_for_bit(family):
    for seed in range(2 + hostile.SHARES[family]):
        assert compare(family(random.Random(seed)), seed)[1] == [], f"seed {seed}"


def test_a_difference_of_one_bit_is_seen(monkeypatch):
    ols = refimpl.ols
    monkeypatch.setattr(refimpl, "ols", lambda x, y, *rest: ols(x, np.nextafter(y, 9), *rest))
    _, differences = compare(hostile.Problem("mean", np.empty((2, 0)), np.ones(2)))
    assert "coef: at (0,) 1.0000000000000002, naive 1.0" in differences


def test_the_naive_oracle_stands_alone():
    for path in Path(naive.__file__).parent.glob("*.py"):
        imports = [
            node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Import | ast.ImportFrom)
        ]
        roots = {ast.unparse(node).split()[1].split(".")[0] for node in imports}
        assert roots <= {"fractions", "functools", "math", "mpmath", "numpy", "tests"}


@given(st.floats(0, allow_infinity=False))
def test_the_naive_root_is_ieees(square):
    assert rounding.root(Fraction(square)) == math.sqrt(square)


@given(st.floats(1e-3, 1e3), st.integers(1, 40), st.integers(1, 40))
def test_the_naive_tail_is_mpmaths(f, d1, d2):
    with mpmath.workprec(200):
        tail = mpmath.betainc(d2 / 2, d1 / 2, 0, d2 / (d2 + d1 * mpmath.mpf(f)), regularized=True)
    assert distributions.f_tail(Fraction(f), d1, d2) == float(rounding.rational(tail))


@given(st.floats(-60, 60) | st.floats(allow_nan=False, allow_infinity=False), degrees)
@example(38.5, 10_000)
@example(41.3, 5000)  # subnormal
@example(30.0, 10**6)
def test_t_tail(t, df):
    assert refimpl.t_tail(t, df) == distributions.t_tail(Fraction(t), df)


@given(st.floats(0, 30) | st.floats(0, allow_infinity=False), degrees, degrees)
def test_f_tail(f, d1, d2):
    assert refimpl.f_tail(f, d1, d2) == distributions.f_tail(Fraction(f), d1, d2)


@given(probabilities, degrees)
@example(5e-324, 1)
@example(0.5, 3)
@example(0.75, 1)
def test_t_quantile(probability, df):
    assert refimpl.t_quantile(Fraction(probability), df) == distributions.t_quantile(Fraction(probability), df)


@given(probabilities, degrees, degrees)
@example(0.5, 3, 3)
def test_f_quantile(probability, d1, d2):
    assert refimpl.f_quantile(Fraction(probability), d1, d2) == distributions.f_quantile(Fraction(probability), d1, d2)
