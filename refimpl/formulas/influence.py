"""What each row does to the fit, and variances that allow each row its own. Here e is the weighted residual."""

from refimpl.exact.number import Exact, sqrt, square
from refimpl.exact.rowwise import sandwich_diagonal
from refimpl.exact.system import System
from refimpl.exact.table import Table


def standardised_residuals(e: Exact, leverage: Exact, error_variance: Exact) -> Exact:
    """e / √(σ̂² (1 − h)), since Var eᵢ = σ² (1 − hᵢ)."""
    return e / sqrt(error_variance * (1 - leverage))


def error_variance_without_row(e: Exact, leverage: Exact, rss: Exact, df_resid: int) -> Exact:
    """σ̂²₍ᵢ₎ = (RSS − e² / (1 − h)) / (df − 1): the estimate if the row is left out."""
    return (rss - square(e) / (1 - leverage)) / (df_resid - 1)


def studentised_residuals(e: Exact, leverage: Exact, rss: Exact, df_resid: int) -> Exact:
    """The residuals, each standardised by the σ̂ of the other rows."""
    return standardised_residuals(e, leverage, error_variance_without_row(e, leverage, rss, df_resid))


def cooks_distance(standardised: Exact, leverage: Exact, rank: int) -> Exact:
    """r² · h / (p · (1 − h)), for standardised residuals r."""
    return square(standardised) * leverage / (rank * (1 - leverage))


def hc0(e: Exact) -> Exact:
    """e²: White's estimate of each row's error variance."""
    return square(e)


def hc1(e: Exact, n: int, df_resid: int) -> Exact:
    """e² · n / (n − p)."""
    return square(e) * n / df_resid


def hc2(e: Exact, leverage: Exact) -> Exact:
    """e² / (1 − h)."""
    return square(e) / (1 - leverage)


def hc3(e: Exact, leverage: Exact) -> Exact:
    """e² / (1 − h)²."""
    return square(e / (1 - leverage))


def robust_variances(x: Table, xtx: System, row_variances: Exact) -> Exact:
    """The diagonal of the sandwich C · Xᵀ diag(ω) X · C. With weights, ω is w times the row's variance."""
    return sandwich_diagonal(x, xtx, row_variances)
