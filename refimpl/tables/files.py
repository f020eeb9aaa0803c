"""Opens a file of any kind as a table. What is not Parquet is, or first becomes, a delimited UTF-8 file."""

import codecs
import csv
import os
import shutil
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa

from refimpl.errors import InputError, require
from refimpl.tables.delimited import Delimited, first_lines
from refimpl.tables.frames import Frame
from refimpl.tables.header import ALIGNED, Header, find_header, split
from refimpl.tables.reading import Reading
from refimpl.tables.table import Part, Table

STANDARD_INPUT = "-"
COMPRESSED = (".gz", ".bz2", ".zst")
PARQUET_MAGIC = b"PAR1"
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CELLS_IN_A_PART = 1 << 21


@contextmanager
def open_file(path: str | os.PathLike[str], wanted: Collection[str], reading: Reading) -> Iterator[Table]:
    """The table in which the `wanted` names head columns."""
    source = "standard input" if path == STANDARD_INPUT else os.fsdecode(path)
    with TemporaryDirectory(prefix="refimpl-") as folder:
        try:
            yield _Opener(source, wanted, reading, Path(folder)).open(path)
        except UnicodeError:
            hint = "name its encoding, as in --encoding cp1252 or --encoding utf-16"
            raise InputError(f"{source} is not {reading.encoding} text: {hint}") from None
        except (pa.ArrowException, csv.Error) as error:
            raise InputError(f"cannot read {source}: {str(error).splitlines()[0][:200]}") from None


class Parquet:
    def __init__(self, path: Path) -> None:
        import pyarrow.parquet

        self._file = pyarrow.parquet.ParquetFile(pa.OSFile(os.fsencode(path)), pre_buffer=False, buffer_size=1 << 20)
        self.names = [name for name in self._file.schema_arrow.names if not name.startswith("__index_level_")]
        self.rows: int = self._file.metadata.num_rows

    def parts(self, columns: Sequence[str], factors: Collection[str]) -> Iterator[Part]:
        batches = self._file.iter_batches(CELLS_IN_A_PART // len(columns), columns=list(columns))
        for batch in batches if self.rows else [self._file.read(list(columns))]:
            yield from Frame(batch).parts(columns)


class _Opener:
    def __init__(self, source: str, wanted: Collection[str], reading: Reading, scratch: Path) -> None:
        self._source, self._wanted, self._reading, self._scratch = source, wanted, reading, scratch

    def open(self, given: str | os.PathLike[str]) -> Table:
        path = self._seekable(given)
        with path.open("rb") as file:
            magic = file.read(4)
        if magic == PARQUET_MAGIC:
            self._reading.refuse_for_typed_columns()
            return Parquet(path)
        return self._workbook(path) if magic in WORKBOOK_MAGIC else self._text(self._in_utf8(path))

    def _seekable(self, given: str | os.PathLike[str]) -> Path:
        path, copy = Path(given).expanduser(), self._scratch / "input"
        if given == STANDARD_INPUT:
            stream: Any = sys.stdin.buffer
        elif not path.exists() or path.is_dir():
            raise InputError(f"{self._source} is a folder" if path.is_dir() else f"there is no file {self._source}")
        elif path.suffix.lower() in COMPRESSED:
            codec = pa.Codec.detect(path.name.lower()).name
            stream = pa.CompressedInputStream(path.open("rb"), codec)
        elif path.is_file():
            return path
        else:
            stream = path.open("rb")
        with stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        return copy

    def _in_utf8(self, path: Path) -> Path:
        try:
            if codecs.lookup(self._reading.encoding).name.startswith("utf-8"):
                return path
            text = path.open(encoding=self._reading.encoding, newline="")
        except LookupError:
            raise InputError(f"there is no text encoding {self._reading.encoding!r}") from None
        with text, (self._scratch / "utf-8").open("w", encoding="utf-8", newline="") as file:
            shutil.copyfileobj(text, file)
        return self._scratch / "utf-8"

    def _text(self, path: Path) -> Table:
        lines = first_lines(path, self._reading.skip)
        header = find_header(lines, self._wanted, self._reading)
        if header is None:
            blank = not "".join(lines).strip()
            raise InputError(f"{self._source} is empty" if blank else f"cannot read a header in {self._source}")
        # Arrow knows neither runs of spaces nor a space before an opening quote.
        if header.delimiter == ALIGNED or any(f'{header.delimiter} "' in line for line in lines):
            delimiter = "\t" if header.delimiter == ALIGNED else header.delimiter
            with path.open(encoding="utf-8-sig", newline="") as text:
                above: list[list[str]] = [[] for _ in islice(text, header.first_data_line)]
                path = self._written(chain(above, split(text, header.delimiter)), delimiter, "fields")
            header = replace(header, delimiter=delimiter)
        return Delimited(path, header, self._reading, source=self._source)

    def _workbook(self, path: Path) -> Table:
        """The first sheet that has as many of the wanted names as any."""
        require("python_calamine")
        from refimpl.tables.workbook import sheets

        reading = replace(self._reading, delimiter="\t")
        tables: list[tuple[str, Path, Header]] = []
        for title, rows in sheets(path, self._source, reading):
            text = self._written(rows, "\t", f"sheet-{len(tables)}")
            if header := find_header(first_lines(text, reading.skip), self._wanted, reading):
                tables.append((title, text, header))
        if not tables:
            raise InputError(f"{self._source} is empty")
        most = max(header.found for *_, header in tables)
        (title, text, header), *others = (table for table in tables if table[2].found == most)
        if others and most:
            warnings.warn(f"sheet {title!r} is read, but {others[0][0]!r} would serve too: see --sheet", stacklevel=2)
        return Delimited(text, header, reading, source=f"{self._source}, sheet {title!r}", unit="row")

    def _written(self, rows: Iterable[Sequence[str]], delimiter: str, name: str) -> Path:
        with (self._scratch / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return self._scratch / name
