"""A table in a UTF-8 text file, read block by block by Arrow."""

import csv
import io
import math
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from refimpl.errors import InputError
from refimpl.tables.buffers import read_ahead
from refimpl.tables.cells import MISSING, CellError, Conversion
from refimpl.tables.factors import NUMBER
from refimpl.tables.header import Header, is_filler, split
from refimpl.tables.reading import Reading
from refimpl.tables.table import Part, find_column

BLOCK_BYTES = 4 << 20  # also the longest row
END_BYTES = 1 << 18  # how much of each end of the file is looked at in Python
TOTAL = re.compile(
    r"(grand )?(totals?|totale|totalt|totaal|sum|summe|summa|gesamt|mean|average|итого|合计|合計)\W*", re.I
)
ROWS_SUMMED = range(6, 1000)  # in a shorter table a sum may be chance
LONGEST_FOOTER = 50


def first_lines(path: Path, skip: int | None) -> list[str]:
    """The skipped lines, and a good many after them."""
    with path.open(encoding="utf-8-sig", newline="") as text:
        return [*islice(text, skip or 0), *text.readlines(END_BYTES)]


class Delimited:
    def __init__(self, path: Path, header: Header, reading: Reading, *, source: str, unit: str = "line") -> None:
        self._path, self._header, self._reading = path, header, reading
        self._source, self._unit = source, unit
        lines = first_lines(path, header.first_data_line)
        with path.open("rb") as file:
            bom = 3 * (file.read(3) == "\ufeff".encode())
        self._start = bom + len("".join(lines[: header.first_data_line]).encode())
        self._head = lines[header.first_data_line :]
        self._tail, self._end = self._last_lines()
        self.names = [name for name in header.names if name]
        self.rows = (self._end - self._start) * len(self._head) // max(1, len("".join(self._head).encode()))

    def parts(self, columns: Sequence[str], factors: Collection[str]) -> Iterator[Part]:
        if self._end <= self._start or all(map(is_filler, split(self._head, self._header.delimiter))):
            raise InputError(f"{self._source} has no rows below its header")
        labelled = [find_column(name, self.names) for name in self._reading.factor]
        with self._naming_the_line():
            self._check_quotes()
            self._check_for_totals(columns)
            blocks = read_ahead(self._blocks(columns))
            first = next(blocks)
            conversion = Conversion(first, labelled, factors, self._reading, self._header.delimiter)
            for block in chain([first], blocks):
                yield {name: conversion.convert(cells, name) for name, cells in block.items()}

    def _blocks(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        fields = [str(position) for position in range(len(self._header.names))]
        chosen = {name: str(self._header.names.index(name)) for name in columns}
        # Other fields tell an empty row from one that misses the model's values. A large file spares only the last.
        witnesses = fields if self._end < BLOCK_BYTES else fields[-1:]
        last_cell = None
        for batch in self._batches(fields, list(dict.fromkeys([*chosen.values(), *witnesses]))):
            filled = _without_empty_rows(batch)
            last_cell = batch[fields[-1]][-1].as_py() if len(batch) else last_cell
            yield {name: filled[field] for name, field in chosen.items()}
        if re.search("[\r\n].", last_cell or "") and '"' not in self._tail[-1]:
            raise InputError(f"{self._source}: the quote before {str(last_cell).splitlines()[0][:60]!r} is not closed")

    def _batches(self, fields: list[str], included: list[str]) -> Iterator[Any]:
        reading = pyarrow.csv.ReadOptions(column_names=fields, block_size=BLOCK_BYTES)
        parsing = pyarrow.csv.ParseOptions(
            delimiter=self._header.delimiter, newlines_in_values=True, invalid_row_handler=self._odd_row
        )
        as_text = pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(fields, pa.string()),
            include_columns=included,
            null_values=MISSING,
            strings_can_be_null=True,
        )
        with pa.OSFile(os.fsencode(self._path)) as file:
            rows = file.get_stream(self._start, self._end - self._start)
            yield from pyarrow.csv.open_csv(rows, reading, parsing, as_text)

    def _odd_row(self, row: Any) -> str:
        return "skip" if all(map(is_filler, split([row.text], self._header.delimiter))) else "error"

    def _last_lines(self) -> tuple[list[str], int]:
        """The last lines of data, and the offset at which they end."""
        end = self._path.stat().st_size
        with self._path.open("rb") as file:
            file.seek(max(self._start, end - END_BYTES))
            lines = file.read().splitlines(keepends=True)
        footer = self._reading.footer or 0
        while lines and (
            (blank := not lines[-1].replace(self._header.delimiter.encode(), b"").strip(b'" \t\r\n')) or footer
        ):
            footer -= not blank
            end -= len(lines.pop())
        return [line.decode(errors="replace") for line in lines], end

    def _check_quotes(self) -> None:
        """Arrow lets a quote that is never closed swallow the rows after it."""
        if '"' not in "".join(self._head + self._tail):
            return
        whole = self._end - self._start <= len("".join(self._head).encode())
        reader: Any = split(self._head, self._header.delimiter, strict=True)
        while True:
            start = reader.line_num
            try:
                next(reader)
            except StopIteration:
                return
            except csv.Error:
                if reader.line_num > start + 1 and (whole or reader.line_num < len(self._head)):
                    line = self._header.first_data_line + start + 1
                    raise InputError(f"{self._place(line)}: a quote opens here and is not closed") from None

    def _check_for_totals(self, columns: Sequence[str]) -> None:
        """A row of totals would pass for an observation, and a very influential one."""
        if self._reading.footer is not None:
            return
        rows = [row for row in split(self._tail[-ROWS_SUMMED.stop :], self._header.delimiter) if not is_filler(row)]
        uses = Counter(cell for row in rows for cell in set(row[:3]))
        for count in (3, 2, 1)[-len(rows) :]:
            labels = [cell for cell in rows[-count][:3] if TOTAL.fullmatch(cell.strip()) and uses[cell] == 1]
            if labels or (count == 1 and _sums_the_others(rows, [self._header.names.index(name) for name in columns])):
                raise InputError(
                    f"{self._source} ends with what look like totals ({' '.join(rows[-count])[:60]!r}):"
                    f" leave them out with --footer {count}, or keep them with --footer 0"
                )

    @contextmanager
    def _naming_the_line(self) -> Iterator[None]:
        """Arrow counts no lines, so the file is read once more to say where the trouble is."""
        try:
            yield
        except CellError as error:
            position, cell = self._header.names.index(error.column), error.cell.strip()
            lines = (line for line, row in self._numbered_rows() if [c.strip() for c in row[position:][:1]] == [cell])
            place = self._place(next(lines, None))
            raise InputError(f"{place}, column {error.column!r}: {cell[:60]!r} {error.cause}") from None
        except (pa.ArrowInvalid, csv.Error) as error:
            raise InputError(self._ragged_row() or f"{self._source}: {str(error).splitlines()[0][:200]}") from None

    def _ragged_row(self) -> str | None:
        width = len(self._header.names)
        for line, row in self._numbered_rows():
            if len(row) != width and not is_filler(row):
                text = self._header.delimiter.join(row)[:60]
                fields = "1 field" if len(row) == 1 else f"{len(row)} fields"
                return (
                    f"{self._place(line)}: {fields} where the header has {width}, in {text!r}{self._footer_hint(row)}"
                )
        return None

    def _footer_hint(self, row: list[str]) -> str:
        last = [each for each in split(self._tail, self._header.delimiter) if "".join(each).strip()][-LONGEST_FOOTER:]
        if row not in last[1:] or any(len(below) == len(self._header.names) for below in last[last.index(row) :]):
            return ""
        count = len(last) - last.index(row) + (self._reading.footer or 0)
        return f": leave out the lines below the data with --footer {count}"

    def _numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        with self._path.open("rb") as file, io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
            reader: Any = split(islice(text, self._header.first_data_line, None), self._header.delimiter)
            start = 0
            try:
                for row in reader:
                    yield self._header.first_data_line + start + 1, row
                    start = reader.line_num
            except csv.Error:
                line = self._header.first_data_line + start + 1
                raise InputError(f"{self._place(line)}: a quote is not closed, or a cell is too long") from None

    def _place(self, line: int | None) -> str:
        return f"{self._source}, {self._unit} {line}" if line else self._source


def _without_empty_rows(batch: Any) -> Any:
    empty = None
    for cells in batch.columns:
        blank = pc.equal(pc.binary_length(pc.ascii_trim_whitespace(cells)), 0).fill_null(False)
        empty = blank if empty is None else pc.and_(empty, blank)
        if not empty.true_count:
            return batch
    return batch.filter(pc.invert(empty))


def _sums_the_others(rows: list[list[str]], positions: list[int]) -> bool:
    """Whether the last row is the sum of those above, in each of two or more columns of numbers."""
    sums = []
    for position in positions:
        cells = ["".join(row[position : position + 1]).strip().replace(",", ".") for row in rows]
        if re.fullmatch(NUMBER, cells[-1]):
            *others, last = (float(cell) for cell in cells if re.fullmatch(NUMBER, cell))
            sums.append(math.isclose(sum(others), last, rel_tol=1e-6) and last > max(others, default=last))
    return len(rows) in ROWS_SUMMED and len(sums) > 1 and all(sums)
