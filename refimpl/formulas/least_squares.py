"""The normal equations and what is read off them, with C = (XᵀX)⁻¹. Weights turn each Xᵀ into XᵀW."""

from refimpl.exact.number import Exact, Objects, sqrt
from refimpl.exact.rowwise import linear, quadratic
from refimpl.exact.sources import rationals
from refimpl.exact.system import Solution, System, unit
from refimpl.exact.table import Table


def normal_equations(xtx: System, xty: Objects) -> Solution:
    """β̂ = (XᵀX)⁻¹Xᵀy, where the gradient of RSS(β) vanishes."""
    return Solution(xtx, xty)


def fitted_values(x: Table, coefficients: Exact) -> Exact:
    """ŷ = Xβ̂; for new rows, the predictions."""
    return linear(x, coefficients)


def residuals(x_and_y: Table, coefficients: Exact) -> Exact:
    """e = y − Xβ̂, as the one product [X y] · (−β̂, 1). The coefficients come with a last 0, for y."""
    last = x_and_y.width - 1
    return linear(x_and_y, rationals(unit(last, x_and_y.width)) - coefficients)


def weighted_residuals(residuals: Exact, weights: Exact) -> Exact:
    """√w · e: the residuals on the scale where all errors have one variance."""
    return sqrt(weights) * residuals


def unscaled_mean_variance(x: Table, xtx: System) -> Exact:
    """x₀ᵀCx₀ for each row x₀; for the data's own rows, times their weights, the leverages."""
    return quadratic(x, xtx)


def scaled_variance(error_variance: Exact, unscaled: Exact) -> Exact:
    """Var β̂ = σ²C, and Var x₀ᵀβ̂ = σ² · x₀ᵀCx₀."""
    return error_variance * unscaled


def prediction_variance(error_variance: Exact, unscaled: Exact, weights: Exact) -> Exact:
    """σ² (1/w + x₀ᵀCx₀): a new observation's own variance, and that of its estimated mean."""
    return error_variance * (1 / weights + unscaled)
