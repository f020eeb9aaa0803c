"""`refimpl check`: the gate."""

import argparse
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from refimpl.cli import outcome
from refimpl.errors import InputError

if TYPE_CHECKING:
    from refimpl.runner.subjects import Subject


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", nargs="+", metavar="TARGET", help="a bundled name, file.py:function, module:function, or -- COMMAND")
    add("--python", metavar="EXE", help="run the subject in this interpreter, which needs NumPy and no refimpl")
    add("--only", metavar="TEXT", help="run only the cases whose id holds this text, such as practical/offset")
    add("--timeout", type=float, metavar="SECONDS", help="after which a case counts as hung (default: 10)")
    add("--reproducers", action="store_true", help="print for each finding a test that needs no refimpl")
    outcome.add_options(parser)
    add("--update-baseline", action="store_true", help="make the baseline record today's findings")
    add("--reason", metavar="TEXT", help="why the findings that are new to it are accepted")
    add = parser.add_argument_group("random search").add_argument
    add("--search", type=float, default=0, metavar="SECONDS", help="also search for the largest errors")
    add("--seed", type=int, help="of the search (default: a new one each time)")
    add("--save", type=Path, default="refimpl-cases", metavar="DIR", help="for what it finds (default: %(default)s)")
    add("--replay", type=Path, metavar="PATH", help="also run a saved case, or a folder of them")


def run(args: argparse.Namespace) -> int:
    from refimpl.runner.check import check
    from refimpl.suite import corpus

    cases = [case for case in corpus.cases() if args.only in case.id] if args.only else None
    if cases == []:
        raise InputError(f"no case's id holds {args.only!r}: the families are {', '.join(corpus.FAMILIES)}")
    options = ("strict", "baseline", "update_baseline", "reason", "search", "seed", "save", "replay")
    result = check(_subject(args), cases=cases, progress=True, **{name: getattr(args, name) for name in options})
    status = outcome.conclude(result, args)
    if scripts := [finding.reproducer for finding in result.findings if finding.reproducer]:
        hint = "Add --reproducers for a test of each finding that needs no refimpl."
        print("\n".join(["", *scripts]) if args.reproducers else hint)
    return status


def _subject(args: argparse.Namespace) -> "Subject":
    from refimpl import adapters
    from refimpl.runner.subjects import from_command, from_target

    first, *rest = args.target
    if first in adapters.BUNDLED and not rest:
        return adapters.subject(first, python=args.python, timeout=args.timeout)
    if ":" in first and not rest:
        return from_target(first, python=args.python, timeout=args.timeout)
    if not rest and not shutil.which(first):
        names = ", ".join(adapters.BUNDLED)
        raise InputError(f"{first!r} is not file.py:function, module:function, a program or one of: {names}")
    if args.python:
        raise InputError("--python is for a Python function: a command names its own interpreter")
    return from_command(args.target, timeout=args.timeout)
