"""Test statistics and intervals."""

from flint import fmpq

from refimpl.exact.number import Exact, Objects, Operand
from refimpl.exact.sources import NAN
from refimpl.exact.system import System
from refimpl.formulas.distributions import t_quantile
from refimpl.formulas.variation import mean_square


def t_statistic(estimate: Exact, null: Operand, standard_error: Exact) -> Exact:
    """t = (β̂ − β) / se, for the hypothesis that the coefficient is β."""
    return (estimate - null) / standard_error


def f_statistic(extra_ss: Exact, extra_df: int, error_variance: Exact) -> Exact:
    """F = (SS / df) / σ̂², for the sum of squares that df more coefficients explain."""
    return mean_square(extra_ss, extra_df) / error_variance


def hypothesis_sum_of_squares(xtx: System, constraints: Objects, departures: Exact) -> Exact:
    """dᵀ(LCLᵀ)⁻¹d with d = Lβ̂ − r: how much RSS grows if β must satisfy Lβ = r."""
    return xtx.distance(constraints, departures)


def critical_value(level: fmpq, df: int) -> Exact:
    """t₁₋α/₂, with α = 1 − level."""
    return t_quantile((1 + level) / 2, df) if df else NAN


def interval(centre: Exact, standard_error: Exact, critical_value: Exact) -> tuple[Exact, Exact]:
    """centre ± t₁₋α/₂ · se: for a coefficient, for a mean and for a new observation alike."""
    margin = critical_value * standard_error
    return centre - margin, centre + margin
