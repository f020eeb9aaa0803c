import math
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest

import refimpl
from refimpl import InputError
from refimpl.tables import elementary
from tests.tables.support import bits

X = [0.1, 0.7, 1.3, 2.9, 3.1, 4.7, 5.3, 6.1]
Z = [1e15 + 1, 3.3, -0.2, 7.7, 1e-9, 2.0, 5.5, 0.6]
DATA = {"y": [1.0, 4, 2, 8, 5, 7, 13, 11], "x": X, "z": Z, "g": list("abcabcab")}


def column(term, data=DATA):
    table = refimpl.lm(f"y ~ {term}", data).sample.table
    return [Fraction(int(value.p), int(value.q)) for value in table.column(1).rationals()]


def test_a_caret_is_a_power_and_not_xor():
    assert column("I(x^2)", {"x": [1, 2, 3], "y": [1, 3, 2]}) == [1, 4, 9]


@pytest.mark.parametrize(
    ("term", "exact"),
    [
        ("I(x^7)", lambda x, z: x**7),
        ("x:z", lambda x, z: x * z),
        ("I((x + z)^2 - 3 * x/7)", lambda x, z: (x + z) ** 2 - 3 * x / 7),
        ("I(x - 0.1)", lambda x, z: x - Fraction(0.1)),
        ("abs(x - z)", lambda x, z: abs(x - z)),
        ("I(x - mean(x))", lambda x, z: x - sum(map(Fraction, X)) / 8),
        ("I(x/z)", lambda x, z: Fraction(float(x / z))),
    ],
)
def test_sums_products_and_powers_are_exact_and_a_quotient_is_rounded_once(term, exact):
    assert column(term) == [exact(Fraction(x), Fraction(z)) for x, z in zip(X, Z, strict=True)]


def test_a_constant_is_as_written_only_with_decimals():
    data = {"x": [Decimal("0.1"), Decimal("0.2"), Decimal("0.4")], "y": [0, 1, 3]}
    assert refimpl.lm("y ~ I(x - 0.1)", data, decimals=True).coef.tolist() == [0, 10]
    assert column("I(x > 0.1)", data) == column("I(x > 0.1)", {**data, "x": [0.1, 0.2, 0.4]}) == [0, 1, 1]


@pytest.mark.parametrize("name", elementary.FUNCTIONS)
@pytest.mark.parametrize("slack", [elementary.SLACK, 1e-12], ids=["quick", "arb"])
def test_elementary_functions_are_correctly_rounded(name, slack, monkeypatch):
    monkeypatch.setattr(elementary, "SLACK", slack)
    x = np.concatenate([np.exp(np.random.default_rng(0).uniform(-12, 6, 300)), [1.0, 8.0, 100.0]])
    exact = (lambda v: mpmath.log(v, 2)) if name == "log2" else getattr(mpmath, name)
    with mpmath.workprec(300):
        assert elementary.apply(name, x).tolist() == [float(exact(mpmath.mpf(value))) for value in x.tolist()]


def test_a_power_at_an_exact_tie_goes_to_even():
    root = 2**18 - 1  # its cube has 54 bits
    assert elementary.power(np.array([float(root**2)]), np.array([1.5])).tolist() == [float(root**3)]


def test_poly_spans_the_powers_exactly_and_is_orthonormal():
    data = {**DATA, "x": [1.7e9 + x for x in X]}
    orthogonal, raw = refimpl.lm("y ~ poly(x, 3)", data), refimpl.lm("y ~ x + I(x^2) + I(x^3)", data)
    assert bits(orthogonal, ["fitted", "sigma", "f"])[3] == bits(raw, ["fitted", "sigma", "f"])[3]
    assert (orthogonal.vcov[1:, 1:] == np.eye(3) * (orthogonal.rss / 4)).all()
    assert orthogonal.predict([1.7e9 + 9]) == raw.predict([1.7e9 + 9])


def test_an_ordered_factor_with_a_linear_trend_has_no_curvature():
    levels = pd.Categorical(list("abcde") * 2, ordered=True)
    fit = refimpl.lm("y ~ dose", {"dose": levels, "y": [1, 2, 3, 4, 5, 2, 3, 4, 5, 6]})
    assert fit.names == ("(Intercept)", "dose.L", "dose.Q", "dose.C", "dose^4")
    assert fit.coef.tolist() == [3.5, math.sqrt(10), 0, 0, 0]


def test_rows_with_missing_values_are_dropped_and_counted():
    data = {"y": [1, 2, None, 4, 6, 5, 9], "x": [1, math.nan, 3, 4, 5, 7, 8], "g": ["a", "z", "z", None, "b", "a", "b"]}
    fit = refimpl.lm("y ~ x + g", data)
    assert (fit.names, fit.dropped, fit.row_numbers.tolist()) == (("(Intercept)", "x", "gb"), 3, [1, 5, 6, 7])
    with pytest.warns(UserWarning, match=r"log\(z\) is undefined in some rows"):
        assert refimpl.lm("y ~ log(z)", DATA).dropped == 1


def test_weights_are_a_column_an_expression_or_numbers():
    expected = bits(refimpl.ols(X, DATA["y"], weights=[Fraction(x) ** 2 for x in X]))[1:]
    squares = [Fraction(x) ** 2 for x in X]
    for weights in ("x^2", "my weights", squares):
        assert bits(refimpl.lm("y ~ x", {**DATA, "my weights": squares}, weights))[1:] == expected
    assert bits(refimpl.lm("y ~ w", {"y": DATA["y"], "w": X}, squares))[1:] == expected


