"""`refimpl vectors export` and `refimpl vectors verify ANSWERS`"""

import argparse
import json
from pathlib import Path

from refimpl.cli import outcome
from refimpl.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("export", help="write the cases with their exact answers and accepted ranges").add_argument
    add("--out", type=Path, default="vectors", metavar="DIR", help="the folder to write (default: %(default)s)")
    add("--quantities", default="", metavar="NAMES", help="only these, such as coef,se,p")
    add("--declarations", default="{}", metavar="JSON", help="""the routine's, such as '{"weights": true}'""")
    add("--force", action="store_true", help="replace files that exist")
    verify = actions.add_parser("verify", help="judge answers that were computed elsewhere")
    verify.add_argument("answers", type=Path, help="a JSON file, as answers.schema.json describes it")
    outcome.add_options(verify)


def run(args: argparse.Namespace) -> int:
    return _export(args) if args.action == "export" else _verify(args)


def _export(args: argparse.Namespace) -> int:
    from refimpl.runner.vectors import export
    from refimpl.suite.declarations import Declarations

    try:
        declarations = Declarations.from_json(json.loads(args.declarations))
    except json.JSONDecodeError as error:
        raise InputError(f"""--declarations takes JSON, such as '{{"weights": true}}': {error}""") from error
    for path in export(args.out, declarations, args.quantities.replace(",", " ").split(), overwrite=args.force):
        print(f"Wrote {path}")
    return 0


def _verify(args: argparse.Namespace) -> int:
    from refimpl.runner.check import check
    from refimpl.runner.vectors import Recording

    result = check(Recording(args.answers), shrink=False, strict=args.strict, baseline=args.baseline)
    return outcome.conclude(result, args)
