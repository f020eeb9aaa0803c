"""Factors: labelled codes within one part of a table, and the levels that all parts agree on."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from refimpl.errors import InputError
from refimpl.model.layout import MAX_COEFFICIENTS

NUMBER = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
NUMBER_LIKE = re.compile(
    rf"""{NUMBER}
    | (?:[^\w\s]{{1,3}}[ ]? | [A-Z]{{3}}[ ])? \d[\d.,'’\s]* (?:[^\w+]{{1,2}} | [^\W\d]{{1,3}})?  # money, shares, units
    | [+-]?[\d.]+[dD][+-]\d+  # Fortran's
    | \d+(?:[-/.]\w+){{2}}(?:[ T].*)? | \d+(?::\d\d)+  # dates and times""",
    re.VERBOSE,
)
MAX_NUMBERED_LEVELS = 12
PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # Unicode's collation, which R uses


@dataclass(frozen=True)
class Style:
    """How a factor's levels are to be ordered and coded."""

    listed: bool = False  # the labels stand in an order that their owner chose
    ordered: bool = False
    logical: bool = False
    numbered: bool = False  # labels that are all numbers sort by value
    vouched: bool = True  # the user has said that this is a factor; plain text might be a damaged column of numbers
    reference: str | None = None


@dataclass(frozen=True)
class Factor:
    codes: NDArray[np.integer[Any]]  # positions in `labels`, or -1 where missing
    labels: tuple[str, ...]
    style: Style

    @classmethod
    def logical(cls, truth: NDArray[np.bool_], missing: NDArray[np.bool_] | None = None) -> Self:
        codes = truth.astype(np.int8) if missing is None else np.where(missing, np.int8(-1), truth)
        return cls(codes, ("FALSE", "TRUE"), Style(listed=True, logical=True))

    @classmethod
    def merging(cls, codes: NDArray[np.integer[Any]], labels: Iterable[str | None], style: Style) -> Self:
        """From labels that may repeat, or be None for what is missing."""
        labels = list(labels)
        distinct = tuple(label for label in dict.fromkeys(labels) if label is not None)
        return cls(codes if len(distinct) == len(labels) else _recoded(codes, labels, distinct), distinct, style)

    @property
    def missing(self) -> NDArray[np.bool_] | None:
        return self.codes < 0 if self.codes.min(initial=0) < 0 else None

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, codes=self.codes[rows])

    def __len__(self) -> int:
        return len(self.codes)

    def codes_among(self, levels: tuple[str, ...]) -> NDArray[np.integer[Any]]:
        """Positions in `levels`, or -1 for a label that is not among them."""
        return _recoded(self.codes, self.labels, levels)

    def restyled(self, **changes: Any) -> Self:
        return replace(self, style=replace(self.style, **changes))


