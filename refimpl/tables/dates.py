"""Dates that are not spelt as ISO spells them. A spelling is taken only if no other fits as well."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import pandas as pd

from refimpl.errors import InputError

# No year has two digits, which would leave the century open.
_DAYS = (
    *(mark.join(order) for mark in "/.-" for order in (("%Y", "%m", "%d"), ("%d", "%m", "%Y"), ("%m", "%d", "%Y"))),
    *(mark.join(("%d", month, "%Y")) for mark in " -/" for month in ("%b", "%B")),
    *(f"{month} %d{comma} %Y" for month in ("%b", "%B") for comma in (",", "")),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")


def spellings(cells: Sequence[str]) -> list[str]:
    """Those that read the first cell and the most of the others. Of those that differ only in a month's name, one."""
    fitting = []
    for spelling in (day + time for day in _DAYS for time in _TIMES):
        with suppress(ValueError):
            datetime.strptime(cells[0], spelling)
            fitting.append(spelling)
    readings = {spelling: moments(cells, spelling) for spelling in fitting}
    most = max((reading.count() for reading in readings.values()), default=0)
    best = [spelling for spelling in fitting if readings[spelling].count() == most]
    return [spelling for spelling in best if "%B" not in spelling or spelling.replace("%B", "%b") not in best]


def moments(cells: Sequence[str | None], spelling: str) -> Any:
    """A pandas series, which is missing where a cell is spelt otherwise."""
    try:
        return pd.to_datetime(pd.Series(cells, dtype=object), format=spelling, errors="coerce", utc=True)
    except ValueError as error:
        raise InputError(f"{spelling!r} is no format of dates: {error}") from None


def has_time(spelling: str) -> bool:
    return any(code in spelling for code in ("%H", "%I", "%X", "%c"))
