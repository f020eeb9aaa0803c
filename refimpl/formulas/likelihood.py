"""The normal likelihood at its maximum, and the criteria built on it."""

from refimpl.exact.number import Exact, Operand, log
from refimpl.exact.sources import PI, constant


def log_likelihood(error_variance_ml: Exact, n: int, sum_log_weights: Operand) -> Exact:
    """(Σ log w − n · (log(2π · RSS/n) + 1)) / 2."""
    return (sum_log_weights - n * (log(2 * PI * error_variance_ml) + 1)) / 2


def aic(log_likelihood: Exact, parameters: int) -> Exact:
    """2k − 2 log L. R counts σ among the k parameters."""
    return 2 * parameters - 2 * log_likelihood


def bic(log_likelihood: Exact, parameters: int, n: int) -> Exact:
    """k log n − 2 log L."""
    return parameters * log(constant(n)) - 2 * log_likelihood
