"""What every source of data offers: column names, and the rows in one or more parts."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError
from refimpl.exact.columns import Column
from refimpl.tables.factors import Factor, Style, agreed_order

Values = NDArray[Any] | Factor  # an array holds numbers, with NaN, None or a mask where they are missing
Part = dict[str, Values]
NAMES_SHOWN = 12


class Table(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    @property
    def rows(self) -> int | None:
        """About how many there are, for a progress bar."""

    def parts(self, columns: Sequence[str], factors: Collection[str]) -> Iterator[Part]:
        """These columns, in at least one part. The formula vouches that the `factors` among them may hold labels."""


def loosely(name: str) -> str:
    """A name without what people type differently: letter case, and the characters that R's readers turn into dots."""
    return re.sub(r"\W", ".", unicodedata.normalize("NFKC", name).strip().casefold())


def find_column(name: str, names: Sequence[str]) -> str:
    """The column that `name` means: the one that is spelt so, or else the only one that is spelt nearly so."""
    matches = [column for column in names if column == name] or [c for c in names if loosely(c) == loosely(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{len(matches)} columns answer to the name {name!r}: rename all but one")
    by_loose_name = {loosely(column): column for column in names}
    if close := difflib.get_close_matches(loosely(name), by_loose_name, n=1):
        raise InputError(f"there is no column {name!r}: did you mean {by_loose_name[close[0]]!r}?")
    shown = ", ".join(repr(column[:40]) for column in names[:NAMES_SHOWN]) + (", …" if len(names) > NAMES_SHOWN else "")
    raise InputError(f"there is no column {name!r}: the table has {shown or 'no columns'}")


def row_count(part: Part) -> int:
    return len(next(iter(part.values()), ()))


def check_lengths(part: Part) -> None:
    for name, values in part.items():
        if len(values) != row_count(part):
            raise InputError(
                f"lengths differ: {name} has {len(values)} rows and {next(iter(part))} has {row_count(part)}"
            )


def rows_of(part: Part, rows: Any) -> Part:
    return {name: values[rows] for name, values in part.items()}


def joined(parts: Sequence[Part]) -> Part:
    """The parts one below the other."""
    return parts[0] if len(parts) == 1 else {name: _joined(name, [part[name] for part in parts]) for name in parts[0]}


def _joined(name: str, pieces: list[Values]) -> Values:
    factors = [piece for piece in pieces if isinstance(piece, Factor)]
    if not factors:
        arrays: list[Any] = pieces
        if len({array.dtype for array in arrays}) > 1:  # NumPy would round large integers to mix them with doubles
            arrays = [array.astype(object) for array in arrays]
        return (np.ma.concatenate if any(map(np.ma.isMaskedArray, arrays)) else np.concatenate)(arrays)
    style, listings = factors[0].style, {factor.labels for factor in factors}
    labels = agreed_order(name, listings, style) if style.listed else None
    if labels is None:
        labels = tuple(dict.fromkeys(label for factor in factors for label in factor.labels))
        style = replace(style, listed=False, numbered=style.numbered or style.listed)
    return Factor(np.concatenate([as_factor(piece, name).codes_among(labels) for piece in pieces]), labels, style)


def is_empty(values: Values | Column, name: str) -> bool:
    """Whether all values are missing."""
    missing = (values if isinstance(values, Factor) else Column.of(values, name)).missing
    return not len(values) or (missing is not None and bool(missing.all()))


def as_factor(values: Values | Column, name: str) -> Factor:
    """One part of a factor. If all of it is missing, nothing shows its type, and it may have been taken for numbers."""
    if isinstance(values, Factor):
        return values
    if not is_empty(values, name):
        raise InputError(f"{name} holds numbers in some parts of the table and labels in others")
    return Factor(np.full(len(values), -1), (), Style())
