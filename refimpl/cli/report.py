"""refimpl report: check every installed library, print the scoreboard, and write it as a page."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from refimpl.errors import require


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("reports"), metavar="DIR", help="default: reports")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--only", nargs="+", metavar="NAME", help="check these libraries alone, such as scipy or r")
    instead.add_argument("--from", dest="saved", type=Path, metavar="FILE", help="redraw a results.json; run nothing")
    instead.add_argument(
        "--compare", nargs=2, type=Path, metavar=("OLD", "NEW"), help="print what changed between two results files"
    )


def run(args: argparse.Namespace) -> int:
    if args.compare:
        return _compare(*args.compare)
    require("jinja2")
    from refimpl.report import folder, results, survey, terminal
    from refimpl.report.board import Board

    folder.claim(args.out)
    with results.read(args.saved) if args.saved else nullcontext(survey.survey(args.only)) as found:
        board = Board(found)
        text = terminal.render(board)
        folder.write(args.out, board)
    print(f"{text}\nWrote {args.out / 'index.html'} and {args.out / 'results.json'}")
    return 0


def _compare(old: Path, new: Path) -> int:
    from refimpl.report import changes

    print(changes.render(changes.Snapshot(old), changes.Snapshot(new)))
    return 0
