"""`refimpl proofs`: check every proof and write the book, or show one proof."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import refimpl
from refimpl.cli import reading
from refimpl.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    task = parser.add_mutually_exclusive_group().add_argument
    task("id", nargs="?", metavar="ID", help="show this one proof in the terminal, and write nothing")
    task("--list", action="store_true", help="name the proofs")
    task("--out", type=Path, default=Path("book"), metavar="DIR", help="the folder for index.html (default: book)")
    own = parser.add_argument_group("making the book your own").add_argument
    own("--data", metavar="FILE", help="work the proofs on this table")
    own("--formula", help='its model, such as "y ~ x"')
    own("--add", type=Path, action="append", default=[], metavar="FILE.py", help="run this file and add its theorem")
    reading.configure(parser)


def run(args: argparse.Namespace) -> int:
    from hypothesis.configuration import set_hypothesis_home_dir

    from refimpl.proofs import book, contents

    if (args.data is None) != (args.formula is None):
        raise InputError('--data and --formula go together, as in --data rings.csv --formula "price ~ carat"')
    extra = [contents.from_file(path) for path in args.add]
    if args.list:
        print(book.listing(extra))
        return 0
    section = None if args.id is None else contents.find(args.id, extra)
    fit = None if args.data is None else refimpl.lm(args.formula, args.data, **reading.options(args))
    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it leaves a cache in the working folder
        result = book.proof(section, fit) if section else book.write_book(args.out, fit, extra=extra, progress=True)
        set_hypothesis_home_dir(None)
    print(result)
    return 0 if result.holds else 1
