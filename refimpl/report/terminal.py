"""The report as text."""

from collections.abc import Iterator, Sequence
from textwrap import fill

from refimpl.report import digits
from refimpl.report.board import Board, Routine
from refimpl.report.marks import Mark, Tally
from refimpl.runner.subjects.protocol import printable

WIDTH = 110


def render(board: Board) -> str:
    """The scoreboard comes last, where it stays on the screen."""
    return "\n".join(map(printable, [*_digits(board), *_answers(board), *_scoreboard(board)]))


def _digits(board: Board) -> Iterator[str]:
    yield "CORRECT DIGITS on the diamond rings, Anscombe's quartet and NIST's sets"
    yield "* fewer than a stable method keeps    – refused, or undefined    blank: not offered"
    for routine in board.routines:
        if rows := digits.table(routine):
            yield f"\n{_title(routine)}"
            cells = [[f"  {name}", *(_aligned(cell) for cell in row)] for name, row in rows.items()]
            yield from columns([[" " * 21, *(name.replace("ampler", "amp") for name in digits.DATA_SETS)], *cells])


def _title(routine: Routine) -> str:
    return f"{routine.result['library']} {routine.result['version']}: {routine.call}"


def _aligned(cell: digits.Digits | None) -> str:
    return f"{cell!s:>{4 + cell.falls_short}}" if cell else ""


def _answers(board: Board) -> Iterator[str]:
    yield "\nFINDINGS on textbook and practical data"
    for library in board.checked:
        yield f"\n{library.title} {library.version}: {library.answer}"
        for issue in library.headlines:
            line = f"{issue.mark.symbol} {issue.title} ({issue.routine})"
            yield fill(line, WIDTH, initial_indent="  ", subsequent_indent="    ")


def _scoreboard(board: Board) -> Iterator[str]:
    yield f"\nSCOREBOARD: {board.headline}\n"
    rows = [[f"{it.title} {it.version}", *map(_brief, it.columns.values()), str(it.quantities)] for it in board.checked]
    yield from columns([["Library", *board.headings, "Offers"], *rows], gap=2)
    yield "\nA cell has the worst mark and the cases that earned it. Offers counts the quantities checked."
    shown = {tally.mark for library in board.checked for tally in library.columns.values()} - {Mark.ABSENT}
    yield from columns([[str(mark), mark.meaning] for mark in Mark if mark in shown], gap=3)
    if board.missing:
        yield "\nNot checked:"
        reasons = [(it.title, it.error or f"not installed: {it.install}") for it in board.missing]
        yield from columns([[f"  {title}", reason.splitlines()[-1]] for title, reason in reasons], gap=3)
    yield f"\n{board.stamp}"


def _brief(tally: Tally) -> str:
    return f"{tally.mark.symbol} {tally.share}"


def columns(rows: Sequence[Sequence[str]], gap: int = 1) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield (" " * gap).join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
