"""The folder that a report is written to."""

from pathlib import Path

from refimpl.errors import InputError
from refimpl.files import write_whole
from refimpl.report import page, results
from refimpl.report.board import Board

FILES = ("index.html", "results.json")
SIGNATURE = b'"refimpl report"'  # each names its generator near its start
BOOKS = ("../book/index.html", "book/index.html")


def claim(folder: Path) -> None:
    """Make sure, before the long run, that the report can go here and replaces nothing but an earlier one."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        if (path := folder / name).exists():
            with path.open("rb") as file:
                if SIGNATURE not in file.read(300):
                    raise InputError(f"{path} was not written by `refimpl report`: move it, or choose another --out")


def write(folder: Path, board: Board) -> None:
    book = next((address for address in BOOKS if (folder / address).is_file()), None)
    texts = {"results.json": results.dumps(board.results), "index.html": page.render(board, book)}
    for name, text in texts.items():
        write_whole(folder / name, text)
