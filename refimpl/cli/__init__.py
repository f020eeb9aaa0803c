"""The command line. Each command is a module with `configure(parser)` and `run(args)`, loaded only when named."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from refimpl import __version__
from refimpl.errors import RefimplError

COMMANDS = {
    "report": "check every installed library and write the scoreboard",
    "check": "find the wrong answers of one regression routine",
    "fit": "print the exact summary of a table",
    "proofs": "check every proof and write the book",
    "vectors": "export the cases as portable files, or verify answers to them",
    "init": "write a starter subject in Python, R, JavaScript or Julia",
}
COULD_NOT_RUN = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        args = _parser(words).parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return PIPE_CLOSED
    except (RefimplError, OSError) as error:
        print(f"refimpl: {error}", file=sys.stderr)
        return COULD_NOT_RUN
    return status


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="refimpl", description="Says whether a linear regression is right.")
    parser.add_argument("--version", action="version", version=f"refimpl {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if words[:1] == [name]:
            module = import_module(f"refimpl.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
