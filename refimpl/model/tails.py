"""The t and F distributions on plain numbers, correctly rounded. A probability is the decimal that was typed."""

from typing import Any

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.columns import rational
from refimpl.exact.number import Exact
from refimpl.exact.rounding import nearest, sign
from refimpl.exact.sources import INFINITY, NAN, constant
from refimpl.formulas import distributions
from refimpl.model.arguments import as_typed

MAX_DF = 10**10
MIN_DF = fmpq(1, 100)


def t_tail(t: float, df: float) -> float:
    """P(T > t)."""
    return float(nearest(distributions.t_tail(_statistic(t, "t"), _df(df))))


def t_quantile(probability: float, df: float) -> float:
    """The t for which P(T ≤ t) is the probability."""
    return float(nearest(distributions.t_quantile(_probability(probability), _df(df))))


def f_tail(f: float, df_top: float, df_bottom: float) -> float:
    """P(F > f)."""
    statistic = _statistic(f, "f")
    tail = distributions.f_tail(constant(0) if sign(statistic) < 0 else statistic, _df(df_top), _df(df_bottom))
    return float(nearest(tail))


def f_quantile(probability: float, df_top: float, df_bottom: float) -> float:
    """The f for which P(F ≤ f) is the probability."""
    return float(nearest(distributions.f_quantile(_probability(probability), _df(df_top), _df(df_bottom))))


def _statistic(value: Any, name: str) -> Exact:
    if isinstance(value, float | np.floating) and not np.isfinite(value):
        return NAN if np.isnan(value) else INFINITY * (1 if value > 0 else -1)
    return constant(rational(value, name))


def _probability(value: Any) -> fmpq:
    probability = as_typed(value, "the probability")
    if not 0 <= probability <= 1:
        raise InputError(f"a probability must lie between 0 and 1, and {value} does not")
    return probability


def _df(value: Any) -> fmpq:
    df = rational(value, "the degrees of freedom")
    if not MIN_DF <= df <= MAX_DF:
        raise InputError(f"the degrees of freedom must lie between 0.01 and {MAX_DF:.0e}, and {value} does not")
    return df
