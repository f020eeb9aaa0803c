"""Serve a Python function: `python launch.py [--beside-refimpl] [FILE|MODULE FUNCTION]`.

Without the last two words, the function arrives pickled on standard input. This runs on the user's interpreter,
which may be as old as Python 3.7 and have no refimpl.
"""

import faulthandler
import importlib
import importlib.util
import os
import pickle
import re
import sys
import traceback
from operator import attrgetter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def main(words: "list[str]") -> None:
    faulthandler.enable()
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != HERE]
    loop = run_file(HERE / "serve.py", "_refimpl_serve")
    streams = loop.claim_standard_streams()
    case_type = None
    if words[:1] == ["--beside-refimpl"]:
        case_type, words = importlib.import_module("refimpl.suite.case").Case, words[1:]
    del sys.argv[1:]
    loop.serve(find(*words) if words else unpickle(streams[0]), streams, case_type)


def unpickle(stream: Any) -> Any:
    sys.path[:] = pickle.load(stream)
    return pickle.load(stream)


def find(place: str, name: str) -> Any:
    module = load_file(Path(place).resolve()) if place.lower().endswith(".py") else load_module(place)
    try:
        function = attrgetter(name)(module)
    except AttributeError:
        function = None
    if not callable(function):
        own = [key for key, value in vars(module).items() if getattr(value, "__module__", None) == module.__name__]
        sys.exit(f"{place} has no function {name!r}; it defines {', '.join(own) or 'none'}")
    return function


def load_module(name: str) -> Any:
    sys.path.insert(0, os.getcwd())  # as `python -m` does
    return importlib.import_module(name)


def load_file(path: Path) -> Any:
    """As Python runs a script, but for a file in a package, whose neighbours must not hide installed libraries."""
    root, name = importable_as(path)
    if root != path.parent:
        sys.path.insert(0, str(root))
        return importlib.import_module(name)
    sys.path.insert(len(sys.path) if (root / "__init__.py").exists() else 0, str(root))
    sys.path.append(os.getcwd())
    return run_file(path, name if name not in sys.modules else "_refimpl_subject")


def importable_as(path: Path) -> "tuple[Path, str]":
    """A folder for the import path, and the file's name under it: that in its package, if it imports relatively."""
    root = path.parent
    if re.search(rb"^\s*from \.", path.read_bytes(), re.MULTILINE):
        root = next((folder for folder in path.parents if not (folder / "__init__.py").exists()), root)
    return root, ".".join(path.relative_to(root).with_suffix("").parts)


def run_file(path: Path, name: str) -> Any:
    spec: Any = importlib.util.spec_from_file_location(name, str(path))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))  # cached bytecode can miss a quick edit
    return module


def explain(error: Exception) -> str:
    """The error and the user's own frames, without those that loaded them."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent != HERE and "importlib" not in frame.filename]
    return "".join([*traceback.format_list(own[-3:]), *traceback.format_exception_only(type(error), error)])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Exception as error:
        sys.exit(explain(error))
