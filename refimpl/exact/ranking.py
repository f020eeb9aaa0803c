"""The entries of a vector, in order of size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from refimpl.exact.closed import ClosedForms, signed_square
from refimpl.exact.number import Exact, Floats, Indices
from refimpl.exact.rounding import nearest
from refimpl.exact.sources import entry


class Ranking:
    """Rounding keeps the order, so only entries that round alike are compared exactly.

    `identity(rows)` has a column for each row, and rows whose columns are equal are known to have the same entry.
    A row stands for as many entries as it has `repeats`.
    """

    def __init__(self, vector: Exact, identity: Callable[[Indices], Floats], repeats: Indices | None = None) -> None:
        self.rounded: Floats = nearest(vector)
        self._vector, self._identity, self._repeats = vector, identity, repeats
        self._ties: dict[float, tuple[Indices, Indices]] = {}

    def __call__(self, rank: int) -> Exact:
        """The entry that has `rank` smaller ones before it."""
        if self._repeats is None:
            value = np.partition(self.rounded, rank)[rank]
        else:
            order = np.argsort(self.rounded)
            value = self.rounded[order[np.searchsorted(self._repeats[order].cumsum(), rank, side="right")]]
        if value not in self._ties:
            self._ties[value] = self._in_order(value)
        rows, ends = self._ties[value]
        return entry(self._vector, int(rows[np.searchsorted(ends, rank, side="right")]))

    def distinct(self, rows: Indices) -> tuple[Indices, Indices]:
        """One of each set of like rows, and how many entries it stands for."""
        identity = np.ascontiguousarray(self._identity(rows).T)
        as_bytes = identity.view(f"V{identity.itemsize * identity.shape[1]}").ravel()
        _, first, sets = np.unique(as_bytes, return_index=True, return_inverse=True)
        return rows[first], np.bincount(sets, None if self._repeats is None else self._repeats[rows]).astype(np.intp)

    def _in_order(self, value: float) -> tuple[Indices, Indices]:
        """The distinct rows that round to this value, and how many entries there are up to and with each."""
        rows, counts = self.distinct(np.flatnonzero(self.rounded == value))
        order = sorted(range(len(rows)), key=lambda i: self._exactly(int(rows[i]))) if len(rows) > 1 else [0]
        below = self.rounded < value
        return rows[order], (below if self._repeats is None else self._repeats[below]).sum() + counts[order].cumsum()

    def _exactly(self, row: int) -> Any:
        value: Any = ClosedForms(row)(self._vector)
        return signed_square(value)
