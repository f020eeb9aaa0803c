"""The options of every command that reads a user's table."""

import argparse
from dataclasses import fields
from typing import Any

from refimpl.tables.reading import Reading

SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " "}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the table (worked out from the file unless given)").add_argument
    add("--decimals", action="store_true", help="take numbers exactly as written, not as the nearest doubles")
    add("--factor", action="append", default=[], metavar="COLUMN", help="a column of labels; may be repeated")
    add("--missing", action="append", default=[], metavar="MARK", help="a mark of a missing value; may be repeated")
    add("--decimal-mark", metavar="MARK", help="a point or a comma")
    add("--thousands", type=_character, metavar="MARK", help="what sets off thousands: , . ' or space")
    add("--date-format", metavar="CODES", help="how dates are spelt, such as %%d/%%m/%%y")
    add("--delimiter", type=_character, metavar="MARK", help="what separates the fields: a character, tab or space")
    add("--skip", type=int, metavar="N", help="lines above the header")
    add("--footer", type=int, metavar="N", help="lines below the data, such as totals")
    add("--sheet", metavar="TITLE", help="the sheet of a workbook")
    add("--encoding", default="utf-8", help="of a text file (default: utf-8)")


def options(args: argparse.Namespace) -> dict[str, Any]:
    """As keywords of `refimpl.lm`."""
    return {field.name: getattr(args, field.name) for field in fields(Reading)}


def _character(text: str) -> str:
    return SPELT_OUT.get(text, text)