@dataclass(frozen=True)
class Census:
    """How often each label of a variable occurs. Censuses of parts add up to that of the whole."""

    name: str
    counts: Counter[str]
    listings: frozenset[tuple[str, ...]]
    styles: frozenset[Style]
    has_reference: bool  # be it only in incomplete rows

    @classmethod
    def of(cls, name: str, factor: Factor) -> Self:
        counts = np.bincount(factor.codes.astype(np.intp) + 1, minlength=len(factor.labels) + 1)[1:]
        used = Counter({factor.labels[code]: int(counts[code]) for code in np.flatnonzero(counts)})
        listings = frozenset([factor.labels] if factor.style.listed else [])
        return cls(name, used, listings, frozenset([factor.style]), factor.style.reference in factor.labels)

    def __add__(self, other: Self) -> Self:
        listings, styles = self.listings | other.listings, self.styles | other.styles
        has_reference = self.has_reference or other.has_reference
        return type(self)(self.name, self.counts + other.counts, listings, styles, has_reference)

    def __post_init__(self) -> None:
        if len(self.counts) > MAX_COEFFICIENTS:
            self._refuse_damaged_numbers()
            raise InputError(
                f"{self.name} is a factor of at least {len(self.counts):,} levels, such as {next(iter(self.counts))!r}:"
                f" the limit is {MAX_COEFFICIENTS:,} coefficients"
            )

    @property
    def style(self) -> Style:
        if len(self.styles) > 1:
            raise InputError(f"{self.name} is not of the same type in all parts of the table")
        return next(iter(self.styles))

    def levels(self) -> tuple[str, ...]:
        """In R's order, without those that no row uses. A logical variable always has both."""
        if self.style.logical:
            return ("FALSE", "TRUE")
        self._check()
        levels = [label for label in self._order() if label in self.counts]
        if self.style.reference is not None:
            if not self.has_reference:
                raise InputError(f"{self.name}: no row has the level {self.style.reference!r}")
            levels.sort(key=lambda label: label != self.style.reference)
        return tuple(levels)

    def _order(self) -> Iterable[str]:
        if self.listings and (agreed := agreed_order(self.name, self.listings, self.style)) is not None:
            return agreed
        if (self.style.numbered or self.listings) and all(re.fullmatch(NUMBER, label) for label in self.counts):
            return sorted(self.counts, key=lambda label: (float(label), len(label), label))
        return sorted(self.counts, key=collation_key)

    def _check(self) -> None:
        if len(self.counts) < 2:
            only = f"only the level {next(iter(self.counts))!r}" if self.counts else "no value"
            raise InputError(f"{self.name} has {only} in the complete rows: a factor needs two levels or more")
        if self.style.vouched:
            return
        self._refuse_damaged_numbers()
        if any(map(NUMBER_LIKE.fullmatch, self.counts)):
            levels = ", ".join(sorted(self.counts, key=collation_key)[:MAX_NUMBERED_LEVELS])
            warnings.warn(f"{self.name} is taken as a factor, though it holds numbers: {levels}", stacklevel=2)

    def _refuse_damaged_numbers(self) -> None:
        if not self.style.vouched and holds_numbers(self.counts):
            strays = sorted(label for label in self.counts if not re.fullmatch(NUMBER, label))
            cause = f"but {strays[0]!r} is not one" if strays else "but as text"
            raise InputError(f"{self.name} holds numbers, {cause}: convert the column, or write factor({self.name})")


def agreed_order(name: str, listings: Collection[tuple[str, ...]], style: Style) -> tuple[str, ...] | None:
    """The listing of levels that holds all the others, in their order, if there is one."""
    longest = max(listings, key=len)
    if all(listing == tuple(filter(set(listing).__contains__, longest)) for listing in listings):
        return longest
    if style.ordered:
        raise InputError(f"the parts of the table disagree on the order of the levels of {name}")
    return None


def holds_numbers(counts: Mapping[str, int]) -> bool:
    """Whether cells of text are numbers, perhaps with strays, rather than the labels of a factor.

    Labels may be numbers too: a few among many names, or a few whole ones that recur as the words do (pre, 20, 60).
    """
    numbers = {label: count for label, count in counts.items() if NUMBER_LIKE.fullmatch(label)}
    words = [count for label, count in counts.items() if label not in numbers]
    if not numbers or (len(numbers) < len(words) and 4 * sum(numbers.values()) < sum(words)):
        return False
    few_and_whole = len(numbers) <= MAX_NUMBERED_LEVELS and all(re.fullmatch(r"[\w ]+", label) for label in numbers)
    recurrence = sum(numbers.values()) / len(numbers)
    return not (few_and_whole and recurrence >= 2 and all(count >= max(2, recurrence / 2) for count in words))


def collation_key(label: str) -> tuple[Any, ...]:
    """As R sorts in an English locale: punctuation, digits, letters; then by accents; then small letters first."""
    letters = unicodedata.normalize("NFKD", label)
    bare = [char for char in letters.casefold() if not unicodedata.combining(char)]
    primary = [
        (char.isalnum(), PUNCTUATION_ORDER.index(char) if char in PUNCTUATION_ORDER else ord(char)) for char in bare
    ]
    return primary, letters.casefold(), letters.swapcase(), label


def _recoded(codes: NDArray[Any], labels: Iterable[str | None], levels: tuple[str, ...]) -> NDArray[np.int32]:
    positions: dict[str | None, int] = {level: position for position, level in enumerate(levels)}
    return np.array([*(positions.get(label, -1) for label in labels), -1], dtype=np.int32).take(codes)
