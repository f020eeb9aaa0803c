"""The models that NIST certifies on its 11 linear least squares sets."""

from dataclasses import dataclass
from decimal import MAX_PREC, Context
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refimpl.datasets import dataset
from refimpl.errors import InputError

# Each predictor enters with its powers up to this one.
_DEGREES = {
    "norris": 1,
    "pontius": 2,
    "noint1": 1,
    "noint2": 1,
    "filip": 10,
    "longley": 1,
    "wampler1": 5,
    "wampler2": 5,
    "wampler3": 5,
    "wampler4": 5,
    "wampler5": 5,
}
NAMES = tuple(_DEGREES)


@dataclass(frozen=True, eq=False)
class Problem:
    """The arguments of `ols`: x is (n, k), without a column of ones."""

    x: NDArray[Any]
    y: NDArray[Any]
    intercept: bool


def problem(name: str, decimals: bool = False) -> Problem:
    """A NIST set as exact decimals, or with each of those rounded once, which no platform's `pow` can change."""
    if name not in NAMES:
        raise InputError(f"there is no NIST set {name!r}: choose from {', '.join(NAMES)}")
    table = dataset(name, decimals=True)
    y = table.pop("y")
    power = np.frompyfunc(Context(prec=MAX_PREC).power, 2, 1)
    x = np.column_stack([power(column, k + 1) for column in table.values() for k in range(_DEGREES[name])])
    dtype = object if decimals else float
    return Problem(x.astype(dtype), y.astype(dtype), intercept=not name.startswith("noint"))
