"""Exact quantities seen as doubles: each is rounded once, when it is first read."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from refimpl.errors import InputError
from refimpl.exact.number import Exact
from refimpl.exact.rounding import nearest, significant_digits

T = TypeVar("T")
# A sequence of numbers stands for a vector, and a sequence of vectors for the columns of a matrix.
Value: TypeAlias = Exact | Sequence[Exact]

MAX_DIGITS = 100_000


def arranged(value: Value, evaluate: Callable[[Exact], Any]) -> Any:
    """The result of `evaluate` on a number or vector, or its results on several of them side by side."""
    if isinstance(value, Exact):
        return evaluate(value)
    return np.stack([evaluate(part) for part in value], axis=-1) if value else np.empty((0, 0))


def rounded(value: Value) -> Any:
    return arranged(value, nearest)


class Rounded(Generic[T]):
    """An attribute that rounds the exact quantity at a dotted path. After a final dot comes its own name."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.exact: Callable[[Any], Value] = attrgetter(self.path + name if self.path.endswith(".") else self.path)

    def __get__(self, view: Any, owner: type | None = None) -> T:
        if view is None:
            return self  # type: ignore[return-value]
        value: T = rounded(self.exact(view))
        if isinstance(value, np.ndarray):
            value.setflags(write=False)  # it is kept, so a change would alter the fit
        view.__dict__[self.name] = value
        return value


class View:
    """Something with `Rounded` attributes."""

    @classmethod
    def quantities(cls) -> list[str]:
        """The names that `digits` and `exact` take."""
        return [name for owner in cls.__mro__ for name, held in vars(owner).items() if isinstance(held, Rounded)]

    def exact(self, name: str) -> Value:
        """A quantity before it is rounded."""
        attribute = getattr(type(self), name, None) if isinstance(name, str) else None
        if not isinstance(attribute, Rounded):
            raise InputError(f"there is no quantity {name!r}; there are {', '.join(self.quantities())}")
        return attribute.exact(self)

    def digits(self, name: str, count: int) -> Any:
        """A quantity to `count` significant digits, correctly rounded: a string, or lists of them in its shape."""
        return in_digits(self.exact(name), count)


def in_digits(value: Value, count: int) -> Any:
    if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_DIGITS:
        raise InputError(f"the number of digits must be a whole number from 1 to {MAX_DIGITS:,}, not {count!r}")
    return arranged(value, lambda part: np.array(significant_digits(part, int(count)), object)).tolist()
