"""Means, variances, covariance, correlation and quantiles, from sums."""

from collections.abc import Callable

from flint import fmpq

from refimpl.exact.number import Exact, Operand, sqrt


def mean(total: Exact, n: Operand) -> Exact:
    """x̄ = Σx / n: the μ that minimises Σ(x − μ)². With weights, Σwx / Σw."""
    return total / n


def centred_sum(sum_xy: Exact, sum_x: Exact, sum_y: Exact, n: Operand) -> Exact:
    """Sxy = Σ(x − x̄)(y − ȳ) = Σxy − Σx · Σy / n. The one-pass form ruins floats, and is harmless here."""
    return sum_xy - sum_x * sum_y / n


def variance(sxx: Exact, n: int) -> Exact:
    """s² = Sxx / (n − 1)."""
    return covariance(sxx, n)


def standard_deviation(variance: Exact) -> Exact:
    """s = √s²; of an estimate's variance, its standard error."""
    return sqrt(variance)


def covariance(sxy: Exact, n: int) -> Exact:
    """cov(x, y) = Sxy / (n − 1)."""
    return sxy / (n - 1)


def correlation(cov: Exact, sd_x: Exact, sd_y: Exact) -> Exact:
    """cor(x, y) = cov(x, y) / (sₓ · s_y)."""
    return cov / (sd_x * sd_y)


def quantile(ranked: Callable[[int], Exact], n: int, probability: fmpq) -> Exact:
    """R's type 7: the sorted values, numbered from 0, read at (n − 1) · probability and joined by straight lines."""
    position = (n - 1) * probability
    below = int(position.floor())
    share = position - below
    return (1 - share) * ranked(below) + share * ranked(below + 1) if share else ranked(below)


def five_numbers(ranked: Callable[[int], Exact], n: int) -> list[Exact]:
    """The minimum, the three quartiles and the maximum."""
    return [quantile(ranked, n, fmpq(quarters, 4)) for quarters in range(5)]
