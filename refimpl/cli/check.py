"""`refimpl check`: the gate."""

import argparse
import json
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from refimpl.errors import InputError
from refimpl.files import write_whole

if TYPE_CHECKING:
    from refimpl.runner.subjects import Subject


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if it passed, 1 if it failed, 2 if it could not run."
    add = parser.add_argument
    add("target", nargs="+", metavar="TARGET", help="a bundled name, file.py:function, module:function, or -- COMMAND")
    add("--python", metavar="EXE", help="run the subject in this interpreter, which needs NumPy and no refimpl")
    add("--strict", action="store_true", help="fail on wrong numbers in the degenerate and extreme tiers too")
    add("--only", metavar="TEXT", help="run only the cases whose id holds this text, such as practical/offset")
    add("--timeout", type=float, metavar="SECONDS", help="after which a case counts as hung (default: 10)")
    add("--reproducers", action="store_true", help="print for each finding a test that needs no refimpl")
    add("--json", type=Path, metavar="FILE", help="write the whole result")
    add("--junit", type=Path, metavar="FILE", help="write a test for each family")
    add = parser.add_argument_group("known findings").add_argument
    add("--baseline", type=Path, metavar="FILE", help="fail only on what is new or worse than this file records")
    add("--update-baseline", action="store_true", help="make that file record today's findings")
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
    if args.json:
        write_whole(args.json, json.dumps(result.to_json(), allow_nan=False) + "\n")
    if args.junit:
        write_whole(args.junit, result.to_junit())
    scripts = [finding.reproducer for finding in result.findings if finding.reproducer]
    print(*(scripts if args.reproducers else ()), result, sep="\n\n")
    if scripts and not args.reproducers:
        print("Add --reproducers for a test of each finding that needs no refimpl.")
    return 0 if result.passed else 1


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
