"""Numbers as strict JSON, without loss: NaN and the infinities are the strings that most languages parse."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def encode(numbers: ArrayLike) -> Any:
    """A number or an array as JSON values: nested lists of numbers, "NaN", "Infinity" and "-Infinity"."""
    array = np.asarray(numbers)
    return array.tolist() if np.isfinite(array).all() else _spell(array.tolist())


def decode(values: Any, dtype: str = "float64") -> NDArray[Any]:
    """The inverse of `encode`. A null is NaN."""
    return np.array(values, dtype=dtype)


def _spell(value: Any) -> Any:
    if isinstance(value, list):
        return [_spell(item) for item in value]
    if math.isnan(value):
        return "NaN"
    return {math.inf: "Infinity", -math.inf: "-Infinity"}.get(value, value)
