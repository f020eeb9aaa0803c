"""Subjects named by text: a function in a file or a module, or a command that speaks the protocol."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from refimpl.errors import InputError
from refimpl.runner.subjects.channel import Channel
from refimpl.runner.subjects.languages import LANGUAGES, PYTHON, Language
from refimpl.runner.subjects.process import spawn
from refimpl.runner.subjects.remote import Remote
from refimpl.runner.subjects.subject import Source, Subject

BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}


def from_command(
    command: Sequence[str],
    *,
    timeout: float | None = None,
    name: str | None = None,
    env: Mapping[str, str] | None = None,
) -> Subject:
    """A subject that runs this command, with `env` added to its environment."""
    if isinstance(command, str) or not command:
        raise InputError('a command is a list of words, such as ["Rscript", "subject.R"]')
    words = tuple(map(os.fspath, command))
    return Remote(lambda: Channel(spawn(words, env)), shlex.join(words), _source_of(words), name, timeout)


def from_target(
    target: str,
    *,
    python: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
    name: str | None = None,
    env: Mapping[str, str] | None = None,
    bundled: bool = False,
) -> Subject:
    """A subject from `file:function` or `module:function`. `python` is an interpreter that needs only NumPy."""
    source = _locate(target, bundled)
    language = LANGUAGES[source.language]
    if python is not None and language is not PYTHON:
        raise InputError(f"--python is for Python functions, and {name or target} is written in {language.title}")
    place = str(source.path.absolute() if source.path else source.module)  # the caller may change folder
    command = [*_launcher(language, python), place, source.function]
    environment = {**(_node_path() if language.name == "javascript" else {}), **(env or {})}
    return Remote(lambda: Channel(spawn(command, environment)), target, source, name, timeout)


def _source_of(command: tuple[str, ...]) -> Source:
    """A starter's function is known, so its reproducers can be in its own language."""
    path = Path(command[-1])
    language = BY_SUFFIX.get(path.suffix.lower())
    if language and os.path.isfile(path) and language.main in path.read_text(errors="replace"):
        return Source(language.name, path=path)
    return Source(command=command)


def _locate(target: str, bundled: bool) -> Source:
    place, _, function = target.rpartition(":")
    if not place or not all(part.isidentifier() for part in function.split(".")):
        raise InputError(f"{target!r} names no function: write file.py:function or module:function")
    path = Path(place).expanduser()
    if language := BY_SUFFIX.get(path.suffix.lower()):
        if not path.is_file():
            raise InputError(f"there is no file {place}")
        return Source(language.name, function, path=path, bundled=bundled)
    if path.is_file() or not all(part.isidentifier() for part in place.split(".")):
        raise InputError(f"{place} is neither a module nor a file that ends in {', '.join(BY_SUFFIX)}")
    return Source(function=function, module=place)


def _launcher(language: Language, python: str | os.PathLike[str] | None) -> list[str]:
    if language is not PYTHON:
        return [*language.command, str(language.launcher)]
    if python is None:
        return [sys.executable, str(language.launcher), "--beside-refimpl"]
    if os.path.isdir(python):
        raise InputError(f"--python takes an interpreter, such as {Path(python, 'bin', 'python')}, and not a folder")
    return [os.path.expanduser(python), str(language.launcher)]


def _node_path() -> dict[str, str]:
    """Node looks for packages beside the script, and a bundled adapter lies far from the user's project."""
    folders = [str(folder / "node_modules") for folder in (Path.cwd(), *Path.cwd().parents)]
    return {"NODE_PATH": os.pathsep.join(filter(None, [*folders, os.environ.get("NODE_PATH")]))}
