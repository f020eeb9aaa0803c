from decimal import Decimal, localcontext
from fractions import Fraction
from importlib.resources import files

import numpy as np
import pytest

import refimpl
from refimpl import datasets
from refimpl.datasets import nist


@pytest.mark.parametrize("name", datasets.names())
def test_doubles_are_the_decimals_rounded_once(name):
    doubles, decimals = refimpl.dataset(name), refimpl.dataset(name, decimals=True)
    assert list(doubles) == list(decimals)
    for column in doubles:
        assert doubles[column].dtype == np.float64
        assert all(isinstance(value, Decimal) for value in decimals[column])
        assert doubles[column].tolist() == [float(Fraction(value)) for value in decimals[column]]


def test_every_table_is_credited():
    credits = (files("refimpl.datasets") / "CREDITS.md").read_text(encoding="utf-8")
    assert [name for name in datasets.names() if f"`{name.rstrip('12345')}" not in credits] == []


def test_changing_a_table_does_not_change_the_next():
    refimpl.dataset("diamond")["price"][:] = 0
    assert refimpl.dataset("Diamond")["price"][0] == 355


@pytest.mark.parametrize("name", ["diamonds", "", "../CREDITS", None])
def test_an_unknown_name_lists_the_known(name):
    with pytest.raises(refimpl.InputError, match="choose from anscombe, diamond"):
        refimpl.dataset(name)
    with pytest.raises(refimpl.InputError, match="choose from norris"):
        nist.problem(name)


def test_nist_powers_are_exact_whatever_the_decimal_context():
    with localcontext(prec=3):
        decimals, doubles = nist.problem("filip", decimals=True), nist.problem("filip")
    powers = [[Fraction(x) ** k for k in range(1, 11)] for x in refimpl.dataset("filip", decimals=True)["x"]]
    assert decimals.x.tolist() == powers
    assert doubles.x.tolist() == [[float(power) for power in row] for row in powers]
