"""Lines through a cloud of points (x, y): the regression line, the reverse one and the PCA line."""

from refimpl.exact.number import Exact, Operand, sqrt, square
from refimpl.exact.rounding import sign


def slope_through_origin(sum_xy: Exact, sum_xx: Exact) -> Exact:
    """β̂ = Σxy / Σx²: the least-squares slope without an intercept."""
    return sum_xy / sum_xx


def slope(sxy: Exact, sxx: Exact) -> Exact:
    """β̂₁ = Sxy / Sxx: the slope through the origin, once x and y are centred."""
    return slope_through_origin(sxy, sxx)


def slope_from_covariance(cov: Exact, var_x: Exact) -> Exact:
    """β̂₁ = cov(x, y) / s²ₓ."""
    return cov / var_x


def slope_from_correlation(cor: Exact, sd_x: Exact, sd_y: Exact) -> Exact:
    """β̂₁ = cor(x, y) · s_y / sₓ."""
    return cor * sd_y / sd_x


def intercept(mean_y: Exact, slope: Exact, mean_x: Exact) -> Exact:
    """β̂₀ = ȳ − β̂₁x̄, for any line through the means: all three lines here are."""
    return mean_y - slope * mean_x


def slope_variance(error_variance: Exact, sxx: Exact) -> Exact:
    """Var β̂₁ = σ² / Sxx."""
    return error_variance / sxx


def intercept_variance(error_variance: Exact, n: Operand, mean_x: Exact, sxx: Exact) -> Exact:
    """Var β̂₀ = σ² (1/n + x̄² / Sxx): that of the line's height at 0."""
    return error_variance * line_leverage(mean_x, n, sxx)


def line_leverage(distance: Exact, n: Operand, sxx: Exact) -> Exact:
    """1/n + (x₀ − x̄)² / Sxx, at a distance x₀ − x̄ from the mean: what x₀ᵀCx₀ comes to for a line."""
    return (1 + n * square(distance) / sxx) / n


def reverse_slope(syy: Exact, sxy: Exact) -> Exact:
    """1/b = Syy / Sxy: the regression x = a + by, drawn with y upward. Its intercept is then −a/b."""
    return syy / sxy


def pca_slope(var_x: Exact, var_y: Exact, cov: Exact) -> Exact:
    """The slope of the covariance matrix's leading eigenvector, which has the least perpendicular distances.

    It is infinite for a vertical line, and NaN for equal eigenvalues, where every direction is as good.
    """
    gap = var_y - var_x
    spread = sqrt(square(gap) + 4 * square(cov))
    # The two forms are equal, but each is 0/0 where the other gives an axis.
    return (spread + gap) / (2 * cov) if sign(gap) > 0 else 2 * cov / (spread - gap)
