"""Confirm the write-ups, then draw README.md and headline.svg from results.json. regenerate.sh runs this."""

import sys
from pathlib import Path

import jinja2
import writeups

from refimpl.files import write_whole
from refimpl.report import results
from refimpl.report.board import Board
from refimpl.report.marks import Mark

HERE = Path(__file__).parent


def main() -> int:
    with results.read(HERE / "results.json") as found:
        board = Board(found)
    problems = [f"{library.title} was not checked: {library.error or library.install}" for library in board.missing]
    confirmed = []
    for writeup in writeups.every():
        try:
            confirmed.append(writeup.confirm())
        except writeups.NotConfirmedError as error:
            problems.append(f"{writeup.path.name} is not confirmed, so revise or remove it: {error}")
    if problems:
        print(*problems, sep="\n", file=sys.stderr)
        return 1
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=jinja2.select_autoescape(["svg.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    for name in ("README.md", "headline.svg"):
        write_whole(
            HERE / name, environment.get_template(f"{name}.j2").render(board=board, writeups=confirmed, Mark=Mark)
        )
    print(f"Confirmed {len(confirmed)} write-ups, and wrote the scoreboard of {len(board.checked)} libraries")
    return 0


if __name__ == "__main__":
    sys.exit(main())
