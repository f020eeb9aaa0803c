"""Passes over a table that comes in parts: each part gives a summary, and the summaries add up in any order."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from typing import Any, Protocol, TypeVar
from uuid import uuid4

import numpy as np
from tqdm import tqdm

from refimpl.errors import InputError
from refimpl.tables.frames import Frame
from refimpl.tables.table import Part, find_column, row_count

T = TypeVar("T")

FAN_IN = 8  # summaries that one of Dask's tasks adds


class Passes(Protocol):
    @property
    def repeatable(self) -> bool: ...

    def total(self, summarise: Callable[[Part], T], purpose: str) -> T:
        """The sum of the summaries of all parts."""


def added(left: Any, right: Any) -> Any:
    """Summaries add with `+`, and dictionaries of them key by key."""
    if isinstance(left, dict):
        return left | right | {key: added(left[key], right[key]) for key in left.keys() & right.keys()}
    return left + right


def part_of(frame: Any, columns: Sequence[str]) -> Part:
    table = Frame(frame)
    spelt = [find_column(name, table.names) for name in columns]
    return dict(zip(columns, next(table.parts(spelt)).values(), strict=True))


class LocalPasses:
    """Parts that are read here, one at a time."""

    def __init__(
        self, read: Callable[[], Iterable[Part]], rows: int | None, *, repeatable: bool, progress: bool
    ) -> None:
        self._read, self._rows, self._progress = read, rows, progress
        self.repeatable = repeatable
        self._checksum: int | None = None  # of the first pass

    def total(self, summarise: Callable[[Part], T], purpose: str) -> T:
        if self._checksum is not None and not self.repeatable:
            raise InputError(
                "factors, poly(), scale(), mean(), sd() and residuals need the chunks more than once:"
                " give a list of them, or a function that returns them afresh"
            )
        hidden = None if self._progress else True  # tqdm's None hides the bar unless it would go to a terminal
        with tqdm(desc=purpose, total=self._rows, unit=" rows", unit_scale=True, leave=False, disable=hidden) as bar:
            total: T = reduce(added, self._summaries(summarise, bar))
        return total

    def _summaries(self, summarise: Callable[[Part], T], bar: Any) -> Iterator[T]:
        rows = checksum = 0
        for part in self._read():
            yield _summary(summarise, part)
            rows += row_count(part)
            checksum += _checksum(part)
            bar.update(row_count(part))
        if self._checksum is not None and (rows, checksum % 2**64) != (self._rows, self._checksum):
            raise InputError("the table changed between passes")
        self._rows, self._checksum = rows, checksum % 2**64


class DaskPasses:
    """A Dask frame's partitions, summarised and added on its own scheduler, which redoes what a lost worker held."""

    repeatable = True

    def __init__(self, frame: Any, columns: Sequence[str]) -> None:
        self._frame = frame[[key for key in frame.columns if str(key) in columns]]
        self._columns = columns

    def total(self, summarise: Callable[[Part], T], purpose: str) -> T:
        from dask.delayed import delayed

        job = delayed(partial(_summarise_partition, summarise, self._columns), name=f"refimpl-{uuid4().hex}")
        tasks = [delayed(operator.call)(job, partition) for partition in self._frame.to_delayed()]
        while len(tasks) > 1:
            tasks = [delayed(_sum)(*tasks[start : start + FAN_IN]) for start in range(0, len(tasks), FAN_IN)]
        total: T = tasks[0].compute()
        return total


def _summary(summarise: Callable[[Part], T], part: Part) -> T:
    try:
        return summarise(part)
    except InputError as error:  # a row's number would count from the start of its part
        raise InputError(re.sub(r"in row \d+$", "in some row", str(error))) from None


def _checksum(part: Part) -> int:
    """Of its numbers, whatever their order and however they are split."""
    arrays = (values for values in part.values() if isinstance(values, np.ndarray) and values.dtype.kind in "iuf")
    return sum(int(np.ma.filled(array.astype(float, copy=False), np.nan).view(np.uint64).sum()) for array in arrays)


def _summarise_partition(summarise: Callable[[Part], T], columns: Sequence[str], partition: Any) -> T:
    return _summary(summarise, part_of(partition, columns))


def _sum(*summaries: Any) -> Any:
    return reduce(added, summaries)
