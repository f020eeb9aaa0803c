"""What the summary does beyond R's. test_layout_against_r.py and the recorded models hold the rest."""

import re
from decimal import Context, Decimal
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import refimpl
from refimpl.model.summary import anova_table
from tests.reference import hostile

CARAT, PRICE = refimpl.dataset("diamond").values()


def test_it_shows_as_itself_at_the_prompt():
    text = refimpl.ols(CARAT, PRICE).summary()
    assert isinstance(text, str)
    assert repr(text) == f"{text}"
    assert "Residual standard error: 31.84 on 46 degrees of freedom" in repr(text).splitlines()


def test_a_fit_without_rows_shows_no_residuals():
    whole, streamed = refimpl.ols(CARAT, PRICE), refimpl.totals(CARAT, PRICE).fit()
    assert streamed.summary() == re.sub(r"Residuals:\n.*\n.*\n\n", "", whole.summary()) != whole.summary()


def test_more_digits_are_true_digits():
    fit = refimpl.ols([1, 2, 3], [0, 0, 1])
    text = fit.summary(digits=30)
    assert "-0." + "6" * 29 + "7" in text
    assert f"error: {Context(prec=30).sqrt(Context(prec=60).divide(1, 6))} on 1" in text
    assert "p-value: 0." + "3" * 30 + "\n" in text  # t = √3 on one degree of freedom
    assert "0.1" + "6" * 28 + "7" in anova_table(fit.anova(), digits=30)


def test_more_digits_show_a_p_value_that_no_double_holds():
    x = np.arange(200.0)
    fit = refimpl.ols(x, x + 1e-9 * (x % 2))
    assert "p-value: < 2.2e-16" in fit.summary()
    assert 0 < Decimal(fit.summary(digits=8).split()[-1]) < Decimal("1e-2000")


@pytest.mark.parametrize("digits", [1, 4, 25])
def test_any_fit_prints(digits):
    for problem in map(hostile.problem, range(60)):
        fit = refimpl.ols(problem.x, problem.y, problem.intercept, problem.weights)
        assert f"on {fit.df_resid} degrees of freedom" in fit.summary(digits)
        assert "Residuals" in anova_table(fit.anova(), digits=digits)


def test_names_stay_text():
    name = '<img src=x onerror="alert(1)">&\n\x1b[2J'
    fit = refimpl.ols(pd.DataFrame({name: CARAT}), PRICE)
    assert "\x1b" not in fit.summary() + repr(fit.anova())
    page = ElementTree.fromstring(fit._repr_html_().replace("<br>", "<br/>"))
    assert page.find(".//img") is None
    cells = [cell.text for cell in page.findall(".//tbody/tr")[1]]
    assert cells == ['<img src=x onerror="alert(1)">&\\n\\x1b[2J', "3721.02", "81.79", "45.50", "<2e-16", "***"]
