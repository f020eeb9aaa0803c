"""The report as one page that loads nothing."""

import re
from itertools import groupby

import jinja2

from refimpl.report import digits, plots
from refimpl.report.board import Board
from refimpl.report.marks import Mark
from refimpl.report.results import Json

ROWS_SHOWN = 12


def render(board: Board, book: str | None = None) -> str:
    """`book` is the address of the book of proofs, if it has been built."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("refimpl.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": _points, "rows": _rows}
    environment.tests["web_address"] = re.compile("https://").match
    tiers = {tier: list(names) for tier, names in groupby(board.families, lambda name: board.families[name]["tier"])}
    try:
        template = environment.get_template("scoreboard.html")
        return template.render(board=board, book=book, tiers=tiers, Mark=Mark, digits=digits, plots=plots)
    except jinja2.UndefinedError as error:
        raise ValueError(error) from error


def _points(points: list[plots.Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


def _rows(case: Json) -> Json:
    """A case as a table. The reproducer has the rows that are not shown."""
    columns = {f"x{j}": column for j, column in enumerate(zip(*case["x"], strict=True), 1)} | {"y": case["y"]}
    if case["weights"]:
        columns["weight"] = case["weights"]
    rows = list(zip(*columns.values(), strict=True))
    return {"names": list(columns), "shown": rows[:ROWS_SHOWN], "more": len(rows[ROWS_SHOWN:])}
