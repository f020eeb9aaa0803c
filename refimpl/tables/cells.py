"""From cells of text to numbers, dates, truth values and labels. Arrow's parser rounds to the nearest double."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from refimpl.tables import dates
from refimpl.tables.factors import NUMBER, Factor, Style, holds_numbers
from refimpl.tables.frames import LARGEST_SAFE_INTEGER, values_of
from refimpl.tables.reading import Reading
from refimpl.tables.table import Values

MISSING = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N")
MISSING_NUMBER = ("na", "N.A.", "n.a.", "None", ".", "..", "...", "?", *("*" * count for count in range(1, 13)))
CELLS_SAMPLED = 2000
MAX_CELL_LENGTH = 1000  # of a number that is taken as written
GAPS = {".": "[.]", ",": ",", " ": "[ \u00a0\u202f\u2009]", "'": "['’]"}
ISO_DATE = r"\d{4}-\d\d-\d\d"
OTHER_DATE = r"(\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\2(\d{4}|\d\d?)|[A-Za-z]{3,9} \d\d?,? \d{4})([ T]\d.*)?"
GROUPED = r"[+−-]?[1-9]\d?\d?([.,'’\s])(\d\d\d?\1)*\d\d\d((?!\1)[.,]\d*)?"
NOT_A_DATE = "is not a date like the others"

Cells = Any  # an Arrow array of strings, which has no type stubs
Converter = Callable[[Cells, str], Values]


class CellError(Exception):
    """A cell that cannot be read. Whoever knows the file adds the line."""

    def __init__(self, column: str, cell: str, cause: str) -> None:
        super().__init__(column, cell, cause)
        self.column, self.cell, self.cause = column, cell, cause


class Conversion:
    """How each column is converted. The first rows decide, and all later rows are held to it."""

    def __init__(
        self,
        first: Mapping[str, Cells],
        labelled: Collection[str],
        lenient: Collection[str],
        reading: Reading,
        delimiter: str,
    ) -> None:
        self._reading = reading
        samples = {name: self._sample(cells) for name, cells in first.items() if name not in labelled}
        kinds = {name: self._kind(first[name], sample, name, name in lenient) for name, sample in samples.items()}
        self._converters = {name: kinds.get(name, self._labels) for name in first}
        self._spellings: dict[str, dict[str, str]] = {name: {} for name in first}
        numeric = {name: samples[name] for name, kind in kinds.items() if kind == self._numbers}
        self._thousands = reading.thousands or _thousands(numeric, reading.decimal_mark)
        self._mark = reading.decimal_mark or _decimal_mark(numeric, self._thousands, delimiter)

    def convert(self, cells: Cells, name: str) -> Values:
        return self._converters[name](cells, name)

    def _sample(self, cells: Cells) -> Counter[str]:
        present = self._present(cells, MISSING_NUMBER).drop_null()
        return Counter(present[:CELLS_SAMPLED].to_pylist())

    def _kind(self, cells: Cells, sample: Counter[str], name: str, lenient: bool) -> Converter:
        if all(re.fullmatch(NUMBER, cell.replace(",", ".")) for cell in sample):
            return self._numbers
        if all(cell.upper() in ("TRUE", "FALSE") for cell in sample):
            return self._truths
        if lenient:
            return self._labels
        if spelling := self._date_spelling(cells, next(iter(sample)), name):
            return partial(self._spelt_dates, spelling)
        if 2 * sum(count for cell, count in sample.items() if re.match(ISO_DATE, cell)) > sample.total():
            return self._dates if all(len(cell) <= len("2000-01-01") for cell in sample) else self._times
        return (
            self._numbers if holds_numbers(sample) or any(re.fullmatch(OTHER_DATE, c) for c in sample) else self._text
        )

    def _date_spelling(self, cells: Cells, first: str, name: str) -> str | None:
        if (given := self._reading.date_format) and dates.moments([first], given).count():
            return given
        if re.match(ISO_DATE, first) or not re.fullmatch(OTHER_DATE, first):
            return None
        spellings = dates.spellings(self._present(cells, MISSING_NUMBER).drop_null().unique().to_pylist())
        if len(spellings) > 1:
            options = " or ".join(f"--date-format {shlex.quote(spelling)}" for spelling in spellings)
            raise CellError(name, first, f"is ambiguous, as no date tells the day from the month: give {options}")
        return next(iter(spellings), None)

    def _present(self, cells: Cells, marks: Collection[str] = ()) -> Cells:
        """Trimmed, and null where marked as missing."""
        trimmed = pc.utf8_trim_whitespace(cells)
        return pc.if_else(pc.is_in(trimmed, pa.array(["", *MISSING, *marks, *self._reading.missing])), None, trimmed)

    def _numbers(self, cells: Cells, name: str) -> Values:
        plain = self._mark == "." and not (self._thousands or self._reading.missing)
        doubles = _cast(cells, pa.float64()) if plain else None
        digits = cells
        if doubles is None:
            digits = self._plain_digits(self._present(cells, MISSING_NUMBER))
            doubles = _cast(digits, pa.float64())
        if doubles is None:
            stray = _first_unmatched(cells, digits, NUMBER + "|(?i:nan)")
            raise CellError(name, stray, _stray_cause(stray.strip(), name))
        values: NDArray[Any] = doubles.to_numpy(zero_copy_only=False)
        if codes := [float(mark) for mark in self._reading.missing if re.fullmatch(NUMBER, mark)]:
            coded = np.isin(values, codes)  # -999 may be written -999.0
            values, digits = np.where(coded, np.nan, values), pc.if_else(coded, None, digits)
        largest = np.fmax.reduce(np.abs(values), initial=0)
        if np.isinf(largest):
            raise CellError(name, cells[int(np.isinf(values).argmax())].as_py(), "is not within the range of doubles")
        if self._reading.decimals:
            return np.array([_as_written(cell, name) for cell in digits.to_pylist()], dtype=object)
        return _with_exact_integers(values, digits) if largest >= LARGEST_SAFE_INTEGER else values

    def _plain_digits(self, cells: Cells) -> Cells:
        """With a point for the decimal mark and no separators. A misplaced separator stays, and fails the cell."""
        cells = pc.replace_substring(cells, "−", "-")
        if self._thousands:
            gap = GAPS[self._thousands]
            grouped = rf"^[+-]?[1-9]\d?\d?({gap}\d\d\d?)*{gap}\d\d\d([{self._mark}]\d*)?$"
            cells = pc.if_else(
                pc.match_substring_regex(cells, grouped), pc.replace_substring_regex(cells, gap, ""), cells
            )
        if self._mark == ",":
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
        return cells

    def _dates(self, cells: Cells, name: str) -> Values:
        return self._moments(cells, name, pa.date32())

    def _times(self, cells: Cells, name: str) -> Values:
        return self._moments(cells, name, pa.timestamp("ns"), pa.timestamp("ns", "UTC"))

    def _spelt_dates(self, spelling: str, cells: Cells, name: str) -> Values:
        coded = self._present(cells, MISSING_NUMBER).dictionary_encode()
        moments = pa.array(dates.moments(coded.dictionary.to_pylist(), spelling))
        if moments.null_count:
            raise CellError(name, coded.dictionary.filter(moments.is_null())[0].as_py(), NOT_A_DATE)
        return values_of((moments if dates.has_time(spelling) else moments.cast(pa.date32())).take(coded.indices), name)

    def _moments(self, cells: Cells, name: str, *types: Any) -> Values:
        present = self._present(cells, MISSING_NUMBER)
        for kind in types:
            if (moments := _cast(present, kind)) is not None:
                return values_of(moments, name)
        strays = (cell for cell, text in zip(cells, present, strict=True) if _cast(text, types[0]) is None)
        raise CellError(name, next(strays).as_py(), NOT_A_DATE)

    def _truths(self, cells: Cells, name: str) -> Values:
        words = pc.utf8_upper(self._present(cells, MISSING_NUMBER))
        codes = pc.index_in(words, pa.array(["FALSE", "TRUE"]))
        if codes.null_count > words.null_count:
            raise CellError(name, _first_unmatched(cells, words, "TRUE|FALSE"), "is neither TRUE nor FALSE")
        return values_of(codes.cast(pa.bool_()), name)

    def _labels(self, cells: Cells, name: str) -> Factor:
        coded = cells.dictionary_encode()
        labels = [
            cell and " ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split())
            for cell in self._present(coded.dictionary).to_pylist()
        ]
        return Factor.merging(coded.indices.fill_null(-1).to_numpy(), labels, Style(numbered=True))

    def _text(self, cells: Cells, name: str) -> Factor:
        """Labels that nobody has vouched for: two that differ only in case or a full stop are likely a slip."""
        factor = self._labels(cells, name)
        for label in factor.labels:
            twin = self._spellings[name].setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
            if twin != label:
                cause = f"is nearly {twin!r}: correct it, or keep both levels with --factor {shlex.quote(name)}"
                raise CellError(name, label, cause)
        return factor.restyled(vouched=False)


def _cast(cells: Cells, kind: Any) -> Any:
    try:
        return cells.cast(kind)
    except pa.ArrowInvalid:
        return None


def _first_unmatched(cells: Cells, cleaned: Cells, pattern: str) -> str:
    return str(cells[pc.index(pc.match_substring_regex(cleaned, f"^({pattern})$"), False).as_py()].as_py())


def _as_written(digits: str | None, name: str) -> Decimal | None:
    if digits is None:
        return None
    if len(digits) > MAX_CELL_LENGTH:
        raise CellError(name, digits, f"is longer than the limit of {MAX_CELL_LENGTH:,} characters")
    if float(digits) != 0:
        return Decimal(digits)
    if re.match(r"[-+0.]*[1-9]", digits):
        raise CellError(name, digits, "is not within the range of doubles")
    return Decimal(0)


def _with_exact_integers(values: NDArray[Any], digits: Cells) -> NDArray[Any]:
    """A cell that is written as a whole number keeps every digit."""
    if (integers := _cast(digits, pa.int64())) is not None:
        return np.ma.masked_array(integers.fill_null(0).to_numpy(), np.isnan(values))
    rows = np.flatnonzero(np.abs(values) >= LARGEST_SAFE_INTEGER)
    rows = rows[pc.match_substring_regex(digits.take(rows), r"^[+-]?\d+$").to_numpy(zero_copy_only=False)]
    if len(rows):
        values = values.astype(object)
        values[rows] = [int(Decimal(cell)) for cell in digits.take(rows).to_pylist()]
    return values


def _could_be_thousands(cell: str, mark: str) -> bool:
    return bool(re.fullmatch(rf"[+-]?[1-9]\d?\d?[{mark}]\d\d\d", cell))


def _separator(cell: str) -> str | None:
    """Of thousands, if the cell has one that cannot be a decimal mark."""
    grouped = re.fullmatch(GROUPED, cell)
    if not grouped or _could_be_thousands(cell, ".,"):
        return None
    return " " if grouped[1].isspace() else grouped[1].replace("’", "'")


def _thousands(samples: Mapping[str, Counter[str]], decimal_mark: str | None) -> str | None:
    """The one separator that some cell proves, as 1,234.5 does. Only commas come in twos, as in India's 1,23,456."""
    cells = (cell for sample in samples.values() for cell in sample if not re.search(r"([^\d,])\d\d\1", cell))
    proven = set(map(_separator, cells)) - {None, decimal_mark}
    return proven.pop() if len(proven) == 1 else None


