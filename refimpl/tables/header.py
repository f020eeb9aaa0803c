"""Where a table starts in a text and how its fields are separated, found by looking for the formula's own names."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from refimpl.tables.factors import NUMBER
from refimpl.tables.reading import Reading
from refimpl.tables.table import loosely

ALIGNED = " "
DELIMITERS = (",", ";", "\t", "|", ALIGNED)
MAX_TITLE_LINES = 200
ROWS_TRIED = 30


@dataclass(frozen=True)
class Header:
    delimiter: str
    first_data_line: int  # counted from 0
    names: tuple[str, ...]  # one for each field of a row; row names and the like have an empty one
    found: int  # how many of the formula's names it has
    regular: float  # the share of the next rows that have as many fields
    padded: bool  # the rows are one field longer than the header

    @property
    def merit(self) -> tuple[float, ...]:
        width = len(self.names)
        return self.found > 0, self.regular > 0.5, self.found, width > 1, self.regular, not self.padded


def split(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == ALIGNED:
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def is_filler(fields: Sequence[str]) -> bool:
    """An empty row or a comment."""
    return not "".join(fields).strip() or bool(re.match(r"#+(\s|$)", fields[0]))


def find_header(lines: Sequence[str], wanted: Collection[str], reading: Reading) -> Header | None:
    """The best candidate, and the earliest among equals. None if there is nothing but empty lines."""
    loose_names = {loosely(name) for name in wanted}
    delimiters = (reading.delimiter,) if reading.delimiter else DELIMITERS
    candidates = (
        found for delimiter in delimiters for found in _candidates(lines, delimiter, loose_names, reading.skip)
    )
    return max(candidates, key=lambda header: (header.merit, -header.first_data_line), default=None)


def _candidates(lines: Sequence[str], delimiter: str, wanted: set[str], skip: int | None) -> Iterator[Header]:
    rows = _rows(lines, delimiter, skip or 0)
    data_widths = set()  # of the rows of numbers so far, which no header may leave above it
    for index, (start, end, fields) in enumerate(rows[: MAX_TITLE_LINES if skip is None else 1]):
        following = [row for _, _, row in rows[index + 1 : index + 1 + ROWS_TRIED] if not is_filler(row)]
        if all(re.fullmatch(NUMBER, field.strip().replace(",", ".")) for field in fields) and wanted.isdisjoint(fields):
            data_widths.add(len(fields))
            if index:
                continue
            names, end = [f"V{position + 1}" for position in range(len(fields))], start  # no header: R's names
        elif len(fields) in data_widths:
            continue
        else:
            names = _names(fields, delimiter)
        padded = _padded(names, following, delimiter, quoted=lines[min(end, len(lines) - 1)].startswith('"'))
        widths = [len(row) == len(padded) for row in following] or [True]
        found = len(wanted & {loosely(name) for name in names})
        yield Header(delimiter, end, tuple(padded), found, sum(widths) / len(widths), padded != names)
        if found == len(wanted) and all(widths):
            return


def _rows(lines: Sequence[str], delimiter: str, skip: int) -> list[tuple[int, int, list[str]]]:
    """The first rows that are not empty, each with the line where it starts and the line after it."""
    rows, start = [], skip
    reader = split(lines[skip:], delimiter)
    try:
        for fields in islice(reader, MAX_TITLE_LINES + ROWS_TRIED):
            end = skip + reader.line_num  # type: ignore[attr-defined]
            if "".join(fields).strip():
                rows.append((start, end, fields))
            start = end
    except csv.Error:  # a quote that never closes when the text is split this way
        pass
    return rows


def _names(fields: list[str], delimiter: str) -> list[str]:
    names = [" ".join(field.split()) for field in fields]
    if delimiter == ALIGNED and names[0] == "#" and len(names) > 1:  # as numpy.savetxt writes a header
        return names[1:]
    return [names[0].removeprefix("# "), *names[1:]]


def _padded(names: list[str], rows: list[list[str]], delimiter: str, *, quoted: bool) -> list[str]:
    """The names, with an empty one if every row ends in a delimiter or starts with R's row names."""
    longer = [row for row in rows if len(row) == len(names) + 1]
    if 2 * len(longer) <= len(rows):
        return names
    if not any(row[-1].strip() for row in longer):
        return [*names, ""]
    firsts = [row[0].strip() for row in longer]
    if not quoted and all(re.fullmatch(NUMBER, first.replace(",", ".")) for first in firsts):
        counting = len(names) > 1 and firsts == [str(number + 1) for number in range(len(firsts))]
        if not (counting if delimiter == "," else all(map(str.isdecimal, firsts))):
            return names  # these are measurements, or the halves of numbers with a decimal comma
    return ["", *names] if len(set(firsts)) == len(firsts) else names
