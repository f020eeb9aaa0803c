"""The rows at which `refimpl fit --predict` predicts, read by the same rules as the table."""

import csv
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from refimpl.errors import InputError
from refimpl.tables.design import Design
from refimpl.tables.files import open_file
from refimpl.tables.reading import Reading
from refimpl.tables.table import Part, find_column, joined


def new_data(words: Sequence[str], design: Design, reading: Reading) -> Part:
    """From a file's path, or from words such as x=1,2,3 and g=a, in which a single value serves every row."""
    if len(words) == 1 and (os.path.exists(words[0]) or "=" not in words[0]):
        return _read(words[0], design, replace(reading, delimiter=None, skip=None, footer=0, sheet=None))
    with TemporaryDirectory(prefix="refimpl-") as folder:
        path = Path(folder, "new")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(_rows(words))
        try:
            return _read(path, design, Reading(decimals=reading.decimals, delimiter=",", skip=0, footer=0))
        except InputError as error:
            raise InputError(f"--predict: {str(error).replace(str(path), 'the values')}") from None


def _rows(words: Sequence[str]) -> list[tuple[str, ...]]:
    if odd := [word for word in words if "=" not in word]:
        raise InputError(f"--predict takes one file, or values such as x=1,2,3, and not {odd[0]!r}")
    names, lists = zip(*(word.split("=", 1) for word in words), strict=True)
    columns = [next(csv.reader([text or "NA"])) for text in lists]
    rows = max(map(len, columns))
    if any(len(column) not in (1, rows) for column in columns):
        raise InputError(f"--predict needs one value or {rows} for each variable")
    return [names, *zip(*(column * (rows // len(column)) for column in columns), strict=True)]


def _read(path: str | Path, design: Design, reading: Reading) -> Part:
    # A column of labels in the fit stays one, though the new rows may hold only those that look like numbers.
    labelled = [name for name in design.inputs if name in design.labelled]
    with open_file(path, design.inputs, replace(reading, factor=labelled)) as table:
        columns = {name: find_column(name, table.names) for name in design.inputs or table.names[:1]}
        part = joined(list(table.parts(list(columns.values()), ())))
    return {name: part[column] for name, column in columns.items()}
