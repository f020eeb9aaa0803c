"""How large a relative error some unstable ways of computing leave, to first order. For diagnosis only."""

import numpy as np

from refimpl.judge.comparable import design
from refimpl.judge.tolerance import Reference

_EPSILON = float(np.finfo(float).eps)
_FROM_RSS = ("rss", "sigma", "sigma_ml", "se", "vcov", "t", "f")


class Sums:
    """The sizes of a problem's sums of squares, taken about 0 or, if `centred`, about the means."""

    def __init__(self, reference: Reference, centred: bool) -> None:
        self._reference, self._fit, case = reference, reference.fit, reference.case
        weights = (np.ones(case.n) if case.weights is None else case.weights)[case.complete]
        self._weights = weights
        table = np.column_stack([design(case), case.y[case.complete]])
        about_means = np.sqrt(weights @ (table - weights @ table / weights.sum()) ** 2)
        norms = about_means if centred and case.intercept else np.sqrt(weights @ table**2)
        self._columns, self._y = norms[:-1], norms[-1]
        self._cancellation = (norms / about_means)[int(case.intercept) :] ** 2
        self._terms = self._y + self._columns @ np.abs(self._fit.coef)
        factor = np.linalg.inv(np.linalg.qr(table[:, :-1] * np.sqrt(weights)[:, None], mode="r"))
        self._inverse = factor @ factor.T
        self._reach = np.abs(self._inverse) @ self._columns

    def from_cross_products(self, quantity: str, index: tuple[int, ...]) -> float | None:
        """With each entry of XᵀX and Xᵀy off by ε times the norms of its two columns."""
        reach = self._reach
        if quantity == "coef":
            return float(_EPSILON * reach[index[0]] * self._terms / abs(self._fit.coef[index[0]]))
        if quantity in ("se", "t", "vcov"):
            row, column = index[0], index[-1]
            return float(_EPSILON * reach[row] * reach[column] / abs(self._inverse[row, column]))
        return None

    def from_inverse(self, quantity: str, index: tuple[int, ...]) -> float | None:
        """With b = C · Xᵀy, where each column of C solves slightly different equations, so that no errors cancel."""
        if quantity != "coef":
            return None
        reach = self._reach
        return float(_EPSILON * reach[index[0]] * (reach @ self._columns) * self._y / abs(self._fit.coef[index[0]]))

    def from_total(self, quantity: str, _: tuple[int, ...]) -> float | None:
        """With Σ(y − ȳ)² taken as Σy² − n·ȳ², and likewise for x and for their products."""
        if quantity in ("cor", "pca_slope"):
            return float(_EPSILON * self._cancellation.max())
        if quantity == "cov":
            return float(_EPSILON * np.sqrt(self._cancellation.prod()) / abs(self._fit.cor))
        if quantity in ("r2", "adj_r2", "f"):
            return float(_EPSILON * self._cancellation[-1] / np.float64(self._fit.r2))
        return None

    def from_subtraction(self, quantity: str, _: tuple[int, ...]) -> float | None:
        """With RSS taken as the difference of two larger sums of squares."""
        return float(_EPSILON * self._y * self._terms / self._fit.rss) if quantity in _FROM_RSS else None

    def from_quadratic_form(self, quantity: str, index: tuple[int, ...]) -> float | None:
        """With xᵀCx summed term by term from the entries of C = (XᵀX)⁻¹."""
        if quantity not in ("leverage", "mean_interval", "prediction_interval"):
            return None
        case, exact = self._reference.case, self._reference.expect(quantity).exact
        row = (
            design(case)[index[0]] if quantity == "leverage" else np.append([1] * case.intercept, case.new_x[index[0]])
        )
        error = _EPSILON * np.abs(row) @ np.abs(self._inverse) @ np.abs(row)
        if quantity == "leverage":
            return float(error * self._weights[index[0]] / exact[index])
        t_sigma = np.ptp(self._reference.expect("confint").exact[-1]) / 2 / np.sqrt(self._inverse[-1, -1])
        return float(t_sigma**2 * error / np.ptp(exact[index[0]]) / abs(exact[index]))
