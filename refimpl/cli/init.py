"""`refimpl init LANGUAGE [FILE]`"""

import argparse
import shlex
from pathlib import Path

from refimpl.errors import InputError

NICKNAMES = {"py": "python", "js": "javascript", "node": "javascript", "jl": "julia"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("language", type=_language, choices=["python", "r", "javascript", "julia"])
    parser.add_argument("file", nargs="?", type=Path, help="a file that does not exist yet (default: subject.SUFFIX)")


def run(args: argparse.Namespace) -> int:
    from refimpl.runner.subjects.languages import LANGUAGES

    language = LANGUAGES[args.language]
    default = f"subject{language.suffix}"
    path = args.file or Path(default)
    if path.is_dir():
        path /= default
    if path.suffix.lower() != language.suffix.lower():
        raise InputError(f"the name of a starter in {language.title} must end in {language.suffix}")
    word = shlex.quote(str(path))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(language.starter().replace(f" {default}", f" {path.name}"))
    except FileExistsError:
        raise InputError(f"{path} exists, and is left as it is: name another file after {args.language}") from None
    print(f"Wrote {path}. Put your routine in its function `fit`, and run either of:\n")
    print(f"    refimpl check {word}:fit\n    refimpl check -- {language.command[0]} {word}")
    return 0


def _language(word: str) -> str:
    return NICKNAMES.get(word.lower(), word.lower())