def test_predictions_take_frames_mappings_and_arrays():
    fit = refimpl.lm("y ~ x * g", DATA)
    new = {"g": ["c", "a", None], "x": [X[2], X[0], 1.0]}
    for given in (new, pd.DataFrame(new), [[X[2], "c"], [X[0], "a"], [1.0, None]]):
        np.testing.assert_array_equal(fit.predict(given), [fit.fitted[2], fit.fitted[0], math.nan])
    curve = refimpl.lm("y ~ scale(x) + log(x)", DATA)
    assert curve.predict(X[:2]).tolist() == curve.predict({"x": X[:2]}).tolist() == curve.fitted[:2].tolist()
    assert curve.predict(X[0]).tolist() == curve.predict([[X[0]]]).tolist() == [curve.fitted[0]]
    assert refimpl.lm("y ~ 1", DATA).predict({"x": [0, 0]}).tolist() == [51 / 8] * 2


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ({"x": [1], "g": ["d"]}, "level 'd'"),
        ({"x": [1]}, "no column 'g'"),
        ({"x": ["a"], "g": ["a"]}, "must hold numbers"),
    ],
)
def test_unusable_new_data_are_refused(new, cause):
    with pytest.raises(InputError, match=cause):
        refimpl.lm("y ~ x + g", DATA).predict(new)


def test_a_fit_outlives_changes_to_its_data_and_can_be_pickled():
    data = {name: np.array(values) for name, values in DATA.items()}
    fit, expected = refimpl.lm("y ~ poly(x, 2) + g", data), refimpl.lm("y ~ poly(x, 2) + g", DATA)
    data["x"][:] = data["y"][:] = 0
    copy = pickle.loads(pickle.dumps(fit))
    assert fit.residuals.tolist() == expected.residuals.tolist()
    assert copy.predict(DATA).tolist() == expected.fitted.tolist()


def test_neither_names_nor_formulas_are_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    data = {"y": DATA["y"], code: X, "a`b": Z}
    assert refimpl.lm("y ~ .", data).coef.tolist() == refimpl.lm("y ~ x + z", DATA).coef.tolist()
    assert refimpl.lm(r"y ~ `a\`b`", data).names[1] == r"`a\`b`"
    for formula in (f"y ~ {code}", f"y ~ I({code})", f"y ~ {{{code}}}"):
        with pytest.raises(InputError):
            refimpl.lm(formula, data)
    assert not list(tmp_path.iterdir())


def test_a_formula_of_the_most_terms_is_read():
    data = {f"x{j}": [j, 1] for j in range(999)} | {"y": [1, 2]}
    assert len(refimpl.lm("y ~ " + " + ".join(list(data)[:-1]), data).names) == 1000


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "it is empty"),
        ("y ~", "nothing follows '~'"),
        ("~ x", "nothing stands before '~'"),
        ("y + x", 'no "~"'),
        ("y = x", "reads like y ~"),
        ("y ~ x ~ z", "no meaning"),
        ("y ~ (x", "brackets do not pair"),
        ("y ~ `x` + z)", "cannot read the formula"),
        ("y ~ `x", "quote ` is not closed"),
        ("y ~ x z", "no operator between 'x' and 'z'"),
        ("y ~ x + * z", "nothing stands before"),
        ("y ~ x + (1 | g)", "no meaning"),
        ("y ~ x$z", "unexpected '\\$'"),
        ("y ~ 2 * x", "arithmetic goes inside I"),
        ("y ~ x^0.5", r"write I\(x\^0.5\)"),
        ("y ~ xx", "did you mean 'x'"),
        ("y ~ np.log(x)", r"cannot call np.log\(\)"),
        ("y ~ log()", "nothing stands before"),
        ("y ~ poly(x, z, 2)", "poly"),
        ("y ~ poly(x, 8)", "less than the number of distinct values"),
        ("y ~ log(poly(x, 2))", "a term of its own"),
        ("y ~ x + offset(z)", "offset"),
        ("y ~ log(g)", "g must hold numbers"),
        ("g ~ x", "g must hold numbers"),
        ("1 ~ x", "names no column"),
        ("y ~ log(x - 0.1)", r"log\(x - 0.1\) is infinite in row 1"),
        ("y ~ I(x/0)", "infinite"),
        ("y ~ I(2 * log(x - 0.1) * z)", "infinite"),
        ("y ~ I(x^1000000000)", "limit of 100"),
        ("y ~ I(((x^99)^99)^99)", "limit of 100"),
        ("y ~ I(x * 9^9^9)", "limit of 100"),
        ("y ~ I(x + 1e999999999)", "range of a double"),
        ("y ~ factor(x > 9)", "only the level 'FALSE'"),
        ('y ~ relevel(g, ref = "d")', "no row has the level 'd'"),
        ("y ~ factor(x):factor(z):factor(y):g", "past the limit of 1,000"),
        ("y ~ (" + " + ".join(f"I(x + {j})" for j in range(40)) + ")^40", "limit of 1,000"),
        ("y ~ " + "(" * 5000 + "x" + ")" * 5000, "nested too deeply"),
        ("y ~ " + "abs(" * 150 + "x" + ")" * 150, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_formula_gets_one_line_with_the_cause(formula, cause):
    with pytest.raises(InputError, match=cause) as error:
        refimpl.lm(formula, DATA)
    assert "\n" not in str(error.value)
