"""The residual of a given rank, found by passes over the rows in memory that does not grow with their number.

Doubles sort as their bit patterns do. Each pass counts the residuals in a window by the next bits of that pattern, and
the window narrows to the bin that holds the rank, until its distinct rows are few enough to keep and sort exactly.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError
from refimpl.exact.number import Exact, Floats, Indices
from refimpl.model.fit import Fit
from refimpl.model.observed import Observed
from refimpl.tables.design import Design
from refimpl.tables.passes import Passes, added
from refimpl.tables.table import Part, joined, rows_of

BITS_A_PASS = 21
CELLS_KEPT = 1 << 21  # for each window
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Window:
    """The residuals whose keys begin with `prefix`, followed by `free` more bits."""

    prefix: int = 0
    free: int = 64

    def holds(self, keys: NDArray[np.uint64]) -> Indices:
        first = self.prefix << self.free
        return np.flatnonzero((keys >= first) & (keys <= first + (1 << self.free) - 1))

    @property
    def free_in_a_bin(self) -> int:
        return max(0, self.free - BITS_A_PASS)


@dataclass(frozen=True)
class Haul:
    """What a window holds: counts by bin and, while there is room, its distinct rows and how often each occurs."""

    bins: NDArray[np.integer[Any]]
    counts: Counts
    rows: list[tuple[Part, Counts]] | None
    room: float

    def __add__(self, other: Self) -> Self:
        bins, places = np.unique(np.concatenate([self.bins, other.bins]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, other.counts])).astype(np.int64)
        rows = None if self.rows is None or other.rows is None else self.rows + other.rows
        fits = rows is not None and sum(len(repeats) for _, repeats in rows) <= self.room
        return type(self)(bins, counts, rows if fits else None, self.room)

    def bin_of(self, rank: int) -> tuple[int, int]:
        """The bin that holds a rank, and the rank within it."""
        ends = self.counts.cumsum()
        if (place := int(np.searchsorted(ends, rank, side="right"))) == len(ends):
            raise InputError("the table changed between passes")
        return int(self.bins[place]), rank - int(ends[place] - self.counts[place])


def _residuals(whole: Fit, design: Design, part: Part) -> Observed:
    """Those of some rows, about the fit to the whole table."""
    return Observed(whole.estimates, design.sample(design.model.variables(part)))


def ranked_residuals(whole: Fit, design: Design, passes: Passes, ranks: Iterable[int]) -> dict[int, Exact]:
    sought, found = {rank: (Window(), rank) for rank in ranks}, {}
    while sought:
        windows = {window for window, _ in sought.values()}
        hauls = passes.total(partial(_hauls, whole, design, windows), "residuals")
        for rank, (window, within) in list(sought.items()):
            prefix, within_bin = hauls[window].bin_of(within)
            if (rows := hauls[window].rows) is None:
                sought[rank] = Window(prefix, window.free_in_a_bin), within_bin
            else:
                parts, repeats = zip(*rows, strict=True)
                found[rank] = _residuals(whole, design, joined(parts)).ranking(np.concatenate(repeats))(within)
                del sought[rank]
    return found


def _hauls(whole: Fit, design: Design, windows: set[Window], part: Part) -> dict[Window, Haul]:
    hauls: dict[Window, Haul] = {}
    for piece in design.pieces(part):
        residuals = _residuals(whole, design, piece)
        hauls = added(hauls, dict(_hauls_of_piece(residuals, piece, windows)))
    return hauls


def _hauls_of_piece(residuals: Observed, piece: Part, windows: set[Window]) -> Iterator[tuple[Window, Haul]]:
    ranking = residuals.ranking()
    keys = _keys(ranking.rounded)
    for window in windows:
        inside = window.holds(keys)
        bins, counts = np.unique(keys[inside] >> window.free_in_a_bin, return_counts=True)
        room = CELLS_KEPT // residuals.sample.table.width if window.free else np.inf
        rows: Any = None
        if window != Window() or residuals.estimates.totals.rows <= room:
            kept, repeats = ranking.distinct(inside)
            rows = [(rows_of(piece, residuals.sample.row_numbers()[kept] - 1), repeats)] if len(kept) else []
        yield window, Haul(bins, counts, rows, room)


def _keys(values: Floats) -> NDArray[np.uint64]:
    """Integers in the order of the doubles."""
    bits = (values + 0.0).view(np.int64)
    keys: NDArray[np.uint64] = (bits ^ (bits >> 63 | np.int64(-1 << 63))).view(np.uint64)
    return keys
