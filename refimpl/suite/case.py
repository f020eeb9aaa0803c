"""One regression problem, as a subject receives it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError
from refimpl.suite.encoding import decode, encode

Tier = Literal["textbook", "practical", "degenerate", "extreme"]
TIERS: tuple[Tier, ...] = get_args(Tier)
GATING_TIERS: tuple[Tier, ...] = ("textbook", "practical")


@dataclass(frozen=True, eq=False, kw_only=True)
class Case:
    """Regress `y` (n,) on the columns of `x` (n, k), which hold no column of ones, and predict at `new_x` (m, k).

    `x`, `y` and `new_x` share one dtype. `weights` is None or (n,) float64; a new observation has weight 1.
    """

    x: NDArray[Any]
    y: NDArray[Any]
    new_x: NDArray[Any]
    intercept: bool = True
    level: float = 0.95
    weights: NDArray[np.float64] | None = None
    id: str = "own"
    tier: Tier = "practical"
    family: str = "own"
    sweep: tuple[str, float] | None = None  # what the family varies, such as "offset", and its value

    @property
    def n(self) -> int:
        """The rows as sent, with those of zero weight or with a missing value."""
        return int(self.x.shape[0])

    @property
    def k(self) -> int:
        """The predictors."""
        return int(self.x.shape[1])

    @property
    def p(self) -> int:
        """The coefficients."""
        return self.k + self.intercept

    @property
    def dtype(self) -> str:
        return str(self.x.dtype.name)

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Which rows have no missing value."""
        complete: NDArray[np.bool_] = ~(np.isnan(self.x).any(axis=1) | np.isnan(self.y))
        return complete

    @property
    def kept(self) -> int:
        """How many leading predictors the smaller model of the nested F test keeps, beside any intercept."""
        return self.k // 2

    @property
    def contrast(self) -> NDArray[np.float64]:
        """L (q, p) of the hypothesis L·β = `contrast_rhs`: a mix of the last two coefficients, and the one before."""
        rows = np.array([[1.0, 0.0, 0.0], [0.0, 1.0, -2.0]])[0 if self.p >= 3 else 1 :]
        return np.hstack([np.zeros((len(rows), self.p)), rows])[:, 3:]

    @property
    def contrast_rhs(self) -> NDArray[np.float64]:
        return np.array([1.0, 0.5] if self.p >= 3 else [0.5])

    def copy(self) -> Self:
        """The same case with arrays of its own, which a subject may write to."""
        weights = None if self.weights is None else self.weights.copy()
        return replace(self, x=self.x.copy(), y=self.y.copy(), new_x=self.new_x.copy(), weights=weights)

    def take(self, rows: NDArray[Any]) -> Self:
        """The case on these rows, given as a mask or as indices."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=weights)

    def select(self, predictors: NDArray[Any]) -> Self:
        """The case on these columns of `x`, given as a mask or as indices."""
        x, new_x = (np.ascontiguousarray(table[:, predictors]) for table in (self.x, self.new_x))
        return replace(self, x=x, new_x=new_x)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "tier": self.tier,
            "family": self.family,
            "dtype": self.dtype,
            "x": encode(self.x),
            "y": encode(self.y),
            "weights": None if self.weights is None else encode(self.weights),
            "intercept": self.intercept,
            "level": self.level,
            "new_x": encode(self.new_x),
            "kept": self.kept,
            "contrast": encode(self.contrast),
            "contrast_rhs": encode(self.contrast_rhs),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        try:
            x, y, new_x = (decode(data[name], data["dtype"]) for name in ("x", "y", "new_x"))
            weights = None if data["weights"] is None else decode(data["weights"])
            labels = {"id": str(data["id"]), "tier": data["tier"], "family": str(data["family"])}
            model = {"intercept": bool(data["intercept"]), "level": float(data["level"])}
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"not a case: {type(error).__name__}: {error}") from error
        if x.ndim != 2 or y.shape != x.shape[:1] or new_x.shape[1:] != x.shape[1:]:
            raise InputError(f"case {data['id']}: x {x.shape}, y {y.shape} and new_x {new_x.shape} do not fit together")
        if data["tier"] not in TIERS:
            raise InputError(f"case {data['id']}: the tier must be one of {', '.join(TIERS)}")
        fields: dict[str, Any] = labels | model
        return cls(x=x, y=y, new_x=new_x, weights=weights, **fields)
