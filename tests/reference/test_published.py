"""Numbers that others have printed or certified, to each of their digits."""

import json
from decimal import Context, Decimal
from pathlib import Path

import numpy as np
import pytest
import scipy.stats

import refimpl
from refimpl.datasets import nist

ROOT = Path(__file__).parents[2]
PRINTED = json.loads((ROOT / "fixtures/printed.json").read_text())
CERTIFIED = json.loads((ROOT / "fixtures/nist.json").read_text())
ONE_WAY = Path(scipy.stats.__file__).parent / "tests/data/nist_anova"
HEIGHTS = ROOT.parent / "shared/outside/heights.csv"


def assert_prints_as(values, texts):
    for value, text in zip(np.ravel(values).tolist(), np.ravel(texts).tolist(), strict=True):
        assert Decimal(value).quantize(Decimal(text)) == Decimal(text)


def fifteen_digits(values):
    return [Context(prec=15).create_decimal(value) for value in np.ravel(values).tolist()]


@pytest.mark.parametrize("decimals", [False, True])
@pytest.mark.parametrize("name", PRINTED["diamond"])
def test_diamond_as_r_printed_it(name, decimals):
    fit = refimpl.lm("price ~ carat", refimpl.dataset("diamond", decimals))
    intervals = {"intercept_interval": fit.confint()[0], "slope_interval_per_tenth": fit.confint()[1] / 10}
    assert_prints_as(intervals[name] if name in intervals else getattr(fit, name), PRINTED["diamond"][name])


@pytest.mark.skipif(not HEIGHTS.exists(), reason="PBImisc's heights are under the GPL, and not in this checkout")
@pytest.mark.parametrize("name", PRINTED["heights"])
def test_heights_as_r_printed_them(name):
    fit = refimpl.lm("Husband ~ Wife", HEIGHTS)
    assert fit.n == 96
    assert_prints_as(getattr(fit, name), PRINTED["heights"][name])


def test_all_209_certified_values_are_here():
    assert set(CERTIFIED) == set(nist.NAMES)
    assert sum(np.size(value) for values in CERTIFIED.values() for value in values.values()) == 209


@pytest.mark.parametrize("name", nist.NAMES)
def test_nist_least_squares(name):
    problem = nist.problem(name, decimals=True)
    fit = refimpl.ols(problem.x, problem.y, problem.intercept)
    # Through a double, 15 digits would be rounded twice.
    ours = {key: fit.digits(key, 40) for key in ("coef", "se", "sigma", "r2", "ess", "rss", "f")}
    ours |= {"df_model": fit.df_model, "df_resid": fit.df_resid}
    ours |= {"ms_model": Decimal(ours["ess"]) / fit.df_model, "ms_resid": Decimal(ours["rss"]) / fit.df_resid}
    assert {key: fifteen_digits(value) for key, value in ours.items()} == {
        key: fifteen_digits(value) for key, value in CERTIFIED[name].items()
    }


def test_filip_from_its_file():
    formula = "y ~ x + " + " + ".join(f"I(x^{power})" for power in range(2, 11))
    fit = refimpl.lm(formula, ROOT / "refimpl/datasets/data/filip.csv", decimals=True)
    for key in ("coef", "se", "sigma", "r2", "f"):
        assert fifteen_digits(fit.digits(key, 15)) == fifteen_digits(CERTIFIED["filip"][key])


@pytest.mark.skipif(not ONE_WAY.exists(), reason="this SciPy was installed without its test data")
@pytest.mark.parametrize("name", ["AtmWtAg", "SiRstv", *(f"SmLs0{i}" for i in range(1, 10))])
def test_nist_one_way_anova(name):
    lines = (ONE_WAY / f"{name}.dat").read_text().splitlines()
    between, within, r2, sigma = (
        next(line for line in lines[30:60] if line.strip().startswith(start)).split()[2:]
        for start in ("Between", "Within", "Certified R-Squared", "Standard Deviation")
    )
    groups, values = zip(*(line.split() for line in lines[60:] if line.strip()), strict=True)
    fit = refimpl.lm("y ~ factor(group)", {"group": list(map(int, groups)), "y": list(map(Decimal, values))})
    anova = fit.anova()
    rows = list(zip(map(str, anova.df), *(anova.digits(key, 15) for key in ("ss", "ms", "f")), strict=True))
    assert fifteen_digits([*rows[0], *rows[1][:3]]) == fifteen_digits(between + within)
    assert fifteen_digits([fit.digits("r2", 15), fit.digits("sigma", 15)]) == fifteen_digits(r2 + sigma)
