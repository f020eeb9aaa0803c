"""Columns of exact numbers, held in doubles so that BLAS can work on them."""

from __future__ import annotations

import numbers
import operator
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.balls import each
from refimpl.exact.closed import ONE
from refimpl.exact.number import Exact, Floats, Mask, Objects
from refimpl.exact.parts import MANTISSA, Part, Ratio, of_integers, of_product, of_ratios, of_short_decimals
from refimpl.exact.rounding import nearest
from refimpl.exact.sources import doubles

MAX_DECIMAL_EXPONENT = 5000


@dataclass(frozen=True, slots=True)
class Column:
    """Σ scale · doubles over its parts, exactly. A missing value is NaN in some part.

    Doubles are not copied, so a column is as changeable as the array that it was made of.
    """

    parts: tuple[Part, ...]
    name: str

    @staticmethod
    def of(values: Any, name: str = "a column") -> Column:
        """Any sequence of floats, integers, fractions and decimals, each taken as exactly the number that it is."""
        if isinstance(values, Column):
            return Column(values.parts, name)
        array = as_array(values, name)
        if array.ndim != 1:
            raise InputError(f"{name} must be one column of numbers, not an array of shape {array.shape}")
        kind = array.dtype.kind
        if kind == "b":
            return Column(((ONE, array),), name)  # a byte a row, for the many dummies of a factor
        if (kind == "f" and array.itemsize == 8) or (kind in "iuf" and array.itemsize < 8):
            return Column(((ONE, array.astype(np.float64, copy=False)),), name)
        if kind in "iu":
            return Column(of_integers(array), name)
        if parts := of_short_decimals(array):
            return Column(parts, name)
        ratios = [ratio(value, name) for value in array.tolist()]
        present = np.array([pair is not None for pair in ratios], bool)
        parts = of_ratios([pair for pair in ratios if pair is not None], np.flatnonzero(present), len(array), name)
        return Column(parts, name)._missing_at(~present)

    def __len__(self) -> int:
        return len(self.parts[0][1])

    def __getitem__(self, rows: Any) -> Column:
        return Column(tuple((scale, values[rows]) for scale, values in self.parts), self.name)

    @property
    def missing(self) -> Mask | None:
        mask: Mask = reduce(operator.or_, (np.isnan(values) for _, values in self.parts))
        return mask if mask.any() else None

    def exact(self) -> Exact:
        vectors = ((scale, doubles(values.astype(np.float64, copy=False))) for scale, values in self.parts)
        return _sum_by_halves([vector * scale for scale, vector in vectors]).undefined_at(self.missing)

    def floats(self) -> Floats:
        """The nearest doubles."""
        (scale, values), *others = self.parts
        return values.astype(np.float64, copy=False) if scale == 1 and not others else nearest(self.exact())

    def signs(self) -> Floats:
        """−1, 0 or 1 for each value, even where it is too small for a double. None may be missing."""
        by_part = np.array([np.sign(values * _sign(scale)) for scale, values in self.parts])
        highest, lowest = by_part.max(axis=0), by_part.min(axis=0)
        signs: Floats = np.sign(highest + lowest)
        mixed = np.flatnonzero(highest - lowest == 2)
        if len(self.parts) == 2 and abs(self.parts[0][0]) == abs(self.parts[1][0]):  # a rounded sum keeps its sign
            (first_scale, first), (second_scale, second) = self[mixed].parts
            with np.errstate(over="ignore"):
                signs[mixed] = np.sign(first * _sign(first_scale) + second * _sign(second_scale))
        elif len(mixed):
            signs[mixed] = np.sign(self[mixed].floats())
            unsure = mixed[signs[mixed] == 0]
            signs[unsure] = [_sign(value) for value in self[unsure].rationals().tolist()]
        return signs

    def rationals(self) -> Objects:
        """The values as `fmpq`. None may be missing."""
        convert = each(lambda value: fmpq(*ratio(value, self.name) or ()))
        total: Objects = reduce(operator.add, (convert(values) * scale for scale, values in self.parts))
        return total

    def __neg__(self) -> Column:
        return self * -1

    def __add__(self, other: Any) -> Column:
        return Column(self.parts + self._coerce(other).parts, self.name)

    def __sub__(self, other: Any) -> Column:
        return self + -self._coerce(other)

    def __rsub__(self, other: Any) -> Column:
        return self._coerce(other) - self

    def __mul__(self, other: Any) -> Column:
        if not isinstance(other, Column):
            factor = rational(other, "a factor")
            return Column(tuple((scale * factor, values) for scale, values in self.parts), self.name)
        for flags, multiplied in ((self, other), (other, self)):
            (unit, first), *rest = flags.parts
            if first.dtype == bool and not rest and not any(np.isinf(values).any() for _, values in multiplied.parts):
                return Column(tuple((unit * scale, first * values) for scale, values in multiplied.parts), self.name)
        parts, left_out = of_product(self.parts, other.parts)
        if parts and not left_out.any():
            return Column(parts, self.name)
        missing = Column(self.parts + other.parts, self.name).missing
        rows = np.flatnonzero(left_out if missing is None else left_out & ~missing)
        ratios = [(int(it.p), int(it.q)) for it in (self[rows].rationals() * other[rows].rationals()).tolist()]
        if len(rows) or not parts:
            parts += of_ratios(ratios, rows, len(self), self.name)
        return Column(parts, self.name)._missing_at(missing)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Column:
        if (divisor := rational(other, "a divisor")) == 0:
            raise InputError(f"{self.name} is divided by zero")
        return self * (1 / divisor)

    def __pow__(self, power: int) -> Column:
        if power < 0:
            raise InputError(f"a negative power of {self.name} is not exact")
        if power <= 1:
            return self if power else self._coerce(1)
        half = self ** (power // 2)
        return half * half * self if power % 2 else half * half

    def _coerce(self, other: Any) -> Column:
        if isinstance(other, Column):
            return other
        return Column.of(ones(len(self)) * other, self.name)

    def _missing_at(self, rows: Mask | None) -> Column:
        if rows is not None:
            self.parts[0][1][rows] = np.nan
        return self


def ones(rows: int) -> Column:
    return Column(((ONE, np.ones(rows, bool)),), "the intercept")


def as_array(values: Any, name: str) -> Any:
    """The values as an array of numbers or of objects, with none of them rounded and masked ones missing."""
    if type(values) is np.ndarray:
        array = values
    elif isinstance(values, np.ndarray) and hasattr(values, "mask"):
        array = np.array(values.data, float if values.dtype.kind == "f" and values.itemsize <= 8 else object)
        array[np.ma.getmaskarray(values)] = np.nan
    else:
        array = _from_sequence(values, name)
    if array.dtype.kind not in "biufO":
        kind = {"c": "complex numbers", "M": "dates", "m": "durations"}.get(array.dtype.kind, "text")
        raise InputError(f"{name} must hold real numbers, not {kind}")
    return array


def _from_sequence(values: Any, name: str) -> Any:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    declared = str(getattr(values, "dtype", getattr(values, "type", ""))).lower()
    if array.dtype.kind != "f" or declared.startswith(("float", "double")):
        return array
    if "decimal" not in declared and not (abs(array) >= 2.0**MANTISSA).any():
        return array
    # NumPy may have rounded large integers, to fit them in with floats or with missing values.
    listed = next((getattr(values, method)() for method in ("to_pylist", "to_list") if hasattr(values, method)), values)
    return np.array(listed, object)


def ratio(value: Any, name: str) -> Ratio | None:
    """A number's numerator and denominator, or None for a missing value."""
    if isinstance(value, Decimal) and value and abs(value.adjusted()) > MAX_DECIMAL_EXPONENT:
        raise InputError(f"{name} holds {value:.3e}, past the limit of 1e±{MAX_DECIMAL_EXPONENT}")
    try:
        pair: Ratio = value.as_integer_ratio()
    except OverflowError:
        raise InputError(f"{name} holds an infinite value") from None
    except ValueError:
        return None
    except AttributeError:
        if isinstance(value, numbers.Rational | fmpq):
            return int(value.numerator), int(value.denominator)
        if isinstance(value, np.bool_):
            return int(value), 1
        if value is None or type(value).__name__ in ("NAType", "MaskedConstant"):
            return None
        raise InputError(f"{name} holds {value!r:.40}, which is not a real number") from None
    return pair


def rational(value: Any, name: str) -> fmpq:
    """One number, exactly."""
    if (pair := ratio(value, name)) is None:
        raise InputError(f"{name} must be a number, not {value}")
    return fmpq(*pair)


def _sum_by_halves(terms: list[Exact]) -> Exact:
    """A shallow expression, even of hundreds of terms."""
    half = len(terms) // 2
    return _sum_by_halves(terms[:half]) + _sum_by_halves(terms[half:]) if half else terms[0]


def _sign(value: fmpq) -> float:
    return float(value > 0) - float(value < 0)
