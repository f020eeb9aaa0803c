"""The numbers are exact, and what is typeset is what is evaluated."""

import xml.etree.ElementTree as ET
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from refimpl.errors import InputError
from refimpl.proofs.algebra.numbers import fraction, nearest_double, sign, spelled
from refimpl.proofs.algebra.scope import Scope
from refimpl.proofs.algebra.syntax import definition, parse
from refimpl.proofs.algebra.typeset import terms, typeset
from refimpl.proofs.algebra.values import exact

VALUES = {"a": Fraction(3, 7), "b": Fraction(-5, 2), "c": Fraction(11)}
FORMULAS = st.recursive(
    st.sampled_from([*VALUES, "2", "3"]),
    lambda inner: (
        st.builds("({}){}({})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds(str.format, st.sampled_from(["-({})", "({})^2", "[{}]"]), inner)
    ),
    max_leaves=8,
)


def value(source, **given):
    return Scope({name: exact(entry) for name, entry in given.items()}).evaluate(parse(source))


def read_back(element):
    """MathML as a reader takes it, in Python. It knows nothing of the typesetter but the meaning of the tags."""
    parts = [read_back(child) for child in element]
    match element.tag:
        case "mfrac":
            return "(({})/({}))".format(*parts)
        case "msup":
            return "{}**({})".format(*parts)
        case "mspace":
            return "*"
        case "mn":
            return f"Fraction({element.text})"
    return (element.text or "").translate(str.maketrans("−·[]", "-*()")) + "".join(parts)


@settings(max_examples=4 * settings().max_examples)
@given(FORMULAS)
@example("a/(b*c) - (a - b)*-c + (-a)^2 - -(a + b) + (a/b)^2 + (a^2)^2 + a/(b/c)")
def test_the_page_shows_the_formula_that_is_evaluated(source):
    try:
        evaluated = fraction(value(source, **VALUES).item())
    except ZeroDivisionError:
        reject()
    formula = parse(source)
    for pieces in ([typeset(formula)], [typeset(formula, inline=True)], terms(formula)):
        mathml = ET.fromstring(f"<math>{''.join(piece.mathml for piece in pieces)}</math>")
        assert eval(read_back(mathml), {"Fraction": Fraction, **VALUES}) == evaluated


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("sum((y_i - ybar)^2)", "Σ(yᵢ − y\u0304)²"),
        ("inv(X.T@X)@X.T@y", "(Xᵀ X)⁻¹ Xᵀ y"),
        ("sum(x_i)*n", "(Σxᵢ) n"),
        ("a/b*c", "(a/b) c"),
        ("2*(1/3)", "2 · 1/3"),
        ("sigmahat2_ML < sqrt(1 + lam_1)", "σ\u0302_ML² < √(1 + λ₁)"),
    ],
)
def test_plain_text(source, text):
    assert typeset(parse(source)).text == text


@pytest.mark.parametrize(
    "zero",
    [
        "sqrt(2)*sqrt(3) - sqrt(6)",
        "sqrt(8) - 2*sqrt(2)",
        "(sqrt(2) + sqrt(3))^2 - 5 - sqrt(24)",
        "1/(sqrt(5) - 2) - sqrt(5) - 2",
        "sqrt(2)^-3 - sqrt(2)/4",
        "log(6) - log(2) - log(3)",
        "log(8)/3 + 1 - log(4)/2 - 1",
        "0.1 + 0.2 - 0.3",
    ],
)
def test_zero_is_recognised_and_nothing_near_it(zero):
    assert [sign(value(f"{zero} + k*10^-200", k=k).item()) for k in (-1, 0, 1)] == [-1, 0, 1]


def test_a_difference_that_cancels_far_is_still_rounded_correctly():
    with mpmath.workdps(400):
        assert nearest_double(value("sqrt(10^200 + 1) - 10^100").item()) == float(mpmath.sqrt(10**200 + 1) - 10**100)
        assert nearest_double(value("log(1 + 10^-150) - 10^-150").item()) == float(-(mpmath.mpf(10) ** -300) / 2)


def test_moments_of_a_die():
    die = Scope({"d": exact([[[face]] for face in range(1, 7)]), "chance": exact(Fraction(1, 6))})
    assert die.evaluate(parse("(E(d), Var(d), Cov(d, -2*d))")).ravel().tolist() == [
        fmpq(7, 2),
        fmpq(35, 12),
        fmpq(-35, 6),
    ]


def test_a_child_scope_recomputes_just_what_its_names_touch():
    definitions = [definition("total = sum(y_i - m)"), definition("f(m) = total^2")]
    scope = Scope({"y": exact([1, 2, 3]), "n": exact(3), "m": exact(0)}, definitions)
    assert [s.number("total + sum(y_i)") for s in (scope, scope.given(m=exact(1)), scope)] == [12, 9, 12]
    assert scope.number("f(2) + f(3)") == 9


@pytest.mark.parametrize(
    ("number", "text"),
    [(0, "0"), (-1234.5, "−1,234.5"), (123456789.25, "123,456,789"), (6.75e-40, "6.75 × 10⁻⁴⁰"), (2e10, "2 × 10¹⁰")],
)
def test_spelling(number, text):
    assert spelled(number).replace("\u00a0", " ") == text


@pytest.mark.parametrize("source", ["a +", "nothing", "cosh(1)", "(1).real", "1 if 2 else 3", "2^(1/2)"])
def test_what_is_no_formula_is_refused(source):
    with pytest.raises(InputError):
        value(source)
