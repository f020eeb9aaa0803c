"""What `check` and `vectors verify` share: how strictly to judge, and where the result goes."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from refimpl.files import write_whole

if TYPE_CHECKING:
    from refimpl.runner.result import Result


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if it passed, 1 if it failed, 2 if it could not run."
    add = parser.add_argument
    add("--strict", action="store_true", help="fail on wrong numbers in the degenerate and extreme tiers too")
    add("--baseline", type=Path, metavar="FILE", help="fail only on what is new or worse than this file records")
    add("--json", type=Path, metavar="FILE", help="write the whole result")
    add("--junit", type=Path, metavar="FILE", help="write a test for each family")


def conclude(result: "Result", args: argparse.Namespace) -> int:
    """The files come first, so that a closed pipe does not lose them."""
    if args.json:
        write_whole(args.json, json.dumps(result.to_json(), allow_nan=False) + "\n")
    if args.junit:
        write_whole(args.junit, result.to_junit())
    print(result)
    return 0 if result.passed else 1
