"""From what callers pass to exact numbers and columns."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from flint import fmpq

from refimpl.errors import InputError
from refimpl.exact.columns import Column, as_array, rational
from refimpl.exact.number import Objects
from refimpl.model.layout import check_size


def as_typed(value: Any, name: str) -> fmpq:
    """A float as the decimal that was typed: 0.95 is 19/20."""
    typed = isinstance(value, float | np.floating) and np.isfinite(value)
    return rational(Decimal(str(value)) if typed else value, name)


def confidence_level(value: Any) -> fmpq:
    level = as_typed(value, "level")
    if not 0 < level < 1:
        raise InputError(f"level must lie strictly between 0 and 1, like 0.95, and {value} does not")
    return level


def exact_array(values: Any, shape: tuple[int, ...], name: str) -> Objects:
    """The values as fractions, broadcast to a shape."""
    array = as_array(values, name)
    try:
        flat = np.broadcast_to(array, shape).ravel().tolist()
    except ValueError:
        raise InputError(f"{name} must have shape {shape}, not {array.shape}") from None
    return np.fromiter((rational(value, name) for value in flat), object).reshape(shape)


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns")


def predictor_columns(x: Any, name: str = "x", labels: Sequence[str] | None = None) -> list[Column]:
    """The columns of a vector, a matrix or a data frame; of a frame, those with these labels if they are given."""
    if is_frame(x):
        named = [(str(label), values) for label, values in _frame_columns(x)]
        if labels is not None and [label for label, _ in named] != list(labels):
            by_label = dict(named)
            if absent := [label for label in labels if label not in by_label]:
                raise InputError(f"{name} has no column {absent[0]!r}")
            named = [(label, by_label[label]) for label in labels]
        check_size(len(named))
        return [Column.of(values, label) for label, values in named]
    array = as_array(x, name)
    if array.ndim == 1:
        return [Column.of(array, name)]
    if array.ndim != 2:
        found = f"an array of shape {array.shape}" if array.ndim else f"a {type(x).__name__}"
        raise InputError(f"{name} must have a row for each observation, as a vector or a matrix does, and is {found}")
    check_size(array.shape[1])
    return [Column.of(array[:, index], f"{name}{index + 1}") for index in range(array.shape[1])]


def single_column(values: Any, name: str) -> Column:
    """A vector, which may also come as a matrix or a data frame of one column."""
    columns = predictor_columns(values, name)
    if len(columns) != 1:
        raise InputError(f"{name} must be one column of numbers, and has {len(columns)}")
    return Column(columns[0].parts, name)


def _frame_columns(frame: Any) -> list[tuple[Any, Any]]:
    """One by one, since a frame that is turned into one array rounds its large integers."""
    if hasattr(frame, "items"):  # pandas
        return list(frame.items())
    return [(label, frame[label]) for label in getattr(frame, "column_names", frame.columns)]
