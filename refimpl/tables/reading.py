"""The options that settle how a file is read."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from numbers import Real

from refimpl.errors import InputError

MAX_LINES_LEFT_OUT = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Each is a keyword of `lm` and an option of `refimpl fit`. What is None is worked out from the file."""

    decimals: bool = False  # take numbers as written, not as the nearest doubles
    decimal_mark: str | None = None
    thousands: str | None = None
    date_format: str | None = None  # in the codes of strptime
    missing: Collection[str] = ()  # further marks of a missing value
    factor: Collection[str] = ()  # columns that hold labels, whatever they look like
    delimiter: str | None = None  # " " stands for any run of spaces and tabs
    skip: int | None = None  # lines above the header
    footer: int | None = None  # lines below the data, blank ones aside
    sheet: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        for name in ("missing", "factor"):
            given = getattr(self, name)
            object.__setattr__(self, name, tuple(map(str, [given] if isinstance(given, str | Real) else given)))
        if self.decimal_mark not in (None, ".", ","):
            raise InputError(f"the decimal mark is a point or a comma, not {self.decimal_mark!r}")
        if self.thousands not in (None, ".", ",", " ", "'") or (self.thousands and self.thousands == self.decimal_mark):
            raise InputError("thousands are set off by a point, a comma, a space or ', and not by the decimal mark")
        if self.delimiter is not None and not (len(self.delimiter.encode()) == 1 and self.delimiter not in '"\r\n\0'):
            raise InputError(f"the delimiter is one ASCII character, not {self.delimiter!r}")
        if not all(0 <= (lines or 0) <= MAX_LINES_LEFT_OUT for lines in (self.skip, self.footer)):
            raise InputError(f"skip and footer count lines, from 0 to {MAX_LINES_LEFT_OUT:,}")

    def refuse_for_typed_columns(self) -> None:
        """An option for text must not seem to have been applied to a frame or to Parquet."""
        for option in fields(self):
            if option.name not in ("decimals", "factor") and getattr(self, option.name) not in (option.default, 0):
                raise InputError(f"the option {option.name} is for text files and workbooks, and this table is neither")
