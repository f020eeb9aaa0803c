"""Tables in memory: mappings, structured arrays, pandas, polars and Arrow. No integer passes through a double."""

import datetime
import numbers
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from refimpl.errors import InputError
from refimpl.exact.columns import Column
from refimpl.tables.expressions import number_label
from refimpl.tables.factors import Factor, Style
from refimpl.tables.table import Part, Values, check_lengths, find_column

LARGEST_SAFE_INTEGER = 2.0**53
TEXT = Style(vouched=False)


class Frame:
    rows = None

    def __init__(self, data: Any) -> None:
        self._data = data
        self._keys = {str(key): key for key in _keys(data)}
        self.names = [str(key) for key in _keys(data)]

    def parts(self, columns: Sequence[str], factors: Collection[str] = ()) -> Iterator[Part]:
        part = {name: values_of(self._data[self._keys[name]], name) for name in columns}
        check_lengths(part)
        yield part


def new_rows(new: Any, names: Sequence[str]) -> Part:
    """These columns of a frame; or of an array that has just these, in order."""
    if is_frame(new):
        frame = Frame(new)
        columns = {name: find_column(name, frame.names) for name in names or frame.names[:1]}
        part = next(frame.parts(list(columns.values())))
        return {name: part[column] for name, column in columns.items()}
    if len(names) <= 1 and np.ndim(new) == 1:
        return {names[0] if names else "": values_of(new, "the new data")}
    array = np.atleast_2d(new if isinstance(new, np.ndarray) else np.array(new, dtype=object))
    if array.ndim != 2 or (names and array.shape[1] != len(names)):
        raise InputError(f"new data must be a frame, a mapping or an array with the columns {', '.join(names)}")
    return {name: values_of(array[:, i], name) for i, name in enumerate(names)} or {"": np.zeros(len(array))}


def is_frame(data: Any) -> bool:
    structured = isinstance(data, np.ndarray) and data.dtype.names is not None
    return structured or isinstance(data, Mapping) or hasattr(data, "column_names") or _is_data_frame(data)


def _is_data_frame(data: Any) -> bool:
    return isinstance(data, pd.DataFrame) or (library_of(data) == "polars" and type(data).__name__ == "DataFrame")


def _keys(data: Any) -> list[Any]:
    if not is_frame(data):
        raise InputError(f"data must be a frame, a mapping of names to columns or a path, not {type(data).__name__}")
    if isinstance(data, np.ndarray):
        return list(data.dtype.names or ())
    return list(data.columns if _is_data_frame(data) else data if isinstance(data, Mapping) else data.column_names)


