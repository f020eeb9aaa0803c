"""What the columns of a model mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from refimpl.errors import InputError
from refimpl.exact.columns import Column

MAX_COEFFICIENTS = 1000
INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class Layout:
    """The names of a model's parts, and how new data become its columns."""

    names: tuple[str, ...]
    """Of the coefficients, with the intercept's first if there is one."""
    terms: tuple[tuple[str, int], ...]
    """Each term's label and number of columns, leaving out the intercept."""
    intercept: bool
    response: str
    call: str
    encode: Callable[[Any], Sequence[Column]] = field(compare=False)
    """From new data to a column of ones, whether or not there is an intercept, and then the predictors."""


def check_size(coefficients: int) -> None:
    if coefficients > MAX_COEFFICIENTS:
        raise InputError(f"the model has {coefficients:,} coefficients, past the limit of {MAX_COEFFICIENTS:,}")