def _decimal_mark(samples: Mapping[str, Counter[str]], thousands: str | None, delimiter: str) -> str:
    """The mark that some cell proves, as 0,5 does and 1,234 does not."""
    if thousands in (".", ","):
        return "," if thousands == "." else "."
    cells = [(name, cell) for name, sample in samples.items() for cell in sample if "." in cell or "," in cell]
    proofs = Counter(
        match[1]
        for _, cell in cells
        if (match := re.search(r"([.,])(\d*)([eE].*)?$", cell))
        and cell.count(match[1]) == 1
        and not _could_be_thousands(cell, match[1])
    )
    if not proofs and delimiter == ";":  # semicolons come from countries where 1.234 is a whole number
        for name, cell in cells:
            if _could_be_thousands(cell, "."):
                raise CellError(name, cell, _stray_cause(cell, name))
    return "," if proofs[","] > proofs["."] else "."


def _stray_cause(cell: str, name: str) -> str:
    for mark in ".,":
        if _could_be_thousands(cell, mark):
            return f"is ambiguous: a whole number with --thousands {mark} or a fraction with --decimal-mark {mark}"
    if separator := _separator(cell):
        return f"has its digits in groups: read it with --thousands {shlex.quote(separator)}"
    as_labels = f"make the column a factor with --factor {shlex.quote(name)}"
    if re.fullmatch(OTHER_DATE, cell):
        return f"looks like a date: say how it is spelt, as in --date-format %d/%m/%y, or {as_labels}"
    if re.fullmatch(NUMBER, cell.replace(",", ".")):
        return "has another decimal mark than the rest of the table"
    return f"is not a number: correct it, drop such rows with --missing={shlex.quote(cell[:40])}, or {as_labels}"
