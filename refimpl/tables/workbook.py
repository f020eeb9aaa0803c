"""The sheets of a workbook as rows of text, so that they are held to the same rules as any other table."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from refimpl.errors import InputError
from refimpl.tables.reading import Reading

MAX_SHEET_CELLS = 50_000_000


def sheets(path: Path, source: str, reading: Reading) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The title and rows of the chosen sheet, or of each visible one."""
    mark = reading.decimal_mark or ("," if reading.thousands == "." else ".")
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for title in _titles(book, source, reading.sheet):
                sheet = book.get_sheet_by_name(title, load_merged_cells=False)
                if sheet.total_height * sheet.total_width > MAX_SHEET_CELLS:
                    raise InputError(f"{source}: sheet {title!r} spans more than {MAX_SHEET_CELLS:,} cells")
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield title, ([_text(cell, mark) for cell in row] for row in rows)
    except CalamineError as error:
        raise InputError(f"cannot read {source} as a workbook: {error}") from None


def _titles(book: CalamineWorkbook, source: str, chosen: str | None) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if titles := [sheet.name for sheet in sheets if sheet.name.casefold() == chosen.casefold()]:
        return titles
    raise InputError(f"{source} has no sheet {chosen!r}: it has {', '.join(repr(sheet.name) for sheet in sheets)}")


def _text(cell: Any, decimal_mark: str) -> str:
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal_mark)  # the shortest text that gives the same double
    return cell.value if isinstance(cell, CellError) else " ".join(str(cell).split())