def library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def values_of(column: Any, name: str) -> Values:
    """One column of any library, as numbers or as a factor."""
    if isinstance(column, Factor):
        return column
    if isinstance(column, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return _from_pandas(column, name)
    if library_of(column) == "polars":
        return _from_polars(column, name)
    if library_of(column) == "pyarrow":
        return _from_arrow(column, name)
    # NumPy would round a list that mixes large integers with floats, and turn one that holds a word into text.
    return _from_numpy(column if isinstance(column, np.ndarray) else np.array(column, dtype=object, ndmin=1), name)


def _from_numpy(array: NDArray[Any], name: str) -> Values:
    if array.ndim != 1:
        raise InputError(f"{name} must be one column of values, but has the shape {array.shape}")
    kind, missing = array.dtype.kind, np.ma.getmaskarray(array)
    if kind == "b":
        return Factor.logical(np.ma.getdata(array), missing)
    if kind in "Mm":
        return _from_times(np.ma.getdata(array), missing)
    if kind in "OUST":
        cells = np.ma.getdata(array).astype(str if kind == "S" else object).astype(object, copy=False)
        cells[missing | pd.isna(cells)] = None
        return _from_objects(cells, name)
    return array


def _from_objects(cells: NDArray[Any], name: str) -> Values:
    types = set(map(type, cells)) - {type(None)}
    if types and types <= {bool, np.bool_}:
        return Factor.logical(cells.astype(bool), pd.isna(cells))
    if types <= {float, np.float64}:
        return cells.astype(float)
    if all(issubclass(kind, numbers.Number) for kind in types):
        return cells
    if all(issubclass(kind, datetime.date) for kind in types):
        return _from_numpy(cells.astype("M8[D]"), name) if types == {datetime.date} else _from_datetimes(cells, name)
    if odd := [kind for kind in types if not issubclass(kind, str | numbers.Number)]:
        raise InputError(f"{name} holds values of type {odd[0].__name__}, which are neither numbers nor labels")
    return _factorised(cells, TEXT)


def _from_datetimes(cells: NDArray[Any], name: str) -> Values:
    return _from_pandas(pd.to_datetime(cells, utc=True), name)


def _from_times(times: NDArray[Any], missing: NDArray[np.bool_]) -> Values:
    """As in R, a date counts days since 1970, and a time or a duration counts seconds."""
    missing = missing | np.isnat(times)
    is_date = times.dtype.kind == "M" and np.datetime_data(times.dtype)[0] in ("Y", "M", "W", "D")
    whole = times.astype(f"{times.dtype.kind}8[{'D' if is_date else 's'}]")
    if np.all((whole == times) | missing):
        return np.ma.masked_array(whole.astype(np.int64), missing)
    unit, step = np.datetime_data(times.dtype)
    tick = Fraction(step, int(np.timedelta64(1, "s") / np.timedelta64(1, unit)))  # type: ignore[call-overload]
    seconds: NDArray[Any] = times.astype(np.int64).astype(object)
    return np.ma.masked_array(seconds * np.array(tick), missing)


def _from_pandas(column: Any, name: str) -> Values:
    dtype, array = column.dtype, getattr(column, "array", column)
    if isinstance(dtype, pd.CategoricalDtype):
        return _factor(array.codes, dtype.categories, Style(listed=True, ordered=bool(dtype.ordered)))
    if isinstance(dtype, pd.ArrowDtype):
        return _from_arrow(array.__arrow_array__(), name)
    if isinstance(dtype, pd.StringDtype):
        return _factorised(array, TEXT)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return _from_numpy(np.asarray(array.tz_convert(None)), name)
    if isinstance(array, pd.arrays.IntegerArray | pd.arrays.FloatingArray | pd.arrays.BooleanArray):
        return _from_numpy(np.ma.masked_array(array.to_numpy(dtype.numpy_dtype, na_value=0), array.isna()), name)
    return _from_numpy(np.asarray(array), name)


def _from_polars(column: Any, name: str) -> Values:
    import polars as pl

    dtype = column.dtype
    if dtype in (pl.String, pl.Categorical):
        labels = column.cast(pl.String).unique().drop_nulls()
        codes = column.cast(pl.String).cast(pl.Enum(labels)).to_physical().cast(pl.Int32).fill_null(-1)
        return _factor(codes.to_numpy(), labels, Style(vouched=dtype == pl.Categorical))
    if dtype == pl.Enum:
        return _factor(
            column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy(), dtype.categories, Style(listed=True)
        )
    if "128" in str(dtype) or dtype.is_decimal() or dtype.is_nested():
        return values_of(column.to_list(), name)
    if dtype.is_integer() and column.null_count():
        return np.ma.masked_array(column.fill_null(0).to_numpy(), column.is_null().to_numpy())
    return _from_numpy(column.to_numpy(), name)


def _from_arrow(column: Any, name: str) -> Values:
    import pyarrow as pa

    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_dictionary(array.type):
        return _from_dictionary(array, Style(listed=True, ordered=array.type.ordered))
    if pa.types.is_string(array.type) or pa.types.is_large_string(array.type):
        return _from_dictionary(array.dictionary_encode(), TEXT)
    if pa.types.is_integer(array.type) and array.null_count:
        return np.ma.masked_array(array.fill_null(0).to_numpy(), array.is_null().to_numpy(zero_copy_only=False))
    return _from_numpy(array.to_numpy(zero_copy_only=False), name)


def _from_dictionary(array: Any, style: Style) -> Factor:
    return _factor(array.indices.cast("int32").fill_null(-1).to_numpy(), array.dictionary.to_pylist(), style)


def _factorised(values: Any, style: Style) -> Factor:
    codes, distinct = pd.factorize(values)
    return _factor(codes, distinct, style)


def _factor(codes: NDArray[Any], categories: Any, style: Style) -> Factor:
    return Factor.merging(codes, map(label_of, categories), style)


def factor_of_numbers(column: Column) -> Factor:
    """Whole numbers keep all their digits. Others are told apart by 15, as in R."""
    values: Any = column.floats()
    if np.isinf(values).any():
        raise InputError(f"{column.name} holds an infinite value")
    if len(large := np.flatnonzero(abs(values) >= LARGEST_SAFE_INTEGER)):
        values = values.astype(object)
        values[large] = [int(value.floor()) for value in column[large].rationals()]
    return _factorised(values, Style(numbered=True))


def label_of(value: Any) -> str | None:
    """The name that R gives a level."""
    if value is None or isinstance(value, str):
        return value and str(value)
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, int | float | Fraction | Decimal | np.integer | np.floating):
        return None if value != value else number_label(int(value) if value == int(value) else float(value))
    return str(value)
